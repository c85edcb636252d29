"""What there is to export: a table's rows, and a line for each archived mail."""

from collections.abc import Iterator
from itertools import starmap
from typing import Any

from inboxos.commands.period import ALL_TIME, Period
from inboxos.commands.search import mail_row, open_index, with_headings
from inboxos.common import Installation
from inboxos.rows import Cells
from inboxos.store.record import Record


def table_rows(installation: Installation, module: str, period: Period = ALL_TIME) -> Iterator[Cells]:
    """A module's rows as its table has them now, with people's edits."""
    table = installation.tables.find(installation.prompts.module(module))
    return (row.cells for row in (table.rows() if table else ()) if period.holds(row.cells))


def mail_rows(installation: Installation, period: Period = ALL_TIME) -> Iterator[dict[str, Any]]:
    """A line for each mail, in the order in which they were archived."""
    with open_index(installation) as index:
        yield from starmap(mail_row, with_headings(index, records_in(installation, period)))


def records_in(installation: Installation, period: Period) -> Iterator[Record]:
    return (each for each in installation.ledger.view().records() if period.holds({"Received": each.received}))
