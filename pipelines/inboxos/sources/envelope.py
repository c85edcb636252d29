"""Wraps a loose document in a mail, so that it takes the same path as an attachment.

The bytes depend on the file's name, content and package alone. There is no sender and no date, since any would be
invented. The package is in a header that the mail key ignores, so a file found in two packages is one mail.
"""

from email.header import Header
from hashlib import sha256
from urllib.parse import quote

import pybase64

from inboxos.attachments import kinds

LARGEST_DOCUMENT = 100 << 20

# Plain text is left out: beside mail, it is nearly always a read-me or a log.
_DOCUMENT_TYPES = frozenset(
    {
        *(kinds.PDF, kinds.XML, kinds.HTML, kinds.CSV, kinds.CALENDAR, kinds.TNEF, kinds.PKCS7),
        *(kinds.DOCX, kinds.DOC, kinds.ODT, kinds.XLSX, kinds.XLS, kinds.ODS),
        *("image/jpeg", "image/png", "image/tiff", "image/webp", "image/heic"),
    }
)


def document_type(name: str, data: bytes) -> str | None:
    """The file's media type, if it is one that is imported by itself."""
    media_type = kinds.media_type_of(name, data)
    return media_type if media_type in _DOCUMENT_TYPES else None


def envelope(name: str, media_type: str, data: bytes, package: str) -> bytes:
    is_plain = name.isascii() and not any(mark in name for mark in ('"', "\\", "=?"))
    filename = f'filename="{name}"' if is_plain else f"filename*=utf-8''{quote(name, safe='')}"
    lines = [
        f"Message-ID: <{sha256(data).hexdigest()}@file.inboxos.invalid>",
        f"Subject: {header_text(name)}",
        *([f"X-InboxOS-Package: {header_text(package)}"] if package else []),
        "MIME-Version: 1.0",
        'Content-Type: multipart/mixed; boundary="=_file"',
        "",
        "--=_file",
        f"Content-Type: {media_type}",
        f"Content-Disposition: attachment; {filename}",
        "Content-Transfer-Encoding: base64",
        "\n",
    ]
    return b"".join(("\n".join(lines).encode(), pybase64.encodebytes(data), b"--=_file--\n"))


def header_text(text: str) -> str:
    """One line of text as a header's value."""
    return text if text.isascii() and "=?" not in text and len(text) < 900 else Header(text, "utf-8").encode()
