"""Rows as JSON Lines, and as CSV that a spreadsheet opens without running or mangling anything."""

import codecs
import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import BinaryIO

import orjson

from inboxos.rows import Cell, Cells, Column, FieldType

NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ")

# JSON allows these raw, but they end a line for some readers, or steer a terminal.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_CONTROLS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_FORMULA = re.compile(r"[\t\r]|[\s\"]*[=+\-@＝＋－＠]")
# Where Excel expects semicolons it overlooks our quotes, so a cell can begin after a semicolon or a line break.
_INNER_FORMULA = re.compile(r"(?<=[;\t\r\n])(?=[ \"]*(?:=|[-+@][^;\t\r\n]*[(|!]))")
_DIGITS_LOST = re.compile(r"0\d+|\d{12,}|\d+[eE][-+]?\d+")
_TAKEN_FOR_FIGURE = re.compile(r"\d+[.,]\d*0|(?:\d{4}|\d\d?)[-/]\d\d?(?:[-/]\d{1,4})?")
_IDENTIFIERS = (FieldType.REFERENCE, FieldType.CODE, FieldType.PHONE)


def write_jsonl(file: BinaryIO, rows: Iterable[Mapping[str, object]]) -> None:
    for row in rows:
        line = orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE).decode()
        file.write(_UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", line).encode())


def write_csv(file: BinaryIO, columns: Sequence[Column], rows: Iterable[Cells]) -> None:
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))  # Without the mark, Excel takes it for a local charset.
    writer.writerow(column.name for column in columns)
    writer.writerows([_csv_cell(column.type, row[column.name]) for column in columns] for row in rows)


def _csv_cell(kind: FieldType, cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else str(cell).upper()
    if kind is FieldType.AMOUNT and NUMBER.fullmatch(cell):
        return cell
    if kind is FieldType.TIME and TIME.fullmatch(cell):
        return cell[:-1].replace("T", " ")
    text = _INNER_FORMULA.sub("'", _CONTROLS.sub("\ufffd", cell))
    changed = _DIGITS_LOST.fullmatch(text) or (kind in _IDENTIFIERS and _TAKEN_FOR_FIGURE.fullmatch(text))
    return f"'{text}" if changed or _FORMULA.match(text) else text
