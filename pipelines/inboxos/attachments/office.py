"""The text of Word documents and spreadsheets."""

import re
from collections.abc import Iterator
from datetime import datetime, time
from io import BytesIO

from defusedxml.ElementTree import XMLParser

from inboxos.attachments.archives import UnreadableError, open_entry
from inboxos.attachments.formats import MAX_TEXT, joined, table_row
from inboxos.attachments.kinds import open_zip
from inboxos.attachments.model import FileText

MAX_UNPACKED_XML = 100 * 2**20

_WORD_PARTS = ("header", "document", "footnotes", "endnotes", "footer")
_WORD_PART = re.compile(rf"word/({'|'.join(_WORD_PARTS)})\d*\.xml")
# A text box's copy for older programs, tracked changes, and a paragraph's tab stops.
_NOT_SHOWN = {"Fallback", "del", "moveFrom", "pPr"}
_MARKS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read_docx(data: bytes) -> FileText:
    _check_package(data)
    archive, lines = open_zip(data), _WordLines()
    parts = [(_WORD_PARTS.index(part[1]), part[0]) for part in map(_WORD_PART.fullmatch, archive.namelist()) if part]
    for _, name in sorted(parts):
        parser, stream = XMLParser(target=lines), open_entry(archive, archive.getinfo(name))
        while lines.size <= 2 * MAX_TEXT and (chunk := stream.read(2**16)):
            parser.feed(chunk)
    return FileText(text=joined(lines.text().split("\n")))


class _WordLines:
    def __init__(self) -> None:
        self.size = 0
        self._open: list[list[str]] = [[]]  # The pieces of the document, then of each open row and cell.
        self._skipped_depth = 0
        self._in_text = self._hidden_run = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition("}")[2]
        self._in_text = name == "t"
        if self._skipped_depth or name in _NOT_SHOWN:
            self._skipped_depth += 1
        elif name in ("tr", "tc"):
            self._open.append([])
        elif name in ("vanish", "strike", "dstrike"):
            self._hidden_run |= not {"0", "false", "off"} & set(attributes.values())
        elif name in _MARKS:
            self._open[-1].append(_MARKS[name])

    def data(self, text: str) -> None:
        if self._in_text and not self._skipped_depth and not self._hidden_run:
            self._open[-1].append(text)
            self.size += len(text)

    def end(self, tag: str) -> None:
        name = tag.rpartition("}")[2]
        self._in_text = False
        if self._skipped_depth:
            self._skipped_depth -= 1
        elif name == "r":
            self._hidden_run = False
        elif name == "p":
            self._open[-1].append("\n")
        elif name in ("tr", "tc"):
            pieces = self._open.pop()
            holds_table = name == "tr" and any("\t" in cell and "\n" in cell.strip() for cell in pieces)
            row = "".join(pieces) if name == "tc" or holds_table else table_row(pieces) + "\n"
            self._open[-1].append(row)

    def text(self) -> str:
        return "".join(piece for pieces in self._open for piece in pieces)


def read_spreadsheet(data: bytes) -> FileText:
    _check_package(data)
    return FileText(text=joined(_sheet_lines(data)))


def _sheet_lines(data: bytes) -> Iterator[str]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(BytesIO(data))
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            if sheet.height:
                yield about.name
                yield from (table_row(map(_cell, row)) for row in sheet.iter_rows())


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # As many digits as a spreadsheet shows.
    return str(value.date() if isinstance(value, datetime) and value.time() == time() else value)


def _check_package(data: bytes) -> None:
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise UnreadableError("encrypted")
    if data.startswith(b"PK"):
        entries = open_zip(data).infolist()
        if sum(entry.file_size for entry in entries if entry.filename.endswith(".xml")) > MAX_UNPACKED_XML:
            raise UnreadableError("too large when unpacked")
