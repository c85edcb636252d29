"""Header values as text, addresses and dates."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import lru_cache
from itertools import groupby

from inboxos.mail.charsets import decode_text
from inboxos.mail.fields import MAX_VALUE, encoded_runs, mailboxes, parameter, split_mailbox
from inboxos.mail.mime import Headers
from inboxos.mail.model import Address

MAX_FIELDS = 5_000

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]+")
_LABEL = re.compile(r'"((?:[^"]|"")*)"|([^,]+)')


def header_text(value: bytes, charset: str = "") -> str:
    """One printable line. `charset` is that of any raw bytes."""
    if value.isascii() and b"=?" not in value and not charset:
        text = value.decode()
    else:
        # Neighbouring words are joined first, since senders split them in the middle of a character.
        runs = groupby(encoded_runs(value), key=lambda run: run[1].decode("latin-1") or charset)
        text = "".join(decode_text(b"".join(piece for piece, _ in run), label) for label, run in runs)
    return (text if text.isprintable() else _UNPRINTABLE.sub(" ", text)).strip()


def all_headers(headers: Headers) -> dict[str, str]:
    found: dict[str, str] = {}
    for line in headers.block.decode("latin-1").split("\n", MAX_FIELDS)[:-1]:
        name, colon, value = line.partition(":")
        if colon and (name := name.lower()) not in found:
            is_plain = value.isascii() and "=?" not in value and value.isprintable()
            found[name] = value[:MAX_VALUE].strip() if is_plain else header_text(value[:MAX_VALUE].encode("latin-1"))
    return found


@lru_cache(maxsize=256)
def address(value: bytes) -> Address:
    name, mailbox = split_mailbox(value)
    if not mailbox and b"=?" in name:  # Some senders encode the address along with the name.
        name, mailbox = split_mailbox(header_text(name).encode())
    return Address(header_text(name).strip("'"), header_text(mailbox).lower())


def addresses(value: bytes) -> list[Address]:
    return [found for found in map(address, mailboxes(value)) if found.address]


def message_id(headers: Headers) -> str:
    value = headers.get(b"message-id")
    return header_text(value.partition(b"<")[2].partition(b">")[0] if b"<" in value else value)


def file_name(headers: Headers) -> str:
    for field, name in ((b"content-disposition", b"filename"), (b"content-type", b"name")):
        value, charset = parameter(headers.get(field), name)
        if value:
            return header_text(value, charset.decode("latin-1"))
    return ""


def gmail_labels(headers: Headers) -> tuple[str, ...]:
    """Takeout encodes the whole list as one text, and quotes a label that holds a comma."""
    found = _LABEL.findall(header_text(headers.get(b"x-gmail-labels")))
    return tuple(label for quoted, bare in found if (label := (quoted.replace('""', '"') or bare).strip()))


def sent_date(headers: Headers) -> datetime | None:
    return _date(headers.get(b"date"))


def received_date(headers: Headers) -> datetime | None:
    """The time of the newest Received header that has one."""
    for match in re.finditer(rb"(?i)\nreceived:([^\n]*)", headers.block[:MAX_VALUE]):
        if date := _date(match[1].rpartition(b";")[2]):
            return date
    return None


def _date(value: bytes) -> datetime | None:
    text = value[:200].decode("latin-1").strip()
    try:
        date = datetime.fromisoformat(text) if text[4:5] == "-" and text[:4].isdigit() else parsedate_to_datetime(text)
        if 100 <= date.year < 200:  # Programs that counted years from 1900.
            date = date.replace(year=date.year + 1900)
    except (ValueError, IndexError, OverflowError):
        return None
    if not 1900 < date.year < 9999:
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)
