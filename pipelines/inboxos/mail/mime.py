"""Splits a mail into its MIME tree by searching for boundaries, never line by line. No input makes it raise.

Bodies stay where they are until someone asks for them. Past a limit, what is left becomes one leaf of type
`UNSPLIT`, so no byte is lost to the key and the work stays linear. The limits are part of the key's format.
"""

import re
from dataclasses import dataclass, field

from inboxos.mail.fields import MAX_VALUE, parameter
from inboxos.mail.transfer import decode_transfer

MAX_DEPTH = 32
MAX_BOUNDARY_LINES = 10_000
UNSPLIT = "application/x-unsplit-mime"
MAIL_TYPES = ("message/rfc822", "message/global", "message/news")

_FIELD = re.compile(rb"[!-9;-~]+[ \t]*:")
_ENVELOPE = re.compile(rb"(?:\xef\xbb\xbf)?[\r\n]*(?:>*From [ \t]*[^\s:][^\n]*\n)?")
_END_OF_FIELDS = re.compile(rb"\n(?![ \t]|[!-9;-~]+[ \t]*:)")
_BLANK_LINE = re.compile(rb"\n(?=\r?\n)")
_LINE_BREAK = re.compile(rb"\r?\n")
_MAIN_FIELD = re.compile(rb"\n(?:content-[a-z-]+|from|to|subject|date|message-id|mime-version) ?:", re.IGNORECASE)
_SPACED_NAME = re.compile(rb"(\n[!-9;-~]+)[ \t]+:")
_MEDIA_TYPE = re.compile(rb"([\w.+-]{1,127}) ?/ ?([\w.+-]{1,127})")
_WORD = re.compile(rb"[\w-]+")
_END_OF_BOUNDARY = re.compile(rb"(--)?[ \t\r]*(?:\n|\Z)")


class Headers:
    """An unfolded header block. Few fields are ever asked for, so they are searched for and not tabled."""

    __slots__ = ("_lower", "block")

    def __init__(self, folded: bytes) -> None:
        block = b"\n%b\n" % folded.replace(b"\r", b"").replace(b"\n ", b" ").replace(b"\n\t", b" ")
        self.block = _SPACED_NAME.sub(rb"\1:", block) if b" :" in block else block
        self._lower = self.block.lower()

    def get(self, name: bytes) -> bytes:
        """The first value of the field with this lower-case name, or nothing."""
        found = self._lower.find(b"\n%b:" % name)
        if found < 0:
            return b""
        start = found + len(name) + 2
        return self.block[start : min(self.block.find(b"\n", start), start + MAX_VALUE)].strip()


@dataclass(slots=True)
class Entity:
    """A mail or one of its parts. Its body is `source[start:end]`."""

    headers: Headers
    media_type: str
    source: bytes
    start: int
    end: int
    depth: int
    children: list["Entity"] = field(default_factory=list)

    @property
    def encoding(self) -> bytes:
        word = _WORD.search(self.headers.get(b"content-transfer-encoding"))
        return word[0].lower() if word else b""

    def body(self) -> bytes:
        return self.source[self.start : self.end]

    def decoded(self) -> bytes:
        return decode_transfer(self.body(), self.encoding)

    def parameter(self, name: bytes) -> bytes:
        return parameter(self.headers.get(b"content-type"), name)[0]


class Splitter:
    """Splits one mail and the mails inside it, which share its limits."""

    def __init__(self) -> None:
        self._lines_left = MAX_BOUNDARY_LINES

    def mail(self, data: bytes, depth: int = 0) -> Entity:
        """The tree of a mail. An attached mail is a leaf."""
        if data.find(b"\n", 0, len(data) - 2) < 0:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")  # Classic Mac OS.
        envelope = _ENVELOPE.match(data)
        return self._entity(data, envelope.end() if envelope else 0, len(data), "text/plain", depth)

    def _entity(self, data: bytes, start: int, end: int, default_type: str, depth: int) -> Entity:
        if depth > MAX_DEPTH:
            return Entity(Headers(b""), UNSPLIT, data, start, end, depth)
        body = _end_of_headers(data, start, end)
        headers = Headers(data[start:body])
        if blank := _LINE_BREAK.match(data, body, end):
            body = blank.end()
        declared = _MEDIA_TYPE.search(headers.get(b"content-type").partition(b";")[0][:300])
        media_type = b"/".join(declared.groups()).lower().decode() if declared else default_type
        entity = Entity(headers, media_type, data, body, end, depth)
        if media_type.startswith("multipart/"):
            self._split(entity)
            if not entity.children:
                entity.media_type = "text/plain"
        return entity

    def _split(self, entity: Entity) -> None:
        boundary = entity.parameter(b"boundary").rstrip()
        if not boundary:
            return
        data, end, depth = entity.source, entity.end, entity.depth + 1
        default_type = "message/rfc822" if entity.media_type == "multipart/digest" else "text/plain"
        marker = b"\n--" + boundary
        position, opened = entity.start - 1, None
        # Base64 has no hyphen, and a search for one byte crosses an attachment ten times as fast.
        while (hyphen := data.find(b"-", position, end)) >= 0 and (
            found := data.find(marker, max(position, hyphen - 1), end)
        ) >= 0:
            if self._lines_left <= 0:
                entity.children.append(Entity(Headers(b""), UNSPLIT, data, opened or entity.start, end, depth))
                return
            self._lines_left -= 1
            position = found + len(marker)
            line = _END_OF_BOUNDARY.match(data, position, end)
            if not line:
                continue
            if opened and found >= opened:
                closed = max(opened, found - data.endswith(b"\r", opened, found))
                entity.children.append(self._entity(data, opened, closed, default_type, depth))
            if line[1]:
                return
            opened = line.end()
            position = opened - 1
        if opened and opened < end:  # Cut off before its closing boundary.
            entity.children.append(self._entity(data, opened, end, default_type, depth))


def _end_of_headers(data: bytes, start: int, end: int) -> int:
    if not _FIELD.match(data, start, end):
        return start
    last = _END_OF_FIELDS.search(data, start, end)
    if not last:
        return end
    if _LINE_BREAK.match(data, last.end(), end):
        return last.end()
    # A line that is no field is either a badly folded one, or a body with no blank line before it.
    blank = _BLANK_LINE.search(data, last.end(), end)
    limit = blank.end() if blank else end
    return limit if _MAIN_FIELD.search(data, last.end(), limit) else last.end()
