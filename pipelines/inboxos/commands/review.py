"""A person's decisions on flagged rows. Each goes straight to the table, where a replay takes it for an edit."""

from dataclasses import dataclass
from decimal import Decimal

from inboxos.commands.period import ALL_TIME, Period
from inboxos.commands.typed import typed_cell
from inboxos.common import Installation
from inboxos.deliver.base import StoredRow, Table
from inboxos.errors import RefusedError
from inboxos.extract.finance.spend import SPEND_INPUTS, spend_for
from inboxos.modules import Field, Module
from inboxos.rows import Cell, Cells, FieldType


@dataclass
class Flagged:
    """A row under review. A decision that cannot be made raises RefusedError and changes nothing."""

    module: Module
    table: Table
    row: StoredRow
    _spend_was_typed: bool = False

    def refresh(self) -> bool:
        """Read the row again, since a run or a person may have got to it. Returns whether it is still flagged."""
        key = self.row.cells["Key"]
        rows = self.table.find([str(key)]) if key else self.table.rows()  # Only a row added by hand has no Key.
        current = next((row for row in rows if row.id == self.row.id), None)
        self.row = current or self.row
        return bool(current and current.cells["Needs_Review"])

    @property
    def withheld_spend(self) -> str | None:
        """The reader leaves Spend empty where it doubts that money moved. Accepting the row fills it in."""
        return None if self.row.cells.get("Spend") or self._spend_was_typed else self._spend({}).get("Spend")

    def accept(self) -> None:
        spend: Cells = {"Spend": self.withheld_spend} if self.withheld_spend else {}
        self._write({"Needs_Review": False, "Review_Reason": None, **spend})

    def correct(self, field: Field, text: str) -> None:
        """Set a field to what was typed, or empty it. The row stays flagged until it is accepted."""
        cell = typed_cell(field, text, self.row.cells.get("Currency"))
        self._check(field, cell)
        spend = self._spend({field.name: cell}) if field.name in SPEND_INPUTS else {}
        self._write({field.name: cell, **spend})
        self._spend_was_typed = field.name == "Spend" or (self._spend_was_typed and not spend)

    def delete(self) -> None:
        self._insist_unchanged()
        self.table.delete([self.row.id])

    @property
    def _has_spend(self) -> bool:
        types = {field.name: field.type for field in self.module.fields}
        return self.module.name == "finance" and types.get("Spend") == types.get("Amount") == FieldType.AMOUNT

    def _spend(self, changes: Cells) -> dict[str, str | None]:
        cells = self.row.cells | changes
        if not self._has_spend or not _is_amount(cells["Amount"]):
            return {}
        if "Kind" in cells and "Direction" in cells:
            return {"Spend": spend_for(cells)}
        # The module hides a field that the rule needs, so only the sign that Spend has now can tell of it.
        sign = "-" if str(cells["Spend"]).startswith("-") else ""
        counts = cells["Spend"] and cells["Amount"] and not cells.get("Duplicate_Of")
        return {"Spend": f"{sign}{cells['Amount']}" if counts else None}

    def _check(self, field: Field, cell: Cell) -> None:
        if field.name == "Amount" and self._has_spend and str(cell).startswith("-"):
            raise RefusedError("Amount has no sign. For money that came back, set Kind to refund and Direction to in.")
        if (
            field.name == "Duplicate_Of"
            and cell
            and (cell == self.row.cells["Key"] or not self.table.find([str(cell)]))
        ):
            raise RefusedError("Give the Key of another row in this table.")

    def _write(self, cells: Cells) -> None:
        self._insist_unchanged()
        if refused := self.table.update({self.row.id: cells}):
            raise RefusedError(refused[self.row.id])
        self.refresh()

    def _insist_unchanged(self) -> None:
        shown = self.row
        if not self.refresh() or self.row != shown:
            raise RowChangedError("The row has just been changed elsewhere, so nothing was written.")


class RowChangedError(RefusedError):
    """Nobody may vouch for values that they have not seen."""


def flagged_rows(installation: Installation, module: str | None = None, period: Period = ALL_TIME) -> list[Flagged]:
    """The rows that need review, module by module, newest first."""
    found = []
    for each in [installation.prompts.module(module)] if module else installation.prompts.modules.values():
        table = installation.tables.find(each)
        rows = [row for row in (table.rows() if table else ()) if row.cells["Needs_Review"] and period.holds(row.cells)]
        if table and rows:
            table = installation.tables.open([each]).get(each.name, table)  # A new field may have no column yet.
            rows.sort(key=lambda row: str(row.cells["Received"] or ""), reverse=True)
            found += [Flagged(each, table, row) for row in rows]
    return found


def _is_amount(cell: Cell) -> bool:
    try:
        return cell is None or Decimal(cell) >= 0
    except ArithmeticError:
        return False
