"""Undoes transfer encodings. Damaged input never raises, and what it gives is part of the mail key's format."""

import binascii
import re
from contextlib import suppress

import pybase64

_NOT_BASE64 = bytes(byte for byte in range(256) if not re.match(rb"[A-Za-z0-9+/=]", bytes([byte])))
_UNPADDED_RUN = re.compile(rb"[^=]{2,}")
_PADDED_SOFT_BREAK = re.compile(rb"=[ \t]+(?=\r?\n|\Z)")
_UU_BEGIN = re.compile(rb"^begin [0-7]+ .*\n", re.MULTILINE)
_UU_LINE = re.compile(rb"^[!-M][ -`]+", re.MULTILINE)


def decode_transfer(body: bytes, encoding: bytes) -> bytes:
    if encoding == b"base64":
        return decode_base64(body)
    if encoding == b"quoted-printable":
        return binascii.a2b_qp(_PADDED_SOFT_BREAK.sub(b"=", body))
    if encoding in (b"x-uuencode", b"uuencode", b"x-uue", b"uue"):
        return _decode_uu(body)
    return body


def decode_base64(body: bytes) -> bytes:
    body = body.replace(b"\n", b"").replace(b"\r", b"")
    with suppress(ValueError):
        return pybase64.b64decode(body, validate=True)
    # Lenient decoders disagree with each other and between versions, so the rule for damage is spelled out.
    sound, _, rest = body.partition(b"=")
    if _is_base64(sound) and not _is_base64(rest.rstrip()):
        body = sound  # A mailing list has added its footer.
    decoded = bytearray()
    for match in _UNPADDED_RUN.finditer(body.translate(None, _NOT_BASE64)):
        run = match[0][:-1] if len(match[0]) % 4 == 1 else match[0]
        decoded += binascii.a2b_base64(run + b"=" * (-len(run) % 4))
    return bytes(decoded)


def _is_base64(text: bytes) -> bool:
    return len(text.translate(None, _NOT_BASE64)) == len(text)


def _decode_uu(body: bytes) -> bytes:
    begin = _UU_BEGIN.search(body)
    if not begin:
        return body
    decoded = bytearray()
    for match in _UU_LINE.finditer(body, begin.end()):
        size = match[0][0] - ord(" ")
        decoded += binascii.a2b_uu(match[0][: 1 + (size * 4 + 2) // 3])
    return bytes(decoded)
