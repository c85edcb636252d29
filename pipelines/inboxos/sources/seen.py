"""Which files of a listing have been read, remembered in a few kilobytes however many there are.

Files are read in order of arrival, so those after the last one read are new. That alone would miss a file that
turns up looking old, as in a folder that was moved in. So each file read is also XORed into three cells of a table:
one chosen by its folder and two by its own fingerprint. The next run builds the same table from its listing. A cell
that is equal in both holds exactly the same files, so a file with any such cell has been read. Every other file is
read now. A few may be read twice when very many were deleted or renamed; none is missed.

A run that stops early may leave read files on both sides of where it stopped, so there is a table for each side.
"""

import base64
import struct
import zlib
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from typing import NamedTuple

from inboxos.sources.base import Cursor
from inboxos.sources.files import Entry

_ROW = 256
_CELLS = struct.Struct(f"<{3 * _ROW}Q")


class Listed(NamedTuple):
    changed: int
    fingerprint: int
    entry: Entry


class _Table:
    def __init__(self, files: Iterable[Listed] = ()) -> None:
        self.cells = [0] * (3 * _ROW)
        for file in files:
            self.toggle(file)

    def toggle(self, file: Listed) -> None:
        for cell in _cells_of(file):
            self.cells[cell] ^= file.fingerprint

    def packed(self) -> str:
        return base64.b64encode(zlib.compress(_CELLS.pack(*self.cells), 1)).decode()


class Seen:
    def __init__(self, entries: Iterable[Entry], cursor: Cursor) -> None:
        self._files = sorted((Listed(e.changed, _fingerprint(e), e) for e in entries), key=_order)
        self._read: set[int] = set()
        self._reached = self._newest = lower = (-1 << 63, 0)
        for bound, packed in cursor.get("seen", ()):
            upper = (bound[0], int(bound[1], 16))
            self._read.update(_confirmed([file for file in self._files if lower < _order(file) <= upper], packed))
            lower = max(lower, upper)
        read = [file for file in self._files if file.fingerprint in self._read]
        self._newest = _order(read[-1]) if read else self._newest
        self._behind, self._ahead = _Table(), _Table(read)
        self.unread = [file for file in self._files if file.fingerprint not in self._read]

    def walk(self) -> Iterator[Listed]:
        """The unread files. Call `add` for each that is read to its end, before taking the next."""
        for file in self._files:
            if file.fingerprint in self._read:
                self._ahead.toggle(file)
                self.add(file)
            else:
                yield file

    def add(self, file: Listed) -> None:
        self._behind.toggle(file)
        self._reached = _order(file)

    def cursor(self) -> Cursor:
        sides = [(self._reached, self._behind), (self._newest, self._ahead)]
        # Fingerprints go as text, since not every reader of JSON keeps 64 bits.
        return {"seen": [[[at[0], f"{at[1]:x}"], table.packed()] for at, table in sides if any(table.cells)]}


def _confirmed(files: list[Listed], packed: str) -> Iterator[int]:
    stored = _CELLS.unpack(zlib.decompress(base64.b64decode(packed)))
    changed = {cell for cell, value in enumerate(_Table(files).cells) if value != stored[cell]}
    return (file.fingerprint for file in files if not changed or not changed.issuperset(_cells_of(file)))


def _order(file: Listed) -> tuple[int, int]:
    return file.changed, file.fingerprint


def _fingerprint(entry: Entry) -> int:
    text = f"{entry.path}\0{entry.size}\0{entry.changed}\0{entry.version}"
    return int.from_bytes(blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).digest())


def _cells_of(file: Listed) -> tuple[int, int, int]:
    folder = zlib.crc32(file.entry.path.rpartition("/")[0].encode("utf-8", "surrogatepass"))
    return folder % _ROW, _ROW + file.fingerprint % _ROW, 2 * _ROW + file.fingerprint // _ROW % _ROW
