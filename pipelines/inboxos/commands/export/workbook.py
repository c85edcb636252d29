"""Rows as an Excel workbook with typed cells."""

import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any, BinaryIO

import xlsxwriter

from inboxos.commands.export.text_formats import NUMBER
from inboxos.errors import UsageError
from inboxos.rows import Cells, Column, FieldType

MOST_ROWS = 1_048_575  # Below the headings.
LONGEST_CELL = 32_767  # In UTF-16 units.
MOST_LINKS = 65_530
FLOAT_DIGITS = 15
FIRST_DAY = datetime.fromisoformat("1900-03-01")  # Excel's calendar is wrong before it.

_DATE_FORMATS = {FieldType.DATE: "yyyy-mm-dd", FieldType.TIME: "yyyy-mm-dd hh:mm"}
_WIDTHS = {FieldType.LINE: 30, FieldType.TEXT: 40, FieldType.LINK: 30, FieldType.LINKS: 40, FieldType.EMAIL: 30}


def write_xlsx(
    file: BinaryIO, name: str, columns: Sequence[Column], rows: Iterable[Cells], *, linked: Column | None = None
) -> None:
    """The `linked` column names files beside the workbook."""
    with (
        tempfile.TemporaryDirectory(prefix="inboxos-") as scratch,
        xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch}) as book,
    ):
        sheet, number = _Sheet(book, name, columns), 0
        for number, row in enumerate(rows, 1):
            if number > MOST_ROWS:
                raise UsageError(f"Excel holds {MOST_ROWS:,} rows, and there are more. Use --year, or --format csv.")
            for place, column in enumerate(columns):
                cell = row[column.name]
                if isinstance(cell, str) and len(cell.encode("utf-16-le")) > 2 * LONGEST_CELL:
                    raise UsageError(
                        f"{column.name} of row {row.get('Key') or number} is longer than the {LONGEST_CELL:,} "
                        "characters that Excel allows. Shorten it, or use --format csv."
                    )
                if cell and column is linked and number <= MOST_LINKS:
                    sheet.cells.write_url(number, place, f"external:{cell}", string=cell)
                elif cell is not None:
                    sheet.write(number, place, column.type, cell)
        sheet.cells.autofilter(0, 0, number, len(columns) - 1)


class _Sheet:
    def __init__(self, book: Any, name: str, columns: Sequence[Column]) -> None:
        self.cells = book.add_worksheet(name[:31])
        self._format = cache(lambda pattern: book.add_format({"num_format": pattern}))
        self.cells.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        for place, column in enumerate(columns):
            self.cells.set_column(place, place, _WIDTHS.get(column.type, 17))
            self.cells.write_string(0, place, column.name, bold)

    def write(self, row: int, place: int, kind: FieldType, cell: str | bool) -> None:
        """What does not fit its type, or would lose digits as a number, stays text."""
        if isinstance(cell, bool):
            self.cells.write_boolean(row, place, cell)
        elif kind is FieldType.AMOUNT and NUMBER.fullmatch(cell) and sum(map(str.isdigit, cell)) <= FLOAT_DIGITS:
            pattern = f"#,##0.{'0' * len(cell.partition('.')[2])}".rstrip(".")
            self.cells.write_number(row, place, float(cell), self._format(pattern))
        elif kind in _DATE_FORMATS and (moment := _moment(cell)):
            self.cells.write_datetime(row, place, moment, self._format(_DATE_FORMATS[kind]))
        elif cell.startswith("<r>") and cell.endswith("</r>"):
            # XlsxWriter takes such a string for its own markup, and would copy it into the sheet unescaped.
            self.cells.write_rich_string(row, place, cell[0], cell[1], cell[2:], self._format("@"))
        else:
            self.cells.write_string(row, place, cell, self._format("@"))


def _moment(cell: str) -> datetime | None:
    with suppress(ValueError):
        if (moment := datetime.fromisoformat(cell).replace(tzinfo=None)) >= FIRST_DAY:
            return moment
    return None
