"""The tables as the report reads them, and the lists that it draws from them. A cell may hold anything."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal, localcontext
from itertools import count

from inboxos.commands.period import Period, day_of
from inboxos.common import Installation
from inboxos.rows import Cells, Column, format_amount

_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,20})?")
_PRECISION = 70  # Digits that hold any sum of such numbers.
_LEFT_OUT = ("Eml", "Message_ID", "Method")


@dataclass(frozen=True, slots=True)
class Row:
    number: int | None  # Its place among all the page's rows. One outside the period has none.
    cells: Cells
    day: date | None

    @property
    def flagged(self) -> bool:
        return bool(self.cells["Needs_Review"])

    def text(self, name: str) -> str:
        cell = self.cells.get(name)
        return cell.strip() if isinstance(cell, str) else ""

    def word(self, name: str) -> str:
        return self.text(name).casefold()

    def date(self, name: str) -> date | None:
        with suppress(ValueError):
            return date.fromisoformat(self.text(name)[:10])
        return None

    def amount(self, name: str) -> Decimal | None:
        text = self.text(name)
        return Decimal(text) if _NUMBER.fullmatch(text) else None

    @property
    def currency(self) -> str:
        return self.text("Currency").upper()


@dataclass(frozen=True)
class Sheet:
    """One module's table. That of a module which is switched off has no columns."""

    name: str
    columns: tuple[Column, ...] = ()
    rows: list[Row] = field(default_factory=list)  # Those in the period.
    outside: list[Row] = field(default_factory=list)  # A receipt there may still settle a bill.

    def lacks(self, *names: str) -> str:
        """Why a section that needs these fields has nothing to show, if that is so."""
        if not self.columns:
            return f"The {self.name} module is switched off."
        missing = [name for name in names if all(column.name != name for column in self.columns)]
        return f"The {self.name} module has no {' or '.join(missing)} field." if missing else ""

    def having(self, *names: str) -> list[str]:
        return [name for name in names if any(column.name == name for column in self.columns)]

    def for_page(self) -> dict[str, object]:
        """Evidence is most of a table's bulk, so only flagged rows bring theirs."""
        kept = [column for column in self.columns if column.name not in _LEFT_OUT]
        names = [column.name for column in kept]
        rows = [
            [row.cells[name] or 0 if name != "Evidence" or row.flagged else 0 for name in names] for row in self.rows
        ]
        return {"name": self.name, "types": {column.name: column.type.value for column in kept}, "rows": rows}


@dataclass(frozen=True)
class Entry:
    """A line of a listing: a row, and cells to show with or over its own. One that calls for action has a `_tone`."""

    row: Row
    extra: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Listing:
    columns: list[str]
    entries: list[Entry]
    empty: str  # What to say when there are no entries.

    def for_page(self) -> dict[str, object]:
        return {"columns": self.columns, "entries": [[entry.row.number, entry.extra] for entry in self.entries]}


def read_sheets(installation: Installation, period: Period) -> Iterator[Sheet]:
    numbers = count()
    for name, module in installation.prompts.modules.items():
        sheet, table = Sheet(name, module.columns), installation.tables.find(module)
        for stored in table.rows() if table else ():
            if period.holds(stored.cells):
                sheet.rows.append(Row(next(numbers), stored.cells, day_of(stored.cells)))
            elif "Duplicate_Of" in stored.cells:
                sheet.outside.append(Row(None, stored.cells, day_of(stored.cells)))
        yield sheet


def oldest_first(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (row.day or date.min, row.text("Received")))


def money(amounts: Iterable[Decimal], currency: str) -> str:
    """Their exact sum, as a cell would hold it."""
    with localcontext(prec=_PRECISION):
        return format_amount(sum(amounts, Decimal(0)), currency)
