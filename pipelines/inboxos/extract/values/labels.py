"""Matching words against lists, blind to case, accents and punctuation."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property

from inboxos.extract.values.candidate import Candidate

_ACCENTS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d]")
_WORD = re.compile(r"[^\W_]+")
_WORD_OR_STAR = re.compile(r"(?:[^\W_]|\*)+")


def fold(text: str) -> str:
    """The text's words in lower case, without accents, one space apart."""
    return " ".join(_WORD.findall(_plain(text)))


def _plain(text: str) -> str:
    text = text.casefold()
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))


class Words:
    """A list of words and phrases, or one string with commas between them. `*` stands for the rest of a word."""

    def __init__(self, phrases: str | Iterable[str]) -> None:
        self.phrases = tuple(phrases.split(",") if isinstance(phrases, str) else phrases)

    def __add__(self, other: "Words") -> "Words":
        return Words(self.phrases + other.phrases)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Finds the phrases in folded text, the longest first."""
        folded = {" ".join(_WORD_OR_STAR.findall(_plain(phrase))) for phrase in self.phrases} - {""}
        groups: dict[str, list[str]] = {}
        for phrase in sorted(folded, key=lambda phrase: (-len(phrase), phrase)):
            groups.setdefault(phrase[0], []).append(phrase[1:])
        # Grouped by first letter, since `re` tries every branch of a flat list at every word.
        branches = (f"{first}(?:{'|'.join(rests)})" for first, rests in groups.items())
        return re.compile(r"\b(?:" + ("|".join(branches) or "(?!)").replace("*", r"\w{0,30}") + r")\b")

    def within(self, folded: str) -> bool:
        return self.pattern.search(folded) is not None

    def all_within(self, folded: str) -> set[str]:
        return set(self.pattern.findall(folded))

    def gap(self, folded: str) -> int | None:
        """How many words follow the last phrase found, or None if there is none."""
        ends = [match.end() for match in self.pattern.finditer(folded)]
        return folded.count(" ", ends[-1]) if ends else None


def labelled(candidates: Iterable[Candidate], labels: Words | Iterable[str], *, reach: int = 3) -> list[Candidate]:
    """The candidates with one of these labels at most `reach` words before them, or above them; the closest first."""
    words = labels if isinstance(labels, Words) else Words(labels)
    found = []
    for candidate in candidates:
        gaps = (words.gap(fold(text)) for text in (candidate.label, candidate.heading))
        gap = next((gap for gap in gaps if gap is not None and gap <= reach), None)
        if gap is not None:
            found.append((gap, candidate))
    return [candidate for _, candidate in sorted(found, key=lambda pair: pair[0])]
