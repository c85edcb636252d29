"""Converts an Outlook .msg file to a mail. The result gets a key, so the same file must always give the same bytes."""

import base64
import re
import struct
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from email.header import Header
from email.utils import format_datetime
from io import BytesIO
from typing import Any
from urllib.parse import quote

from inboxos.mail import mapi
from inboxos.mail.lines import one_line
from inboxos.mail.mime import Splitter

MAX_DEPTH = 10

_CLASS, _SUBJECT, _SENT, _TRANSPORT_HEADERS, _DELIVERED = 0x001A, 0x0037, 0x0039, 0x007D, 0x0E06
_MESSAGE_ID, _REFERENCES, _IN_REPLY_TO, _MIME_TYPE = 0x1035, 0x1039, 0x1042, 0x370E
_SENDER_NAMES, _SENDER_ADDRESSES = (0x0042, 0x0C1A), (0x5D02, 0x0065, 0x5D01, 0x0C1F)
_RECIPIENT_KIND, _RECIPIENT_ADDRESSES = 0x0C15, (0x39FE, 0x3003)
# The bytes before the fixed-size properties of each kind of storage.
_TOP_HEADER, _EMBEDDED_HEADER, _CHILD_HEADER = 32, 24, 8
_STREAM = re.compile(r"__substg1\.0_([0-9A-F]{4})([0-9A-F]{4})", re.IGNORECASE)
_EMBEDDED_MAIL = "__substg1.0_3701000d"


def msg_to_eml(data: bytes) -> bytes:
    """Raises ValueError if the data is no readable .msg."""
    import olefile

    try:
        with olefile.OleFileIO(BytesIO(data)) as ole:
            return _Converter(ole, len(data)).mail(ole.root, [], "cp1252").encode(errors="surrogateescape")
    except Exception as error:  # olefile raises whatever damaged input leads it to.
        raise ValueError("not a readable Outlook .msg file") from error


