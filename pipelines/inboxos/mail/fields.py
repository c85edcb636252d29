"""The syntax of header values, on bytes. The mail key rests on it, so it uses no parser that may change its mind."""

import binascii
import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import unquote_to_bytes

from inboxos.mail.transfer import decode_base64

MAX_VALUE = 64 * 1024  # Of one header. The rest is not read.

# Closing marks are optional throughout: a failed match would be tried again from every later opening mark.
_QUOTED = rb'"(?:[^"\\]|\\.)*"?'
_COMMENT = rb"\([^)]*\)?"
_ANGLED = rb"<[^<>]*>?"
_ENCODED_WORD = re.compile(rb"=\?([^?\s]*)\?([bBqQ])\?([^?]*)\?=")
_MAILBOX = re.compile(rb"(?:%b|%b|%b|%b|[^,;])+" % (_ENCODED_WORD.pattern, _QUOTED, _COMMENT, _ANGLED))
_TOKEN = re.compile(rb'%b|%b|(?:%b|[^\s"(<,;:])+' % (_COMMENT, _ANGLED, _QUOTED))
_NOT_ADDRESS = re.compile(rb"%b|[<>\s]" % _COMMENT)
_PARAMETER = re.compile(rb'[;\s]([\w-]+)(?:\*(\d{1,4}))?(\*)?\s*=\s*(?:"((?:[^"\\]|\\.)*)"?|([^;]*))')
_NEXT_PARAMETER = re.compile(rb"\s[\w-]+=|\s\([^()]*\)$")
_ESCAPE = re.compile(rb'\\(["\\])')


def encoded_runs(value: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The pieces of a value as (bytes, charset), with RFC 2047 words transfer-decoded. Raw pieces have no charset."""
    position = 0
    for word in _ENCODED_WORD.finditer(value):
        gap = value[position : word.start()]
        if gap.strip():
            yield gap, b""
        text = decode_base64(word[3]) if word[2] in b"bB" else binascii.a2b_qp(word[3], header=True)
        yield text, word[1].partition(b"*")[0].lower()
        position = word.end()
    yield value[position:], b""


def mailboxes(value: bytes) -> list[bytes]:
    return [match[0] for match in _MAILBOX.finditer(value)]


@lru_cache(maxsize=256)  # The same few addresses are on most mail.
def split_mailbox(value: bytes) -> tuple[bytes, bytes]:
    """The still encoded name and the lower-case address of the first mailbox. Either may be empty."""
    bare = None
    for token in _TOKEN.finditer(value):
        text = token[0]
        if text.startswith(b"<") and (not bare or b"," not in value[bare.end() : token.start()]):
            return _unquoted(value[: token.start()]), _NOT_ADDRESS.sub(b"", text).rpartition(b":")[2].lower()
        if not bare and b"@" in text and not text.startswith((b"(", b"<")):
            bare = token
        elif text.startswith(b"<"):
            break
    if not bare:
        return _unquoted(value), b""
    after = value[bare.end() :].strip()
    return after[1:].partition(b")")[0] if after.startswith(b"(") else b"", bare[0].strip(b"\"'>").lower()


def _unquoted(name: bytes) -> bytes:
    return re.sub(rb'\\(.)|"', rb"\1", name).strip() if b"\\" in name else name.replace(b'"', b"").strip()


def parameter(value: bytes, name: bytes) -> tuple[bytes, bytes]:
    """A MIME parameter as (bytes, charset), with RFC 2231 sections joined. Only those have a charset."""
    plain, charset = None, b""
    sections: dict[int, bytes] = {}
    for found, number, extended, quoted, bare in _PARAMETER.findall(value):
        if found.lower() != name:
            continue
        text = (
            _ESCAPE.sub(rb"\1", quoted)
            if b"\\" in quoted
            else quoted or _NEXT_PARAMETER.split(bare, maxsplit=1)[0].strip()
        )
        if extended:
            if not int(number or 0) and text.count(b"'") >= 2:
                charset, _, text = text.split(b"'", 2)
            text = unquote_to_bytes(text)
        if number or extended:
            sections.setdefault(int(number or 0), text)
        elif plain is None:
            plain = text
    if sections:
        return b"".join(sections[number] for number in sorted(sections)), charset
    return plain or b"", b""
