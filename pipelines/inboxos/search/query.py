"""What a person typed, as words and filters. No text is an error: what is no valid filter is looked for as words."""

import re
from dataclasses import dataclass, field
from datetime import date

from inboxos.search.folding import tokens

_PIECE = re.compile(r'(?:(from|after|before|module|label|has):)?(?:["“„]([^"“”]*)["“”]?(\*?)|([^\s"“„]+))', re.I)
_DAY = re.compile(r"(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?")


@dataclass(frozen=True)
class Phrase:
    tokens: tuple[str, ...]
    prefix: bool  # Its last token may go on.


@dataclass
class Query:
    """A mail must meet all of it."""

    phrases: list[Phrase] = field(default_factory=list)
    senders: list[Phrase] = field(default_factory=list)
    modules: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    after: date | None = None
    before: date | None = None
    has_attachment: bool = False


def parse_query(text: str) -> Query:
    query = Query()
    for piece in _PIECE.finditer(text):
        name, value = (piece[1] or "").lower(), piece[2] or piece[4] or ""
        words, day = tuple(tokens(value)), _day(value)
        if name == "from" and words:
            query.senders.append(Phrase(words, prefix=True))
        elif name == "module" and words:
            query.modules.append(tag(value))
        elif name == "label" and value:
            query.labels.append(tag(value))
        elif name == "after" and day:
            query.after = max(day, query.after or day)
        elif name == "before" and day:
            query.before = min(day, query.before or day)
        elif name == "has" and value.lower() in ("attachment", "attachments"):
            query.has_attachment = True
        elif words := tuple(tokens(piece[0])):
            query.phrases.append(Phrase(words, prefix=piece[0].endswith("*")))
    return query


def tag(name: str) -> str:
    """A label or module as it is compared. Each level of a nested label is between slashes, so it matches alone."""
    levels = (" ".join(tokens(level)) or ascii(level) for level in re.split(r"[/\\.]", name) if level)
    return f"/{'/'.join(levels)}/"


def _day(text: str) -> date | None:
    found = _DAY.fullmatch(text)
    try:
        return date(*(int(number or 1) for number in found.groups())) if found else None
    except ValueError:
        return None