class _Converter:
    def __init__(self, ole: Any, size: int) -> None:
        self._ole = ole
        self._bytes_left = size  # Streams that claim more than the file holds share their sectors.

    def mail(self, storage: Any, path: list[str], charset: str) -> str:
        mail = self._properties(storage, path, _EMBEDDED_HEADER if path else _TOP_HEADER, charset)
        if not mail.text(_CLASS) or len(path) > 2 * MAX_DEPTH:
            raise ValueError("no message")
        recipients = [found for _, _, found in self._children(storage, path, "__recip", mail.charset)]
        plain, html = mail.text(mapi.BODY), mail.html()
        body = _leaf("text/plain; charset=utf-8", (plain or mapi.rtf_body(mail.data(mapi.RTF))).encode())
        if html:
            body = _multipart("alternative", path, [body, _leaf("text/html; charset=utf-8", html.encode())])
        files = [self._file(*child) for child in self._children(storage, path, "__attach", mail.charset)]
        if mail.text(_CLASS).upper().startswith("IPM.NOTE.SMIME") and len(files) == 1:
            body = files[0]
        elif files:
            body = _multipart("mixed", path, [body, *files])
        return "".join(f"{line}\n" for line in _header_lines(mail, recipients)) + "MIME-Version: 1.0\n" + body

    def _file(self, storage: Any, path: list[str], file: mapi.Properties) -> str:
        name = file.text(mapi.LONG_FILE_NAME) or file.text(mapi.FILE_NAME) or file.text(mapi.DISPLAY_NAME)
        inner = storage.kids_dict.get(_EMBEDDED_MAIL)
        is_mail = inner is not None and "__properties_version1.0" in inner.kids_dict
        name = name.removesuffix(".msg") + ".eml" if is_mail and name else name
        headers = f"Content-Disposition: attachment; filename*=utf-8''{quote(name, safe='')}\n"
        if is_mail:
            return f"{headers}Content-Type: message/rfc822\n\n{self.mail(inner, [*path, inner.name], file.charset)}"
        data, declared = file.data(mapi.FILE_DATA), file.text(_MIME_TYPE).lower()
        if declared == "multipart/signed":  # Outlook keeps the whole signed body, with its headers, as one file.
            return data.decode(errors="surrogateescape")
        if content_id := one_line(file.text(mapi.CONTENT_ID)):
            headers += f"Content-ID: <{content_id}>\n"
        usable = re.fullmatch(r"(?!multipart|message)[\w.+-]+/[\w.+-]+", declared)
        return headers + _leaf(declared if usable else "application/octet-stream", data)

    def _children(
        self, storage: Any, path: list[str], prefix: str, charset: str
    ) -> Iterator[tuple[Any, list[str], mapi.Properties]]:
        for child in sorted(storage.kids, key=lambda entry: entry.name):
            if child.name.startswith(prefix):
                yield child, [*path, child.name], self._properties(child, [*path, child.name], _CHILD_HEADER, charset)

    def _properties(self, storage: Any, path: list[str], header: int, charset: str) -> mapi.Properties:
        table = self._read([*path, "__properties_version1.0"])[header:]
        rows = struct.iter_unpack("<HH4x8s", table[: len(table) // 16 * 16])
        values = {name: (kind, value) for kind, name, value in rows if kind in (0x0003, 0x0040)}  # Numbers and times.
        for entry in storage.kids:
            if (stream := _STREAM.fullmatch(entry.name)) and int(stream[2], 16) != mapi.OBJECT:
                values[int(stream[1], 16)] = int(stream[2], 16), self._read([*path, entry.name])
        found = mapi.Properties(values, charset)
        page = found.number(mapi.MESSAGE_CODE_PAGE) or found.number(mapi.INTERNET_CODE_PAGE)
        # 8-bit strings are never UTF-8, whatever the mail was on the wire.
        return mapi.Properties(values, mapi.charset_of(page)) if page not in (0, 65001) else found

    def _read(self, path: list[str]) -> bytes:
        self._bytes_left -= self._ole.get_size(path)
        if self._bytes_left < 0:
            raise ValueError("overlapping streams")
        return bytes(self._ole.openstream(path).read())


def _header_lines(mail: mapi.Properties, recipients: list[mapi.Properties]) -> list[str]:
    """The headers that the mail arrived with, and any that are missing from its properties."""
    transport = re.sub(r"\AMicrosoft Mail Internet Headers.*\n", "", mail.text(_TRANSPORT_HEADERS))
    arrived = Splitter().mail(transport.encode()).headers
    lines = arrived.block.decode(errors="replace").split("\n")
    lines = [line for line in lines if re.match(r"(?i)(?!content-|mime-version)[!-9;-~]+:", line)]
    ticks = mail.number(_SENT, 8) or mail.number(_DELIVERED, 8)
    sent = datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=ticks // 10**7) if 0 < ticks < 2**61 else None

    def people(kind: int) -> str:
        chosen = (person for person in recipients if person.number(_RECIPIENT_KIND) & 0xF == kind)
        return ",\n ".join(_mailbox(person, (mapi.DISPLAY_NAME,), _RECIPIENT_ADDRESSES) for person in chosen)

    known = {
        "From": _mailbox(mail, _SENDER_NAMES, _SENDER_ADDRESSES),
        "To": people(1),
        "Cc": people(2),
        "Subject": _encoded(one_line(mail.text(_SUBJECT))),
        "Date": format_datetime(sent) if sent else "",
        "Message-ID": one_line(mail.text(_MESSAGE_ID)),
        "In-Reply-To": one_line(mail.text(_IN_REPLY_TO)),
        "References": one_line(mail.text(_REFERENCES)),
    }
    return lines + [
        f"{name}: {text}" for name, text in known.items() if text and not arrived.get(name.lower().encode())
    ]


def _mailbox(person: mapi.Properties, names: tuple[int, ...], addresses: tuple[int, ...]) -> str:
    name = one_line(next(filter(None, map(person.text, names)), ""))
    # Exchange's own addresses, which start with /O=, mean nothing outside it.
    address = next((text for text in map(person.text, addresses) if re.fullmatch(r"[^\s<>]+@[^\s<>]+", text)), "")
    phrase = '"' + re.sub(r'["\\]', r"\\\g<0>", name) + '"' if name and name.isascii() else _encoded(name)
    return f"{phrase} <{address}>".strip() if address else phrase


def _encoded(text: str) -> str:
    return text if text.isascii() else Header(text, "utf-8").encode()


def _leaf(content_type: str, data: bytes) -> str:
    return f"Content-Type: {content_type}\nContent-Transfer-Encoding: base64\n\n{base64.encodebytes(data).decode()}"


def _multipart(subtype: str, path: list[str], parts: list[str]) -> str:
    boundary = f"=_{subtype}_{len(path)}_"
    body = "".join(f"--{boundary}\n{part}\n" for part in parts)
    return f'Content-Type: multipart/{subtype}; boundary="{boundary}"\n\n{body}--{boundary}--\n'
