"""Apple Mail's .emlx: a byte count, the mail, and a property list.

In Messages/7.partial.emlx the attachments are left empty. Each lies in Attachments/7/<its IMAP part number>/.
"""

import email
import email.errors
import io
import plistlib
import quopri
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from email.message import Message
from functools import partial
from typing import NamedTuple
from xml.parsers.expat import ExpatError

import pybase64

from inboxos.sources import files
from inboxos.sources.files import Entry, UnreadableError

_SET_ASIDE = 1 << 1 | 1 << 6 | 1 << 24  # Deleted, draft, junk.
_MAIL = re.compile(r"(.*/|)Messages/(\d+)(\.partial)?\.emlx")
_ATTACHMENT = re.compile(r"(.*/|)Attachments/(\d+)/([\d.]+)/[^/]+")
_LEFT_OUT = "X-Apple-Content-Length"


class Emlx(NamedTuple):
    mail: bytes
    set_aside: bool
    received: datetime | None


def read_emlx(data: bytes) -> Emlx:
    mail, trailer = _split(data)
    set_aside, received = False, None
    with suppress(ValueError, ExpatError, TypeError, LookupError, AttributeError, OverflowError, OSError):
        properties = plistlib.loads(trailer.lstrip())
        set_aside = bool(properties.get("flags", 0) & _SET_ASIDE)
        received = datetime.fromtimestamp(properties["date-received"], UTC)
    return Emlx(mail, set_aside, received)


def with_attachments_put_back(entries: Sequence[Entry]) -> list[Entry]:
    """The same listing, with each mail and its attachments as one whole .emlx."""
    mails = {(m[1], m[2]): e for e in entries if e.path.endswith(".emlx") and (m := _MAIL.fullmatch(e.path))}
    parts: defaultdict[Entry, dict[str, Entry]] = defaultdict(dict)
    rest = []
    for entry in entries:
        found = _ATTACHMENT.fullmatch(entry.path) if mails else None
        mail = mails.get((found[1], found[2])) if found else None
        if not found or not mail or parts[mail].setdefault(found[3], entry) is not entry:
            rest.append(entry)
    return [_joined(e, parts[e]) if e.path.endswith(".partial.emlx") and e in parts else e for e in rest]


def _joined(mail: Entry, parts: dict[str, Entry]) -> Entry:
    pieces = [mail, *(parts[number] for number in sorted(parts))]
    size, changed = sum(piece.size for piece in pieces), max(piece.changed for piece in pieces)
    return Entry(mail.path, size, changed, " ".join(piece.version for piece in pieces), partial(_open, mail, parts))


def _open(entry: Entry, parts: dict[str, Entry], joined: Entry) -> io.BytesIO:
    if joined.size > files.LARGEST_MAIL:
        raise UnreadableError(files.too_large(entry.path).reason)
    mail, trailer = _split(_bytes_of(entry))
    try:
        message = email.message_from_bytes(mail)
        for number, part in list(_numbered(message)):
            if _LEFT_OUT in part and number in parts:
                _fill(part, _bytes_of(parts[number]))
        mail = message.as_bytes(policy=message.policy.clone(max_line_length=None, mangle_from_=False))
    except (RecursionError, ValueError, email.errors.MessageError):
        raise UnreadableError("its attachments cannot be put back; export the mailbox from Apple Mail") from None
    return io.BytesIO(b"%d\n%b%b" % (len(mail), mail, trailer))


def _numbered(message: Message, prefix: str = "") -> Iterator[tuple[str, Message]]:
    """The parts of a mail or multipart, as IMAP numbers them."""
    parts = _children(message) if message.get_content_maintype() == "multipart" else [message]
    for position, part in enumerate(parts, 1):
        yield f"{prefix}{position}", part
        for inner in [part] if part.get_content_maintype() == "multipart" else _children(part):
            yield from _numbered(inner, f"{prefix}{position}.")


def _children(message: Message) -> list[Message]:
    payload = message.get_payload()
    return [part for part in payload if isinstance(part, Message)] if isinstance(payload, list) else []


def _fill(part: Message, data: bytes) -> None:
    encoding = str(part.get("Content-Transfer-Encoding", "")).strip().lower()
    if encoding == "base64":
        data = pybase64.encodebytes(data)
    elif encoding == "quoted-printable":
        data = quopri.encodestring(data)
    del part[_LEFT_OUT]
    part.set_payload(data.decode("ascii", "surrogateescape"))


def _split(data: bytes) -> tuple[bytes, bytes]:
    count, _, rest = data.partition(b"\n")
    end = int(count) if count.strip().isdigit() and len(count) < 20 else 0
    if not rest[end:].lstrip().startswith(b"<?xml"):  # The count is wrong once line ends have been converted.
        found = rest.rfind(b"<?xml")
        end = found if found >= 0 and b"<plist" in rest[found:] else len(rest)
    return rest[:end], rest[end:]


def _bytes_of(entry: Entry) -> bytes:
    with entry.open() as file:
        return file.read()
