"""Lays the text of an HTML page out in lines."""

import re
from itertools import pairwise

# Zero-width characters pad previews; direction overrides and tag characters can hide words.
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f\xad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\u2800\ufeff\ud800-\udfff"
    r"\U000e0000-\U000e007f]"
    # Joiners are part of the spelling in Persian and Indic scripts, and of emoji.
    r"(?<![\u0600-\u0dff][\u200c\u200d])(?<![\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]\u200d)"
)
_ASCII_CONTROLS = bytes(code for code in range(128) if _INVISIBLE.match(chr(code)))
_MAX_QUOTE_DEPTH = 10
_MAX_ROW_LINES = 120
_MAX_ROW_LENGTH = 2000
_MAX_WRAPPED_LINES = 6
_MAX_WRAPPED_LENGTH = 300


def without_invisible(text: str) -> str:
    return text.encode().translate(None, _ASCII_CONTROLS).decode() if text.isascii() else _INVISIBLE.sub("", text)


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if line.isascii() and line.isprintable() else " ".join(without_invisible(line).split())


class Lines:
    def __init__(self) -> None:
        self.quote_depth = 0
        self._lines: list[str] = []
        self._pieces: list[str] = []
        self._rows: list[list[int]] = []  # For each open row, the line at which each cell starts.
        self._last_row_line = -1  # Tells whether a cell holds a table of its own.
        self._nested: list[int] = []  # For each open row, how many cells hold a table of several lines.

    def write(self, text: str) -> None:
        self._pieces.append(text)

    def end_line(self, *, even_if_empty: bool = False) -> None:
        text = "".join(self._pieces).strip()
        self._pieces.clear()
        if text and (line := one_line(text)):
            self._lines.append(self._quoting() + line)
        elif even_if_empty and self._lines and self._lines[-1]:
            self._lines.append("")

    def end_paragraph(self) -> None:
        self.end_line()
        self.end_line(even_if_empty=True)

    def start_row(self) -> None:
        self.end_line()
        self._rows.append([len(self._lines)])
        self._nested.append(0)

    def end_cell(self) -> None:
        self.end_line()
        if self._rows:
            self._nested[-1] += self._last_row_line > self._rows[-1][-1] + 1
            self._rows[-1].append(len(self._lines))

    def end_row(self) -> None:
        self.end_cell()
        edges, nested = self._rows.pop(), self._nested.pop()
        if len(set(edges)) > 2 and edges[-1] - edges[0] <= _MAX_ROW_LINES:
            quoting = self._quoting()
            cells = [[line.removeprefix(quoting) for line in self._lines[a:b] if line] for a, b in pairwise(edges)]
            if row := _data_row([cell for cell in cells if cell], nested):
                self._lines[edges[0] :] = [quoting + line for line in row]
        if len(self._lines) > edges[0]:
            self._last_row_line = len(self._lines)

    def text(self) -> str:
        self.end_line()
        return "\n".join(self._lines).strip()

    def _quoting(self) -> str:
        return "> " * min(self.quote_depth, _MAX_QUOTE_DEPTH)


def _data_row(cells: list[list[str]], nested: int) -> list[str]:
    """The cells side by side, or nothing if they are columns of a page's layout."""
    if len(cells) < 2 or sum(len(line) for cell in cells for line in cell) > _MAX_ROW_LENGTH:
        return []
    if len({len(cell) for cell in cells}) == 1 and all(map(_is_figure, cells[-1])):
        return ["\t".join(line) for line in zip(*cells, strict=True)]  # Labels in one cell, their figures in another.
    wrapped = [cell for cell in cells if len(cell) > 1]
    only_prose = len(wrapped) == len(cells) and not any(_is_figure(line) for line in cells[-1])
    if nested > 1 or only_prose or not all(map(_is_short, wrapped)):
        return []
    return ["\t".join(" ".join(cell) for cell in cells)]


def _is_figure(line: str) -> bool:
    return any(map(str.isdigit, line)) and sum(map(str.isalpha, line)) <= 3


def _is_short(cell: list[str]) -> bool:
    text = "".join(cell)
    return len(cell) <= _MAX_WRAPPED_LINES and len(text) <= _MAX_WRAPPED_LENGTH and "\t" not in text
