"""winmail.dat, Outlook's wrapper for a mail's body and files (MS-OXTNEF).

tnefparse will not do: it strips final zero bytes from files, which breaks a zip, and it loops on a false count.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from io import BytesIO

from inboxos.mail import mapi
from inboxos.mail.charsets import decode_text

SIGNATURE = bytes.fromhex("789f3e22")
MAX_ATTRIBUTES = 20_000

_BODY, _DATA, _TITLE = 0x800C, 0x800F, 0x8010
_NEXT_FILE, _MAIL_PROPERTIES, _FILE_PROPERTIES, _CODE_PAGE = 0x9002, 0x9003, 0x9005, 0x9007
_GUID_SIZE = 16
_MANY = 0x1000
_NAMED = 0x8000
_FIXED_SIZES = {**dict.fromkeys((1, 2, 3, 4, 0xA, 0xB), 4), **dict.fromkeys((5, 6, 7, 0x14, 0x40), 8), 0x48: _GUID_SIZE}


@dataclass
class TnefFile:
    name: str = ""
    data: bytes = b""
    content_id: str = ""


@dataclass
class Tnef:
    plain: str = ""
    html: str = ""
    compressed_rtf: bytes = b""
    files: list[TnefFile] = field(default_factory=list)

    def text(self) -> str:
        """The body, unless it is HTML."""
        return self.plain or mapi.rtf_body(self.compressed_rtf)


def read_tnef(data: bytes) -> Tnef:
    """All that can be read: one damaged attribute costs only itself."""
    tnef, charset = Tnef(), "cp1252"
    for name, value in _attributes(data):
        if name == _CODE_PAGE:
            charset = mapi.charset_of(int.from_bytes(value[:4], "little"))
        elif name == _BODY:
            tnef.plain = decode_text(value, charset).rstrip("\0")
        elif name == _MAIL_PROPERTIES:
            found = mapi.Properties(_properties(value), charset)
            tnef.plain, tnef.html = found.text(mapi.BODY) or tnef.plain, found.html()
            tnef.compressed_rtf = found.data(mapi.RTF)
        elif name == _NEXT_FILE:
            tnef.files.append(TnefFile())
        elif tnef.files and name == _TITLE:
            tnef.files[-1].name = decode_text(value, charset).rstrip("\0")
        elif tnef.files and name == _DATA:
            tnef.files[-1].data = value
        elif tnef.files and name == _FILE_PROPERTIES:
            found, file = mapi.Properties(_properties(value), charset), tnef.files[-1]
            file.name = found.text(mapi.LONG_FILE_NAME) or file.name or found.text(mapi.DISPLAY_NAME)
            file.content_id = found.text(mapi.CONTENT_ID)
            kind, content = found.values.get(mapi.FILE_DATA, (0, b""))
            file.data = (content[_GUID_SIZE:] if kind == mapi.OBJECT else content) or file.data
    return tnef


def _attributes(data: bytes) -> Iterator[tuple[int, bytes]]:
    position = 6
    for _ in range(MAX_ATTRIBUTES):
        if position + 9 > len(data):
            return
        name, size = struct.unpack_from("<xH2xI", data, position)
        yield name, data[position + 9 : position + 9 + size]
        position += size + 11


def _properties(data: bytes) -> dict[int, tuple[int, bytes]]:
    """The type and last value of each property, up to the first damage."""
    stream, found = BytesIO(data), {}

    def number() -> int:
        return int(struct.unpack("<I", stream.read(4))[0])

    def padded(size: int) -> bytes:
        value = stream.read(size + -size % 4)
        if len(value) < size:
            raise EOFError
        return value[:size]

    with suppress(struct.error, EOFError):
        for _ in range(number()):
            name, kind = divmod(number(), 0x10000)
            if name >= _NAMED:
                padded(_GUID_SIZE)
                padded(number() if number() else 4)
            size = _FIXED_SIZES.get(kind & ~_MANY)
            for _ in range(1 if size and not kind & _MANY else number()):
                found[name] = kind, padded(size or number())
    return found
