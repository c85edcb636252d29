"""The few words around a hit. The index keeps no text, so they are cut from the archived mail."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress

from inboxos.errors import MailError
from inboxos.mail.parse import parse_mail
from inboxos.search.folding import fold
from inboxos.search.query import Phrase
from inboxos.search.shelf import Shelf
from inboxos.store.record import Record

BEFORE, AFTER = 50, 110  # Characters.
_STRETCH = 500
_LETTER = r"[0-9a-z\x80-\U0010ffff]"
_GAP = r"[\x00-/:-`{-\x7f]+"


def snippet(shelf: Shelf, record: Record, phrases: Sequence[Phrase]) -> str:
    """From the body, or else from the first file that holds a phrase; failing both, the body's opening.

    This parses outside the sandbox, which would take longer to start than the search. So it is only for mail that
    the index says was parsed whole there.
    """
    body = ""
    with suppress(MailError):
        body = parse_mail(shelf.loader(record)(), with_data=False).text
    for lead, text in _texts(shelf, record, body) if phrases else ():
        if (place := locate(text, phrases)) is not None:
            return lead + _around(text, place)
    return _around(body, 0)


def locate(text: str, phrases: Sequence[Phrase]) -> int | None:
    """Where in the text the first of these phrases that it holds begins."""
    folded = fold(text).lower()
    for phrase in phrases:
        end = "" if phrase.prefix else f"(?!{_LETTER})"
        if found := re.search(f"(?<!{_LETTER}){_GAP.join(phrase.tokens)}{end}", folded):
            return _unfolded(text, found.start())
    return None


def _texts(shelf: Shelf, record: Record, body: str) -> Iterator[tuple[str, str]]:
    yield "", body
    for result in shelf.results_of([record]).values():
        yield from ((f"{name}: ", text) for name, text in shelf.file_texts(result))


def _unfolded(text: str, place: int) -> int:
    """Folding changes lengths, so they are counted: by the stretch, and then within the stretch that has the place."""
    for start in range(0, len(text), _STRETCH):
        stretch = text[start : start + _STRETCH]
        if place < (length := len(fold(stretch))):
            break
        place -= length
    return start + bisect_right(range(len(stretch)), place, key=lambda last: len(fold(stretch[: last + 1])))


def _around(text: str, place: int) -> str:
    start = max(place - BEFORE, 0)
    end = start + BEFORE + AFTER
    before, after = text[start:place], text[place:end]
    if start:
        before = "…" + re.sub(r"^\S{0,20}\s+", "", before)
    if end < len(text):
        after = re.sub(r"\s+\S{0,20}$", "", after) + "…"
    return " ".join((before + after).split())
