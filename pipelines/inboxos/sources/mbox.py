"""An mbox file or object, resumed by byte offset.

The cursor holds where the last mail read starts and ends, with a checksum of the file up to each point. If the file
has changed since, the checksum tells growth from replacement or compaction. A run resumes at the start of that last
mail, which may have been cut short by a writer that has since finished it.
"""

import time
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, fields
from functools import lru_cache
from io import BufferedIOBase

from inboxos.sources import files
from inboxos.sources.base import Batch, Cursor, PassedOver
from inboxos.sources.batching import Items, Mark, batched
from inboxos.sources.files import Entry
from inboxos.sources.mbox_stream import Scanner

_FRESH_NS = 2 * 10**9
_WRITER_PAUSE = 0.2


@dataclass
class _Position:
    version: str = ""
    start: int = 0
    start_checksum: int = 0
    offset: int = 0
    checksum: int = 0
    too_large: list[int] = field(default_factory=list)  # Reported on every run, as they are never archived.


@dataclass(frozen=True)
class MboxSource:
    name: str
    entry: Entry
    labels: tuple[str, ...] = ()
    start_offset: int | None = None
    live: bool = False

    def batches(self, after: Cursor | None, size: int) -> Iterator[Batch]:
        position = _Position() if self.start_offset is not None else self._position(after)

        def mark() -> Mark:
            # Mail before a chosen offset was not read, so the stored cursor stays where it is.
            cursor = asdict(position) if self.start_offset is None else after or {}
            return cursor, position.offset, max(self.entry.size, position.offset)

        return batched(self._items(position), mark, after, size)

    def remaining_bytes(self, after: Cursor | None) -> int:
        done = self._position(after).offset if self.start_offset is None else self.start_offset
        return max(self.entry.size - done, 0)

    def _position(self, after: Cursor | None) -> _Position:
        if not after or after.keys() != {known.name for known in fields(_Position)}:
            return _Position()
        position = _Position(**after)
        position.too_large = list(position.too_large)
        if position.version != self._version and _checksum(self.entry, position.start) != position.start_checksum:
            return _Position()
        return position

    @property
    def _version(self) -> str:
        return f"{self.entry.changed} {self.entry.version}"

    def _items(self, position: _Position) -> Items:
        yield from (files.too_large(self._place(start)) for start in position.too_large)
        if (position.version, position.offset) == (self._version, self.entry.size):
            return
        try:
            with self.entry.open() as file:
                yield from self._scan(file, position)
        except files.DAMAGE as failure:
            yield PassedOver(self._place(position.offset), files.reason_for(failure), failed=True)

    def _scan(self, file: BufferedIOBase, position: _Position) -> Items:
        # One byte early, to see whether the chosen offset starts a line.
        offset = file.seek(self.start_offset - 1 if self.start_offset else position.start)
        checksum = position.start_checksum
        for span in Scanner(file.read, offset, checksum).spans(midway=bool(self.start_offset)):
            is_new = (span.end, span.checksum) != (position.offset, position.checksum)
            if is_new and span.unfinished and self._is_being_written(file, span.end):
                yield PassedOver(self._place(span.start), "it is still being written; the next import reads it")
                return
            position.version, position.start, position.start_checksum = self._version, span.start, checksum
            position.offset, position.checksum = span.end, (checksum := span.checksum)
            if span.data is None and span.start not in position.too_large:
                position.too_large.append(span.start)
            if is_new and span.data != b"":
                yield span.item(self._place(span.start), self.labels, again=self.start_offset is not None)

    def _place(self, offset: int) -> str:
        return f"{files.printable(self.entry.path)}, byte {offset}"

    def _is_being_written(self, file: BufferedIOBase, end: int) -> bool:
        if end == self.entry.size and abs(time.time_ns() - self.entry.changed) < _FRESH_NS:
            time.sleep(_WRITER_PAUSE)
        return end != self.entry.size or bool(file.read(1))


@lru_cache(maxsize=256)  # The check for disk space asks first.
def _checksum(entry: Entry, size: int) -> int | None:
    checksum = 0
    try:
        with entry.open() as file:
            while size and (chunk := file.read(min(size, files.CHUNK))):
                checksum = zlib.crc32(chunk, checksum)
                size -= len(chunk)
    except files.DAMAGE:
        return None  # Reading the mails will meet the same failure, and report it.
    return None if size else checksum
