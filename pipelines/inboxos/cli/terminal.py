"""Printing. Whatever may have come from a mail goes through `printable`."""

import json
import re
from collections.abc import Iterable, Sequence

_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Without the characters that could move the cursor, recolour, retitle or reorder a terminal."""
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def print_json(value: object) -> None:
    line = json.dumps(value, ensure_ascii=False)
    print(_CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", line), flush=True)


def print_columns(rows: Iterable[Sequence[object]]) -> None:
    """Rows of equal length, with their columns aligned."""
    lines = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{seconds:.1f} s"
