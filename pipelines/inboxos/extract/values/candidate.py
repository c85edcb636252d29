"""A passage of text, a value found in it, and the line of Evidence that tells of the find."""

from dataclasses import dataclass
from datetime import date

LONGEST_QUOTE = 120


@dataclass(frozen=True, kw_only=True)
class Passage:
    """The text of one part of a mail. `sent` and `sender` help to settle dates and currencies."""

    text: str
    part: str = "body"  # Or the SHA-256 of the file.
    name: str = "body"  # As shown in Evidence.
    ocr: bool = False
    sent: date | None = None
    sender: str = ""  # An address.


@dataclass(frozen=True, slots=True, kw_only=True)
class Candidate:
    value: str  # As a cell holds it.
    words: str  # What it was read from, with its label.
    passage: Passage
    line: int = 0  # An index into `passage.text.split("\n")`.
    label: str = ""  # The words to its left, or above it if it stands alone.
    heading: str = ""  # The head of its column.
    after: str = ""  # The words that follow it in its cell.
    doubt: str = ""  # Why the words may mean something else, as a sentence.
    others: tuple[str, ...] = ()  # What else they may mean.
    unit: str = ""  # An amount's currency as written: "$", "EUR".


def evidence_line(field: str, candidate: Candidate) -> str:
    """One line of the Evidence column: `Amount: "Total 21.20" (body)`."""
    words = " ".join(candidate.words.split())
    if len(words) > LONGEST_QUOTE:
        words = "…" + words[-LONGEST_QUOTE:]
    return f'{field}: "{words}" ({candidate.passage.name})'
