"""Splits an mbox into mails in one pass, holding one mail and one chunk in memory."""

import re
import zlib
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple

from inboxos.sources import files
from inboxos.sources.base import PassedOver, RawMail
from inboxos.sources.sniffing import BLANK_LINE, BOM, is_separator, lead_of

_LOOK_AHEAD = 1 << 15  # A separator and the header after it.
_LOOK_BACK = 600
_NEWLINE, _QUOTE = b"\n>"
# A mail that was delivered twice has its first separator quoted under the second.
_OPENING = re.compile(rb"(From (?![ \t]*:).*)(?:\n|\Z)(?:>From .*\n)?")
_QUOTED = re.compile(rb"\n>(>*From )")
_LENGTH_FIELD = b"\nContent-Length:"
_LENGTH = re.compile(_LENGTH_FIELD + rb"[ \t]*(\d{1,12})\s")
_GAP = re.compile(rb"(?:\r?\n){0,2}")
_ATTACHED_MAIL = re.compile(rb"\n--.+\n(?:[^\r\n].*\n)*?(?i:content-type: *message/rfc822).*\n(?:[^\r\n].*\n)*\r?\n\Z")
_MONTH_NAMES = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTHS = {name: f"{number:02}" for number, name in enumerate(_MONTH_NAMES, 1)}
_CTIME = re.compile(r" ([A-Z][a-z]{2}) +(\d\d?) (\d\d:\d\d(?::\d\d)?) (?:([+-]\d{4}) |[A-Z]+ )?(\d{4})( [+-]\d{4})?")
# Thunderbird keeps a deleted mail in the file, with bit 8 set, until the folder is compacted.
_EXPUNGED = re.compile(rb"(?:X-[^\n]*\n){0,3}X-Mozilla-Status: [0-9a-fA-F]{3}[89a-fA-F]")


class Span(NamedTuple):
    """One mail, and the bytes of the file that it takes up, from its separator to the next."""

    start: int
    end: int
    checksum: int  # Of the file up to `end`.
    separator: bytes
    data: bytes | None  # None if it is too large.
    unfinished: bool  # The file ends without the blank line that closes a mail.

    def item(self, place: str, labels: tuple[str, ...], *, again: bool = False) -> RawMail | PassedOver:
        if self.data is None:
            return files.too_large(place)
        return RawMail(
            data=self.data,
            place=place,
            labels=() if b"@xxx " in self.separator else labels,  # Takeout's file is no folder.
            set_aside=bool(_EXPUNGED.match(self.data)),
            received=_date_of(self.separator),
            again=again,
        )


class Scanner:
    """The mails that `read` gives. `offset` and `checksum` describe what the file holds before that.

    If `read` fails, every whole mail before the failure is yielded, and then it is raised.
    """

    def __init__(self, read: Callable[[int], bytes], offset: int = 0, checksum: int = 0) -> None:
        self._read = read
        self._buffer = bytearray()  # It starts at the current mail.
        self._offset, self._checksum = offset, checksum
        self._ended = False
        self._failure: Exception | None = None

    def spans(self, *, midway: bool = False) -> Iterator[Span]:
        """With `midway`, all before the first separator belongs to an earlier mail and is left out."""
        self._fill(_LOOK_AHEAD)
        if midway:
            self._drop(self._next_separator(1)[0])
        while self._fill(_LOOK_AHEAD):
            yield self._take()
        if self._failure:
            raise self._failure

    def _take(self) -> Span:
        buffer, start = self._buffer, self._offset
        lead = lead_of(buffer)
        opening = _OPENING.match(buffer, lead, _LOOK_AHEAD)
        begin, separator = (opening.end(), bytes(opening[1])) if opening else (lead, b"")
        end, quoted = self._next_separator(begin or 1)
        stop = end - (2 if buffer.endswith(b"\n\r\n", 0, end) else buffer.endswith(b"\n\n", 0, end))
        at = buffer.find(_LENGTH_FIELD, max(begin - 1, 0), min(end, _LOOK_AHEAD)) if self._offset == start else -1
        if at >= 0 and (counted := self._counted_end(begin, at)):
            (stop, end), quoted = counted, False  # Where lengths are counted, nothing needs quoting.
        last = end == len(buffer)
        if last and self._failure:
            raise self._failure
        data = None
        if self._offset == start and stop - begin <= files.LARGEST_MAIL:
            data = bytes(memoryview(buffer)[begin:stop])
        self._drop(end)
        if data and quoted:
            data = _QUOTED.sub(rb"\n\1", data)
        return Span(start, self._offset, self._checksum, separator, data, last and stop == end)

    def _counted_end(self, begin: int, at: int) -> tuple[int, int] | None:
        """Where the mail stops and the next starts, if the Content-Length header at `at` leads exactly there."""
        buffer = self._buffer
        blank = BLANK_LINE.search(buffer, begin, _LOOK_AHEAD)
        length = _LENGTH.match(buffer, at)
        if not blank or not length or blank.start() <= at or int(length[1]) > files.LARGEST_MAIL:
            return None
        stop = blank.end() + int(length[1])
        self._fill(stop + _LOOK_AHEAD)
        gap = _GAP.match(buffer, stop)
        if not gap or stop > len(buffer):
            return None
        end = gap.end()
        fits = end == len(buffer) or (buffer[end - 1] == _NEWLINE and is_separator(buffer, end))
        return (stop, end) if fits else None

    def _next_separator(self, position: int) -> tuple[int, bool]:
        """Where the next mail starts or the file ends, and whether a quoted "From " came first."""
        buffer, quoted = self._buffer, False
        while True:
            hit = buffer.find(b"From ", position)
            if hit < 0:
                if self._ended:
                    return len(buffer), quoted
                position = max(position, len(buffer) - 4)
            else:
                position = hit + 5
                quoted = quoted or buffer[hit - 1] == _QUOTE
                line = hit - 3 if buffer.endswith(BOM, 0, hit) else hit  # Files joined by `cat` keep their BOMs.
                if line and buffer[line - 1] == _NEWLINE:
                    self._fill(hit + _LOOK_AHEAD)
                    if is_separator(buffer, hit) and not self._opens_attached_mail(line):
                        return line, quoted
            if position > files.LARGEST_MAIL + _LOOK_AHEAD:
                self._drop(position - _LOOK_BACK)
                position = _LOOK_BACK
            if hit < 0:
                self._fill(len(buffer) + 1)

    def _opens_attached_mail(self, at: int) -> bool:
        start = max(at - _LOOK_BACK, 0)
        return self._buffer.find(b"822", start, at) >= 0 and bool(_ATTACHED_MAIL.search(self._buffer, start, at))

    def _fill(self, size: int) -> int:
        while len(self._buffer) < size and not self._ended:
            try:
                chunk = self._read(files.PIECE)
            except files.DAMAGE as failure:
                chunk, self._failure = b"", failure
            self._buffer += chunk
            self._ended = not chunk
        return len(self._buffer)

    def _drop(self, size: int) -> None:
        self._checksum = zlib.crc32(memoryview(self._buffer)[:size], self._checksum)
        self._offset += size
        del self._buffer[:size]


def _date_of(separator: bytes) -> datetime | None:
    text = separator.decode("latin-1")
    try:
        if found := _CTIME.search(text):
            month, day, time, zone, year, late_zone = found.groups("")
            return datetime.fromisoformat(f"{year}-{_MONTHS[month]}-{day:0>2}T{time}{zone or late_zone[1:] or 'Z'}")
        date = parsedate_to_datetime(text.partition(",")[2])
    except (ValueError, KeyError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)
