"""FETCH and LIST replies as imaplib hands them over, turned into values."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from imapclient import imap_utf7
from imapclient.exceptions import ProtocolError
from imapclient.response_parser import parse_response

Line = bytes | tuple[bytes, bytes]  # A line that announces a literal comes paired with it.
Items = dict[bytes, Any]

# imapclient's parser walks a reply byte by byte in Python. The usual shapes are matched here; it gets all others.
_USUAL_SIZE = re.compile(rb"\d+ \((?:UID (\d+) ?|RFC822\.SIZE (\d+) ?){2}\)")
_USUAL_MAIL = re.compile(rb'\d+ \((?:UID (\d+) |FLAGS \(([^()]*)\) |INTERNALDATE "([^"]*)" ){3}BODY\[\] \{\d+\}')
_WORD = re.compile(rb'"(?:[^"\\]|\\.)*"|([^ "()]+)')


@dataclass(frozen=True, slots=True)
class Fetched:
    data: bytes
    draft: bool
    received: datetime | None
    gmail_labels: tuple[str, ...]


def by_uid(lines: Sequence[Line]) -> dict[int, Items]:
    """The items of FETCH replies. A server may spread one mail's items over several, and add some of its own."""
    by_number: dict[bytes, Items] = {}
    found: dict[int, Items] = {}
    for reply in _replies(lines):
        items = _usual_items(reply) or _any_items(reply)
        number = (reply[0][0] if isinstance(reply[0], tuple) else reply[0]).partition(b" ")[0]
        if isinstance(uid := items.get(b"UID"), int):
            by_number[number] = found.setdefault(uid, {})
            found[uid].update(items)
        elif number in by_number and b"BODY[]" not in items:  # Numbers shift, so only a UID may place a body.
            by_number[number].update(items)
    return found


def fetched(items: Items) -> Fetched | None:
    """The mail in a reply, or None when it came with no body."""
    data = items.get(b"BODY[]")
    if not data or not isinstance(data, bytes):
        return None
    return Fetched(
        data=data,
        draft=b"\\draft" in (as_bytes(flag).lower() for flag in items.get(b"FLAGS") or ()),
        received=_moment(items.get(b"INTERNALDATE")),
        gmail_labels=tuple(readable(as_bytes(label)) for label in items.get(b"X-GM-LABELS") or ()),
    )


def parsed(lines: Sequence[Line]) -> Iterator[tuple[Any, ...]]:
    """LIST or STATUS replies. A name may hold a lone [ unquoted, which the parser takes for the start of a section."""
    for reply in _replies(lines):
        yield parse_response([_WORD.sub(_quote_bracket, line) if isinstance(line, bytes) else line for line in reply])


def as_bytes(atom: object) -> bytes:
    """A name as it was sent. The parser takes a folder called 2024 for a number, and one called NIL for nothing."""
    return atom if isinstance(atom, bytes) else b"NIL" if atom is None else str(atom).encode()


def readable(name: bytes) -> str:
    """A folder's or label's name. Some servers send it plain, and not in modified UTF-7."""
    with suppress(UnicodeError):
        decoded: str = imap_utf7.decode(name)
        if imap_utf7.encode(decoded) == name:
            return decoded
    return name.decode(errors="replace")


def _quote_bracket(word: re.Match[bytes]) -> bytes:
    return b'"%s"' % word[1] if word[1] and b"[" in word[1] else word[0]


def _replies(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """A reply ends with a line that has no literal, so one that was cut off is left out."""
    reply: list[Line] = []
    for line in lines:
        reply.append(line)
        if isinstance(line, bytes):
            yield reply
            reply = []


def _usual_items(reply: list[Line]) -> Items | None:
    first = reply[0]
    if isinstance(first, bytes):
        if (match := _USUAL_SIZE.fullmatch(first)) and match[1] and match[2]:
            return {b"UID": int(match[1]), b"RFC822.SIZE": int(match[2])}
    elif reply[1] == b")" and (match := _USUAL_MAIL.fullmatch(first[0])) and None not in match.groups():
        return {b"UID": int(match[1]), b"FLAGS": match[2].split(), b"INTERNALDATE": match[3], b"BODY[]": first[1]}
    return None


def _any_items(reply: list[Line]) -> Items:
    try:
        _, items = parse_response(reply)
        return {as_bytes(name).upper(): value for name, value in zip(items[::2], items[1::2], strict=True)}
    except (ProtocolError, ValueError, TypeError):
        return {}  # Its mail counts as not fetched.


def _moment(text: object) -> datetime | None:
    try:
        moment = parsedate_to_datetime(as_bytes(text).decode())
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
