"""Bytes to a Mail: which parts are its body, and which are files."""

import re
from dataclasses import dataclass

from inboxos.mail import headers as header
from inboxos.mail.charsets import decode_text
from inboxos.mail.html import CUT_MARK, html_to_text
from inboxos.mail.lines import without_invisible
from inboxos.mail.mime import Entity, Splitter
from inboxos.mail.model import Link, Mail, Part
from inboxos.mail.signed import SIGNED_TYPES, is_encrypted, is_signed, signed_content
from inboxos.mail.tnef import SIGNATURE, read_tnef

MAX_BODY = 8 * 1024 * 1024  # Bytes of text and HTML that are read in one mail.

_BODY_TYPES = ("text/plain", "text/html", "text/enriched", "text/richtext")
_URL = re.compile(r"https?://[^\s<>\"]*[^\s<>\".,;:!?')\]]")
_ENRICHED_TAG = re.compile(r"<param>[^<]*</param>|</?[\w-]{1,60}>", re.IGNORECASE)
_META_CHARSET = re.compile(rb"<meta\s[^<>]*charset=[\"']?([\w-]+)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Body:
    text: str = ""
    html: str = ""
    links: tuple[Link, ...] = ()


def parse_mail(data: bytes, *, with_data: bool = True, with_headers: bool = True) -> Mail:
    """Never raises. Without `with_data`, attachments are not decoded: parts keep their names and types only.

    Without `with_headers`, `headers` and `date` are empty.
    """
    reader = _Reader(with_data)
    root = reader.splitter.mail(data)
    body = reader.read(root)
    if not body.text:
        body = reader.wrapped_body() or body
    headers = root.headers
    return Mail(
        message_id=header.message_id(headers),
        sender=header.address(headers.get(b"from")),
        reply_to=header.address(headers.get(b"reply-to")),
        recipients=(*header.addresses(headers.get(b"to")), *header.addresses(headers.get(b"cc"))),
        subject=header.header_text(headers.get(b"subject")),
        date=(header.sent_date(headers) or header.received_date(headers)) if with_headers else None,
        headers=header.all_headers(headers) if with_headers else {},
        text=body.text.removesuffix(CUT_MARK) + CUT_MARK if reader.is_cut else body.text,
        html=body.html,
        links=body.links,
        parts=tuple(reader.parts),
        encrypted=reader.encrypted or body.text.startswith("-----BEGIN PGP MESSAGE-----"),
    )


class _Reader:
    def __init__(self, with_data: bool) -> None:
        self.splitter = Splitter()
        self.parts: list[Part] = []
        self.encrypted = self.is_cut = False
        self._with_data = with_data
        self._bytes_left = MAX_BODY
        self._has_body = False
        self._winmail: Entity | None = None

    def read(self, entity: Entity) -> _Body:
        """The body text under an entity. Its other leaves are added to `parts`."""
        if entity.media_type == "multipart/encrypted":
            self.encrypted = True
        if entity.media_type == "multipart/alternative":
            had_body, bodies = self._has_body, []
            for child in entity.children:
                self._has_body = had_body
                bodies.append(self.read(child))
            self._has_body = had_body or any(body.text for body in bodies)
            return _fullest(bodies)
        if entity.children:
            return _joined([self.read(child) for child in entity.children])
        name = header.file_name(entity.headers)
        disposition = entity.headers.get(b"content-disposition").lower()
        attached = disposition.startswith(b"attachment")
        if entity.media_type in _BODY_TYPES and not attached and not (name and self._has_body):
            data = entity.decoded()
            if not (name and (data.startswith(b"%PDF-") or b"\0\0" in data)):  # Some programs call any file text.
                return self._body(entity, data)
        if name.lower() == "smime.p7m" or (entity.media_type in SIGNED_TYPES and not name):
            envelope = entity.decoded()
            self.encrypted |= is_encrypted(envelope)
            if is_signed(envelope) and (content := signed_content(envelope)):
                return self.read(self.splitter.mail(content, entity.depth + 1))
        if entity.media_type.endswith("ms-tnef") or name.lower() == "winmail.dat":
            self._winmail = self._winmail or entity
        self.parts.append(
            Part(
                name=name,
                media_type=entity.media_type,
                data=entity.decoded() if self._with_data else b"",
                inline=disposition.startswith(b"inline"),
                content_id=header.header_text(entity.headers.get(b"content-id")).strip("<>"),
            )
        )
        return _Body()

    def wrapped_body(self) -> _Body | None:
        """The body that Outlook left in winmail.dat."""
        if not self._winmail or not (data := self._winmail.decoded()).startswith(SIGNATURE):
            return None
        tnef = read_tnef(data)
        return _from_html(tnef.html[:MAX_BODY]) if tnef.html else _from_plain(tnef.text()[:MAX_BODY])

    def _body(self, entity: Entity, data: bytes) -> _Body:
        self.is_cut |= len(data) > self._bytes_left
        data = data[: self._bytes_left]
        self._bytes_left -= len(data)
        charset = entity.parameter(b"charset")
        if entity.media_type == "text/html":
            body = _from_html(decode_html(data, charset))
        else:
            text = decode_text(data, charset.decode("latin-1")).replace("\r\n", "\n").replace("\r", "\n")
            if entity.media_type != "text/plain":
                text = "<".join(_ENRICHED_TAG.sub("", piece) for piece in text.split("<<"))
            elif entity.parameter(b"format").lower() == b"flowed":
                text = _unflowed(text, delete_space=entity.parameter(b"delsp").lower() == b"yes")
            body = _from_plain(text)
        self._has_body |= bool(body.text)
        return body


def decode_html(data: bytes, charset: bytes = b"") -> str:
    """A page's source. With no charset from outside, its own declaration counts."""
    if not charset and (meta := _META_CHARSET.search(data, 0, 4096)):
        charset = meta[1]
    return decode_text(data, charset.decode("latin-1"))


def _from_html(html: str) -> _Body:
    text, links = html_to_text(html)
    return _Body(text, html, links)


def _from_plain(text: str) -> _Body:
    text = without_invisible(text).replace("\r\n", "\n").strip()
    return _Body(text, "", tuple(Link("", url) for url in _URL.findall(text)))


def _unflowed(text: str, *, delete_space: bool) -> str:
    """Join the lines that RFC 3676 marks as wrapped."""
    pieces, open_quoting = [], None
    for line in text.split("\n"):
        content = line.lstrip(">")
        quoting, content = line[: len(line) - len(content)], content.removeprefix(" ")
        if quoting != open_quoting or content == "-- ":
            pieces.append(f"\n{quoting} " if quoting else "\n")
        flows = content.endswith(" ") and content != "-- "
        pieces.append(content[:-1] if flows and delete_space else content)
        open_quoting = quoting if flows else None
    return "".join(pieces)


def _joined(bodies: list[_Body]) -> _Body:
    return _Body(
        "\n\n".join(body.text for body in bodies if body.text),
        "\n".join(body.html for body in bodies if body.html),
        tuple(link for body in bodies for link in body.links),
    )


def _fullest(alternatives: list[_Body]) -> _Body:
    """HTML is what people see and it keeps tables, so plain text wins only if it says far more."""

    def weight(body: _Body) -> int:
        size = sum(map(len, _URL.sub("", body.text).split()))
        return size * 3 if body.html else size

    best = max(reversed(alternatives), key=weight)
    page = next((body for body in alternatives if body.html), best)
    return best if best.html else _Body(best.text, page.html, best.links or page.links)
