"""Turns any one file into mail, by what it holds. Packages open recursively."""

import bz2
import gzip
import io
import lzma
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inboxos.sources import files, single
from inboxos.sources.base import PassedOver
from inboxos.sources.batching import Items
from inboxos.sources.files import DAMAGE, Entry, Stream, UnreadableError
from inboxos.sources.layout import Location, is_sidecar
from inboxos.sources.mbox_stream import Scanner
from inboxos.sources.options import ImportOptions
from inboxos.sources.packages import Members, tar_members, zip_members
from inboxos.sources.pst import pst_items
from inboxos.sources.scratch import scratch_folder
from inboxos.sources.sniffing import Kind, kind_of

DEEPEST = 6  # Layers of packing. A .tar.gz is two.
MOST_GROWTH = 500  # Times a file's size that it may unpack to, beyond FREE_GROWTH. Mail packs to about a tenth at best.
FREE_GROWTH = 1 << 30

_UNPACKERS: dict[Kind, Callable[[Any], io.BufferedIOBase]] = {
    Kind.GZIP: lambda stream: gzip.GzipFile(fileobj=stream, mode="rb"),
    Kind.BZIP2: bz2.BZ2File,
    Kind.XZ: lzma.LZMAFile,
}
_COMPRESSED_SUFFIXES = (".gz", ".tgz", ".bz2", ".xz")
_SAMPLE = 4 << 20
_MEMBER_WEIGHT = 4096  # A million empty members cost as much as a few gigabytes.


@dataclass
class Reading:
    """What all the layers of one outermost file share."""

    options: ImportOptions
    size: int
    outermost: Stream
    path: str | None  # If it is on disk.
    unpacked: int = 0

    @property
    def is_bomb(self) -> bool:
        return self.unpacked > FREE_GROWTH + MOST_GROWTH * self.size

    def stream(self, read_some: Callable[[int], bytes]) -> Stream:
        def counted(size: int) -> bytes:
            self.unpacked += len(data := read_some(size))
            if self.is_bomb:
                raise UnreadableError(f"it unpacks to more than {MOST_GROWTH} times its size")
            return data

        return Stream(counted)

    @contextmanager
    def on_disk(self, stream: Stream) -> Iterator[Path]:
        if stream is self.outermost and self.path:
            yield Path(self.path)
            return
        with scratch_folder(self.options.scratch) as folder:
            with (folder / "copy").open("wb") as copy:
                copy.writelines(iter(lambda: stream.read(files.CHUNK), b""))
            yield folder / "copy"


def items_of(stream: Stream, location: Location, reading: Reading, depth: int = 0) -> Items:
    """The mails in a file, and what in it gave none. Damage to the file itself is raised, as one of DAMAGE."""
    kind = kind_of(stream.head, location.name)
    if depth > DEEPEST:
        yield PassedOver(location.place, f"it is packed more than {DEEPEST} layers deep; unpack it first")
    elif kind in _UNPACKERS:
        with _UNPACKERS[kind](stream) as unpacked:
            inner = reading.stream(unpacked.read1)
            is_package = kind_of(inner.head) is Kind.TAR
            yield from items_of(inner, location if is_package else location.unpacked(), reading, depth + 1)
    elif kind is Kind.TAR:
        yield from _member_items(tar_members(stream), location, reading, depth + 1)
    elif kind is Kind.ZIP:
        with reading.on_disk(stream) as path, path.open("rb") as file:
            yield from _member_items(zip_members(file), location, reading, depth + 1)
    elif kind is Kind.PST:
        with reading.on_disk(stream) as path:
            yield from pst_items(path, location.place, reading.options)
    elif kind is Kind.MBOX and not single.is_named_as_mail(location):
        yield from _mbox_items(stream.read, location)
    elif kind is Kind.MBOX:
        yield from _mail_or_mbox(stream, location)
    else:
        yield single.item_of(kind, stream, location)


def unpacked_size(entry: Entry) -> int:
    """The size of a file once unpacked, estimated from how well its start is packed."""
    if entry.path.lower().endswith(_COMPRESSED_SUFFIXES) or entry.size > 8 * _SAMPLE:
        with suppress(*DAMAGE), entry.open() as file:
            packed = Stream(file.read1)
            if unpacker := _UNPACKERS.get(kind_of(packed.head)):
                sample = Stream(unpacker(packed).read1).read(_SAMPLE)
                return entry.size * len(sample) // packed.tell()
    return entry.size


def _member_items(members: Members, package: Location, reading: Reading, depth: int) -> Items:
    with closing(members):
        for path, read_some in members:
            if is_sidecar(path):
                continue
            location = package.member(path)
            reading.unpacked += _MEMBER_WEIGHT
            try:
                yield from items_of(reading.stream(read_some), location, reading, depth)
            except DAMAGE as failure:
                yield PassedOver(location.place, files.reason_for(failure), failed=True)
                if reading.is_bomb:
                    return


def _mbox_items(read: Callable[[int], bytes], location: Location) -> Items:
    labels, place = location.mbox_labels(), location.place
    for span in Scanner(read).spans():
        if span.data != b"":
            yield span.item(f"{place}, byte {span.start}", labels)


def _mail_or_mbox(stream: Stream, location: Location) -> Items:
    """Some programs save one mail with its separator, and some people name an mbox .eml."""
    start = stream.read(files.LARGEST_MAIL)
    read = io.BytesIO(start).read
    if next(Scanner(io.BytesIO(start).read).spans()).end == len(start) < files.LARGEST_MAIL:
        stream.check()
        yield single.item_of(Kind.MBOX, Stream(read), location)
    else:
        yield from _mbox_items(lambda size: read(size) or stream.read(size), location)
