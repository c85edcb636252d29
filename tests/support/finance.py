"""Finance rows from a mail's bytes, or from the text of a file."""

from dataclasses import replace
from hashlib import sha256

from inboxos.attachments.model import Attachment, File, FileText
from inboxos.extract.finance.reader import finish, read_finance
from tests.support.mails import make_mail
from tests.support.reading import make_content, make_context

SHOP = "Fernleaf <orders@fernleaf.example>"
OWNERS = frozenset({"robin@studio.example"})


def page(text, name="document.pdf", **options):
    """A file that has been read already. Two spaces stand for a tab."""
    file = File(name=name, media_type="application/pdf", data=b"", sha256=sha256((name + text).encode()).hexdigest())
    return Attachment(file, FileText(text=text.strip().replace("  ", "\t"), **options))


def draft_of(subject="Document", body="Please see the file.", *, pages=(), settings=None, **options):
    options = {"From": SHOP, "Message_ID": None, **options}
    content = make_content(make_mail(subject, body.strip().replace("  ", "\t"), **options))
    content = replace(content, attachments=(*content.attachments, *pages))
    return read_finance(content, make_context(**{"owner_addresses": OWNERS, **(settings or {})}))


def items_of(*arguments, **options):
    return finish(draft_of(*arguments, **options))


def rows_of(*arguments, **options):
    return [item.cells for item in items_of(*arguments, **options)]


def row_of(*arguments, **options):
    [row] = rows_of(*arguments, **options)
    return row


def summary(row):
    """The main cells on one line, with a question mark if the row is flagged."""
    names = ("Kind", "Direction", "Counterparty", "Amount", "Currency", "Date", "Reference")
    return " | ".join(str(row[name]) for name in names) + " ?" * row["Needs_Review"]
