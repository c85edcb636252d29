"""From a mail's bytes to its reading, in the test's own process."""

from dataclasses import replace
from functools import cache

from inboxos.attachments.model import Attachment
from inboxos.extract.context import Content, Context
from inboxos.extract.reader import complete, draft
from inboxos.mail.parse import parse_mail
from inboxos.modules import load_prompts


def make_content(data, *, labels=()):
    mail = parse_mail(data)
    attachments = ()
    if mail.parts:
        from inboxos.attachments.text import read_text
        from inboxos.attachments.unpack import unpack

        attachments = tuple(Attachment(file, read_text(file, None)) for file in unpack(mail))
    return Content(mail=mail, attachments=attachments, labels=tuple(labels), received=mail.date)


@cache
def shipped_prompts():
    """The checkout's prompts, taken as unedited, so that the tests of a fork pass after it has edited one."""
    prompts = load_prompts()
    modules = {name: replace(module, edited=False, redescribed=False) for name, module in prompts.modules.items()}
    return replace(prompts, modules=modules, edited=False)


def make_context(**settings):
    return Context(**{"prompts": shipped_prompts(), **settings})


def read(data, model=None, *, labels=(), routed=None, only=None, **settings):
    """The Reading of a mail. The settings are those of Context."""
    context = make_context(has_model=model is not None, **settings)
    return complete(draft(make_content(data, labels=labels), context), context, model, routed=routed, only=only)


def read_row(module, data, model=None, **options):
    """The cells of the mail's one row in this module."""
    reading = read(data, model, **options)
    assert module in reading.modules, reading.modules
    [item] = reading.items[module]
    return item.cells
