"""What there is to export: a table's rows, and a line for each archived mail."""

from collections.abc import Iterator
from typing import Any

from inboxos.commands.period import ALL_TIME, Period
from inboxos.common import Installation
from inboxos.rows import Cells


def table_rows(installation: Installation, module: str, period: Period = ALL_TIME) -> Iterator[Cells]:
    """A module's rows as its table has them now, with people's edits."""
    table = installation.tables.find(installation.prompts.module(module))
    return (row.cells for row in (table.rows() if table else ()) if period.holds(row.cells))


def mail_rows(installation: Installation, period: Period = ALL_TIME) -> Iterator[dict[str, Any]]:
    from inboxos.mail.parse import parse_mail

    for record in installation.ledger.view().records():
        mail = parse_mail(installation.archive.get(record), with_data=False)
        row = {
            "Key": record.key,
            "Message_ID": mail.message_id or None,
            "From": str(mail.sender) or None,
            "Subject": mail.subject or None,
            "Received": record.received,
            "Attachments": [part.name for part in mail.parts if part.name],
            "Labels": record.labels,
            "Outcome": record.outcome if record.state == "done" else record.state,
            "Eml": record.eml,
        }
        if period.holds(row):
            yield row
