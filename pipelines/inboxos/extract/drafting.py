"""All that rules can tell of one mail."""

from dataclasses import dataclass

from inboxos.extract.context import Content, Context
from inboxos.extract.fields.sheet import Sheet, read_sheet
from inboxos.extract.finance.draft import FinanceDraft
from inboxos.extract.finance.reader import read_finance
from inboxos.extract.letter import Letter, open_letter
from inboxos.extract.routing.by_model import is_open
from inboxos.extract.routing.rules import Routing, route
from inboxos.extract.secrets import without_secrets


@dataclass(frozen=True, kw_only=True)
class Draft:
    letter: Letter
    routing: Routing
    finance: FinanceDraft
    sheets: dict[str, Sheet]  # For the modules that the rules chose.
    masked: bool  # The subject held a secret.


def draft(content: Content, context: Context) -> Draft:
    """Pure, so that it can run in a worker process."""
    subject = content.mail.subject
    content, signs_in = without_secrets(content)
    letter, modules = open_letter(content), context.prompts.modules
    finance = read_finance(content, context, always=context.has_model and is_open(context))
    routing = route(content, letter, context, finance, signs_in=signs_in)
    sheets = {name: read_sheet(modules[name], letter) for name in routing.modules(routing.kind)}
    return Draft(letter=letter, routing=routing, finance=finance, sheets=sheets, masked=content.mail.subject != subject)
