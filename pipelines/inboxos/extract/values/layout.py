"""Where a value stands: the words to its left, above it and after it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, takewhile

from inboxos.extract.values.candidate import Candidate, Passage
from inboxos.extract.values.currencies import UNIT

MOST_VALUES = 5_000  # Of one type in one passage.
_REACH = 160  # Characters looked at on either side of a value.
_TALLEST_STACK = 8
_CELL_BREAK = re.compile(r"[\t|]|[ \xa0]{3}")
_WORD = re.compile(r"[^\W\d_]{2}|#|[nN][°º]|[^\W\d_]\.[^\W\d_]")
_CODE_ALONE = re.compile(rf"\W{{0,9}}{UNIT}\W{{0,9}}")
_RATE = re.compile(r"\d[\d.,]{0,6} ?%")
_QUANTITY = re.compile(r"\d[\d.,]{0,8} [^\W\d_]{1,5}\.?")
_FIGURE = re.compile(r"\d")
_SENTENCE_END = re.compile(r"(?<=[a-z]{5})[.!?] +(?=[A-Z][a-z]* |[A-Z][a-z]{6,}$)")


@dataclass(frozen=True, slots=True)
class Spot:
    """A match of a pattern, and its place."""

    match: re.Match[str]
    line: int
    since: int  # Where the match before it on this line ended.
    lead: int = 0  # Characters before the match that belong to the value, and not to its label.
    head_among: Callable[[list[str]], str] | None = None  # Picks its column's head where a row has empty cells.


@lru_cache(maxsize=4)
def lines_of(text: str) -> list[str]:
    return text.split("\n")


def cells_of(line: str) -> list[str]:
    return [cell for cell in map(str.strip, _CELL_BREAK.split(line)) if cell.strip(":")]


def spots(
    passage: Passage, pattern: re.Pattern[str], accept: Callable[[re.Match[str]], bool], *, needs_digit: bool = True
) -> Iterator[Spot]:
    """Each accepted match. A refused match uses up none of the text."""
    count = 0
    for number, line in enumerate(lines_of(passage.text)):
        if needs_digit and not _FIGURE.search(line):
            continue
        since = position = 0
        while match := pattern.search(line, position):
            position = match.start() + 1
            if accept(match):
                yield Spot(match, number, since)
                since = position = match.end()
                count += 1
                if count == MOST_VALUES:
                    return


def place(
    passage: Passage, spot: Spot, value: str, *, doubt: str = "", others: tuple[str, ...] = (), unit: str = ""
) -> Candidate:
    """The value as a candidate, with the words around it."""
    lines = lines_of(passage.text)
    line, start, end = lines[spot.line], spot.match.start() - spot.lead, spot.match.end()
    before, rest = line[max(0, start - _REACH) : start], line[end : end + _REACH]
    label = _left(before[max(0, len(before) - (start - spot.since)) :]) or _left(before)
    heading = _above(lines, spot, before, rest)
    if not label:
        label, heading = heading, ""
    return Candidate(
        value=value,
        words=f"{label} {line[start:end]}".strip(),
        passage=passage,
        line=spot.line,
        label=label,
        heading=heading,
        after=_CELL_BREAK.split(rest, maxsplit=1)[0].strip(),
        doubt=doubt,
        others=others,
        unit=unit,
    )


def loose_labels(candidate: Candidate) -> list[str]:
    """For a value that fills its cell, the labels on the two lines above that have no value beside them.

    Where the lines of two columns do not meet, a line of the one falls between a label and its value in the other.
    """
    lines = lines_of(candidate.passage.text)
    if candidate.words.removeprefix(candidate.label).strip() not in cells_of(lines[candidate.line][: 4 * _REACH]):
        return []
    rows = [[*cells_of(line), ""] for line in _nearby(lines, candidate.line, -1, 2)]
    return [cell for row in rows for cell, beside in pairwise(row) if _is_label(cell) and not _is_value(beside)]


def _is_value(cell: str) -> bool:
    return bool(_FIGURE.search(cell)) and len(_WORD.findall(cell)) < 3


def _has_words(text: str) -> bool:
    return bool(_WORD.search(text)) and not _CODE_ALONE.fullmatch(text)


def _left(before: str) -> str:
    cell = next((cell for cell in reversed(cells_of(before)) if _has_words(cell) and not _QUANTITY.fullmatch(cell)), "")
    return _SENTENCE_END.split(cell)[-1]


def _is_label(text: str) -> bool:
    return _has_words(text) and not _FIGURE.search(_RATE.sub("", text))


def _is_bare(line: str) -> bool:
    return bool(_FIGURE.search(line)) and not _has_words(re.sub(r"\b[A-Z]{3}\b", "", line))


def _nearby(lines: list[str], start: int, step: int, count: int) -> list[str]:
    """The next lines with something on them, walking up or down from `start`."""
    found: list[str] = []
    for number in range(start + step, start + step * (3 * count + 2), step):
        if not 0 <= number < len(lines) or len(found) == count:
            break
        line = lines[number][: 4 * _REACH]
        if line.strip(" \t\xa0-=_*|+"):
            found.append(line)
    return found


def _above(lines: list[str], spot: Spot, before: str, rest: str) -> str:
    number, column = spot.line, len(cells_of(before + "0")) - 1
    width = column + len(cells_of("0" + rest))
    if width == 1:
        return "" if _has_words(before) else _stacked(lines, spot)
    for line in _nearby(lines, number, -1, 2):
        heads = cells_of(line)
        if spot.head_among and 1 < len(heads) != width and all(map(_is_label, heads)):
            return spot.head_among(heads)
        # Rows of totals leave out their first cells, so unequal rows are lined up on the right.
        index = column + len(heads) - width
        if len(heads) > 1 and index >= 0:
            alike = len(heads) == width or all(map(_is_label, heads[-width:]))
            if not alike and 1 < width < len(heads) and all(map(_is_label, heads[:width])):
                return heads[column]  # An address stands to the right of the heads.
            return heads[index] if alike and _is_label(heads[index]) else ""
    return ""


def _stacked(lines: list[str], spot: Spot) -> str:
    """The label of a value alone on its line: the line above, or its match in a block of labels."""
    number = spot.line
    above = _nearby(lines, number, -1, 1)
    if not above:
        return ""
    if label := _in_form(lines, number):
        return label
    if _is_bare(lines[number][:_REACH]):
        above = _nearby(lines, number, -1, 2 * _TALLEST_STACK)
        earlier = _count_bare(above)
        height = earlier + 1 + _count_bare(_nearby(lines, number, 1, _TALLEST_STACK))
        block = above[earlier : earlier + height]
        if len(block) == height and all(map(_is_label, block)):
            return cells_of(block[height - 1 - earlier])[-1]
        *rows, heads = map(cells_of, above[: earlier + 1])
        if rows and all(1 < len(row) < len(heads) for row in rows) and all(map(_is_label, heads)):
            return heads[-1]  # A last cell that spans several rows.
    cells = cells_of(above[0])
    if spot.head_among and len(cells) > 1 and all(map(_is_label, cells)) and (head := spot.head_among(cells)):
        return head
    return _SENTENCE_END.split(cells[-1])[-1][-_REACH:] if cells and _is_label(cells[-1][-25:]) else ""


def _in_form(lines: list[str], number: int) -> str:
    """Its label in a block of labels that end in colons, above as many lines with a figure."""
    above = [line.strip() for line in _nearby(lines, number, -1, 2 * _TALLEST_STACK)]
    earlier = len(list(takewhile(lambda line: ":" not in line and _FIGURE.search(line), above)))
    block = list(takewhile(lambda line: line.endswith(":") and _is_label(line), above[earlier:]))[::-1]
    if len(block) <= max(1, earlier):
        return ""
    later = _nearby(lines, number, 1, len(block) - earlier - 1)
    is_full = len(later) == len(block) - earlier - 1 and all(":" not in line and _FIGURE.search(line) for line in later)
    return block[earlier] if is_full else ""


def _count_bare(lines: list[str]) -> int:
    return next((index for index, line in enumerate(lines) if not _is_bare(line)), len(lines))
