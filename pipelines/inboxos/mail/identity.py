"""The mail key. It is a stored format, described in docs/mail-key.md: any change here doubles archived mail."""

import re
from collections.abc import Iterable, Iterator
from hashlib import sha256

from inboxos.mail.fields import encoded_runs, split_mailbox
from inboxos.mail.headers import address, gmail_labels, received_date, sent_date
from inboxos.mail.mime import MAIL_TYPES, UNSPLIT, Entity, Headers, Splitter
from inboxos.mail.model import Identity
from inboxos.mail.transfer import decode_transfer

_IGNORED = b" \t\r\n\v\f>"
_SIGNS_OF_MAIL = (b"message-id", b"from", b"date", b"subject", b"content-type")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_QUOTED_FROM = re.compile(rb"\n>+From ")


def identify(data: bytes) -> Identity:
    """Never raises, and takes linear time. What is no mail gets the hash of its bytes."""
    splitter = Splitter()
    mail = splitter.mail(data)
    headers = mail.headers
    if any(map(headers.get, _SIGNS_OF_MAIL)):
        digest = sha256()
        for tag, content in _items(mail, splitter):
            digest.update(b"%b%d:" % (tag, len(content)))
            digest.update(content)
    else:
        digest = sha256(data)
    date = sent_date(headers)
    return Identity(
        key=digest.hexdigest()[:32],
        date=date,
        delivered=None if date else received_date(headers),
        sender=address(headers.get(b"from")).address,
        delivered_to=address(headers.get(b"delivered-to")).address,
        labels=gmail_labels(headers),
    )


def identify_all(mails: Iterable[bytes]) -> list[Identity]:
    return [identify(data) for data in mails]


def _items(mail: Entity, splitter: Splitter) -> Iterator[tuple[bytes, bytes]]:
    yield from _header_items(mail.headers)
    waiting = [mail]
    while waiting:
        part = waiting.pop()
        if part.children:
            waiting += reversed(part.children)
        elif part.media_type in MAIL_TYPES:
            attached = splitter.mail(part.decoded(), part.depth + 1)
            yield from _header_items(attached.headers)
            waiting.append(attached)
        elif part.media_type.startswith(("text/", "message/")) or part.media_type == UNSPLIT:
            if text := part.decoded().translate(None, _IGNORED):
                yield b"T", text
        elif content := _file_content(part):
            yield b"B", content


def _header_items(headers: Headers) -> Iterator[tuple[bytes, bytes]]:
    name, sender = split_mailbox(headers.get(b"from"))
    yield b"I", headers.get(b"message-id").translate(None, _IGNORED + b"<")
    yield b"F", (sender or _without_words(name)).translate(None, _IGNORED)
    yield b"D", headers.get(b"date").translate(None, _IGNORED)
    yield b"S", _without_words(headers.get(b"subject")).translate(None, _IGNORED)


def _without_words(value: bytes) -> bytes:
    return b"".join(piece for piece, _ in encoded_runs(value)) if b"=?" in value else value


def _file_content(part: Entity) -> bytes:
    """A file byte for byte, but for what mail programs do to anything that travels, or may travel, as lines."""
    encoding = part.encoding
    body = part.body() if encoding in (b"base64", b"binary") else _plain_lines(part.body())
    content = decode_transfer(body, encoding)
    return content if _CONTROL_BYTE.search(content) else _plain_lines(content)


def _plain_lines(text: bytes) -> bytes:
    return _QUOTED_FROM.sub(b"\nFrom ", b"\n" + text.replace(b"\r\n", b"\n"))[1:].rstrip(b"\r\n")
