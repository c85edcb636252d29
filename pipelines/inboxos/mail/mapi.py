"""Outlook's numbered properties, of which both winmail.dat and .msg are made."""

from contextlib import suppress
from dataclasses import dataclass

from inboxos.mail.charsets import decode_text
from inboxos.mail.rtf import decompress_rtf, rtf_text

OBJECT, UNICODE, BINARY = 0x000D, 0x001F, 0x0102

BODY, RTF, HTML = 0x1000, 0x1009, 0x1013
INTERNET_CODE_PAGE, MESSAGE_CODE_PAGE = 0x3FDE, 0x3FFD
DISPLAY_NAME, FILE_DATA, FILE_NAME, LONG_FILE_NAME, CONTENT_ID = 0x3001, 0x3701, 0x3704, 0x3707, 0x3712

_CODE_PAGES = {
    20127: "us-ascii",
    20866: "koi8-r",
    21866: "koi8-u",
    50220: "iso-2022-jp",
    51932: "euc-jp",
    51949: "euc-kr",
    54936: "gb18030",
    65001: "utf-8",
    **{28590 + part: f"iso-8859-{part}" for part in range(1, 17)},
}


def charset_of(code_page: int) -> str:
    return _CODE_PAGES.get(code_page, f"cp{code_page}")


def rtf_body(compressed: bytes) -> str:
    with suppress(ValueError):
        return rtf_text(decompress_rtf(compressed)) if compressed else ""
    return ""


@dataclass(frozen=True)
class Properties:
    values: dict[int, tuple[int, bytes]]  # The type and bytes of each.
    charset: str  # Of 8-bit strings.

    def data(self, name: int) -> bytes:
        return self.values.get(name, (0, b""))[1]

    def number(self, name: int, size: int = 4) -> int:
        return int.from_bytes(self.data(name)[:size], "little")

    def text(self, name: int) -> str:
        kind, value = self.values.get(name, (0, b""))
        return decode_text(value, "utf-16le" if kind == UNICODE else self.charset).rstrip("\0")

    def html(self) -> str:
        kind, value = self.values.get(HTML, (0, b""))
        page = self.number(INTERNET_CODE_PAGE)
        return decode_text(value, charset_of(page)).rstrip("\0") if kind == BINARY and page else self.text(HTML)
