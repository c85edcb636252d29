"""Many files read as one source: a folder, an S3 prefix, a zip's members, or just one file.

The cursor says which files are finished (see `seen`) and, for a file that holds many mails, how many of its items
have been read. A file with any failure is not finished, so every run tries it again.
"""

import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import asdict, dataclass
from io import FileIO
from itertools import islice

from inboxos.sources.base import Batch, Cursor, PassedOver, RawMail
from inboxos.sources.batching import Items, Mark, batched
from inboxos.sources.contents import Reading, items_of, unpacked_size
from inboxos.sources.files import DAMAGE, Entry, MovedError, Stream, reason_for
from inboxos.sources.layout import Location
from inboxos.sources.options import ImportOptions
from inboxos.sources.seen import Seen

ReadAhead = Callable[[Sequence[Entry]], None]  # Is told which files come next.

_READ_AHEAD = 16
_MOST_FAILURES_RETOLD = 1000
_MOST_PARTLY_READ = 50  # Any more are read again from their start.


@dataclass
class _Part:
    """How far one file has been read."""

    items: int = 0
    trail: int = 0  # A checksum of where those items were.
    position: int = 0  # In bytes, for progress.

    def add(self, item: RawMail | PassedOver) -> None:
        self.items += 1
        self.trail = zlib.crc32(f"{item.place}\0{_is_failure(item)}".encode(), self.trail)


@dataclass(frozen=True)
class FileSet:
    name: str
    listing: Callable[[], AbstractContextManager[Sequence[Entry]]]  # Entries can be opened while it is held.
    locate: Callable[[str], Location]
    options: ImportOptions
    read_ahead: ReadAhead | None = None
    live: bool = False

    def batches(self, after: Cursor | None, size: int) -> Iterator[Batch]:
        with self.listing() as entries:
            run = _Run(self, entries, after or {})
            yield from batched(run.items(), run.mark, after, size)

    def remaining_bytes(self, after: Cursor | None) -> int:
        with self.listing() as entries:
            return _Run(self, entries, after or {}).remaining_bytes()

    def first_item(self, entry: Entry) -> RawMail | PassedOver | None:
        with closing(_Run(self, [entry], {}).items()) as items:
            return next(items, None)


class _Run:
    def __init__(self, source: FileSet, entries: Sequence[Entry], cursor: Cursor) -> None:
        self._source = source
        self._seen = Seen(entries, cursor)
        unread = {file.fingerprint for file in self._seen.unread}
        self._parts = {
            int(name, 16): _Part(**part) for name, part in cursor.get("parts", {}).items() if int(name, 16) in unread
        }
        self._total = sum(entry.size for entry in entries)
        self._done = self._total - sum(file.entry.size for file in self._seen.unread)
        self._current = _Part()

    def items(self) -> Items:
        for number, file in enumerate(self._seen.walk()):
            if self._source.read_ahead:
                self._source.read_ahead([soon.entry for soon in self._seen.unread[number : number + _READ_AHEAD]])
            part = self._current = self._parts.setdefault(file.fingerprint, _Part())
            failed = False
            with closing(self._resumed(file.entry, part)) as items:
                for item in items:
                    failed = failed or _is_failure(item)
                    yield item
            self._done, self._current = self._done + file.entry.size, _Part()
            if not failed:
                self._seen.add(file)
            if not failed or part.items == 1 or len(self._parts) > _MOST_PARTLY_READ:
                del self._parts[file.fingerprint]

    def mark(self) -> Mark:
        parts = {f"{fingerprint:x}": asdict(part) for fingerprint, part in self._parts.items()}
        return {**self._seen.cursor(), "parts": parts}, self._done + self._current.position, self._total

    def remaining_bytes(self) -> int:
        remaining = 0
        for _, fingerprint, entry in self._seen.unread:
            done = self._parts[fingerprint].position if fingerprint in self._parts else 0
            remaining += unpacked_size(entry) * (entry.size - done) // max(entry.size, 1)
        return remaining

    def _resumed(self, entry: Entry, part: _Part) -> Items:
        """The file's items, less those already read. Failures among those are told again at the end."""
        with closing(self._read(entry, part)) as items:
            skipped = _Part()
            failures: deque[RawMail | PassedOver] = deque(maxlen=_MOST_FAILURES_RETOLD)
            for item in islice(items, part.items):
                skipped.add(item)
                if _is_failure(item):
                    failures.append(item)
            if (skipped.items, skipped.trail) == (part.items, part.trail):
                for item in items:
                    part.add(item)
                    yield item
                yield from failures
                return
        # The same bytes now give other items, as when readpst has been installed since.
        part.items = part.trail = 0
        yield from self._resumed(entry, part)

    def _read(self, entry: Entry, part: _Part) -> Items:
        location = self._source.locate(entry.path)
        try:
            with entry.open() as file:
                stream = Stream(file.read1)
                raw = getattr(file, "raw", None)
                path = str(raw.name) if isinstance(raw, FileIO) else None
                reading = Reading(self._source.options, entry.size, stream, path)
                with closing(items_of(stream, location, reading)) as items:
                    for item in items:
                        part.position = min(stream.tell(), entry.size)
                        yield item
        except MovedError as moved:
            yield PassedOver(location.place, str(moved))
        except DAMAGE as failure:
            yield PassedOver(location.place, reason_for(failure), failed=True)


def _is_failure(item: RawMail | PassedOver) -> bool:
    return isinstance(item, PassedOver) and item.failed
