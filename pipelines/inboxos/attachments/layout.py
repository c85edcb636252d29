"""Puts words with known places back into the lines that a reader sees."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(slots=True)
class Word:
    text: str
    left: float
    right: float
    middle: float  # Grows down the page.
    height: float


def visual_lines(words: Iterable[Word]) -> str:
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.middle):
        first = lines[-1][0] if lines else None
        if first and word.middle - first.middle <= 0.45 * min(max(first.height, word.height), 2 * word.height):
            lines[-1].append(word)
        else:
            lines.append([word])
    return "\n".join(map(visual_line, lines))


def visual_line(words: list[Word]) -> str:
    """The words from left to right, with a tab at each wide gap."""
    pieces: list[str] = []
    last = None
    for word in sorted(words, key=lambda word: word.left):
        if last:
            gap = (word.left - last.right) / max(min(word.height, last.height), 0.01)
            if word.text == last.text and word.left - last.left < 0.1 * word.height:
                continue  # Drawn twice to look bold.
            pieces.append("\t" if gap > 1 else " ")
        pieces.append(word.text)
        last = word
    return "".join(pieces)
