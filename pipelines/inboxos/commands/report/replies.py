"""Which mail the owner has answered, as far as the archive shows."""

from inboxos.commands.report.sheets import Row
from inboxos.common import Installation
from inboxos.errors import MailError
from inboxos.mail.parse import parse_mail
from inboxos.store.record import DONE, SKIPPED


def answered(installation: Installation, rows: list[Row]) -> set[int | None]:
    """The numbers of the rows whose mail the owner replied to, or whose contact the owner wrote to afterwards."""
    since = min(filter(None, (row.text("Received") for row in rows)), default=None)
    if since is None or not installation.is_started:
        return set()
    ledger = installation.ledger.view()
    owners = frozenset(installation.settings.owner_addresses) or ledger.owners()
    replied_to: set[str] = set()
    last_written: dict[str, str] = {}
    # Only mail that is done has been through the parser's limits. A draft is no answer.
    for record in ledger.records(state=DONE):
        if record.sender in owners and record.outcome != SKIPPED and record.received and record.received >= since:
            try:
                mail = parse_mail(installation.archive.get(record), with_data=False)
            except MailError:
                continue  # `inboxos verify` tells of it. Here it only leaves a step open.
            replied_to.update(each.strip("<>") for each in mail.headers.get("in-reply-to", "").split())
            for each in mail.recipients:
                last_written[each.address] = max(record.received, last_written.get(each.address, ""))
    replied_to.discard("")
    return {
        row.number
        for row in rows
        if row.text("Message_ID").strip("<>") in replied_to
        or (row.word("Email") and last_written.get(row.word("Email"), "") > (row.text("Received") or "~"))
    }
