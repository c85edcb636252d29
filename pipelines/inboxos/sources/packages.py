"""The members of a tar or zip, in order. Nothing is extracted by name, so a member's path is only ever text."""

import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from io import BufferedIOBase
from typing import IO, cast

from inboxos.sources.apple import with_attachments_put_back
from inboxos.sources.files import CHUNK, PIECE, Entry, Stream, UnreadableError
from inboxos.sources.layout import without_sidecars

ReadSome = Callable[[int], bytes]
Members = Generator[tuple[str, ReadSome], None, None]  # Each can be read until the next is taken.

_LOCAL_HEADER = struct.Struct("<4s2xHH8xL4xHH")
_MEMBER_MARK, _DESCRIPTOR_ROOM = b"PK\x03\x04", 24
_ENCRYPTED, _SIZE_FOLLOWS, _UTF8_NAME = 0x1, 0x8, 0x800


def tar_members(stream: Stream) -> Members:
    with tarfile.TarFile(fileobj=cast(IO[bytes], stream), tarinfo=_BoundedInfo, encoding="utf-8") as tar:
        while member := tar.next():
            tar.members.clear()  # type: ignore[attr-defined]  # It would keep every header.
            if member.isreg() and not member.issparse():
                yield member.name.removeprefix("./"), _bounded(stream.read, member.size)
        # tarfile takes a missing or broken header for the end. Reading on also checks the compression's checksum.
        if stream.tell() != tar.offset + tarfile.BLOCKSIZE:
            raise EOFError
        while padding := stream.read(CHUNK):
            if padding.strip(b"\0"):
                raise tarfile.ReadError


class _BoundedInfo(tarfile.TarInfo):
    @classmethod
    def fromtarfile(cls, tar: tarfile.TarFile) -> "_BoundedInfo":
        """tarfile reads a long name or extended header whole, whatever size it claims."""
        stream = cast(Stream, tar.fileobj)
        tar.fileobj = cast(IO[bytes], _Headers(stream))
        try:
            return super().fromtarfile(tar)
        finally:
            tar.fileobj = cast(IO[bytes], stream)


class _Headers:
    def __init__(self, stream: Stream) -> None:
        self.read, self.tell = _bounded(stream.read, CHUNK), stream.tell


@contextmanager
def zip_listing(entry: Entry) -> Iterator[list[Entry]]:
    """The members of a zip whose index is whole, each of which can be opened without reading the others."""
    with entry.open() as file, _opened(file) as archive:
        yield _entries(archive)


def zip_members(file: BufferedIOBase) -> Members:
    try:
        archive = _opened(file)
    except zipfile.BadZipFile:
        yield from _salvaged(file)
        raise
    with archive:
        for entry in _entries(archive):
            with ExitStack() as stack:
                yield entry.path, _opened_on_first_read(entry, stack)


def _opened(file: BufferedIOBase) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(cast(IO[bytes], file))
    except (ValueError, NotImplementedError, struct.error) as error:
        raise zipfile.BadZipFile from error


def _entries(archive: zipfile.ZipFile) -> list[Entry]:
    members = archive.infolist()

    def open_member(entry: Entry) -> BufferedIOBase:
        if members[entry.changed].flag_bits & _ENCRYPTED:
            raise UnreadableError("it has a password; unpack the zip first")
        try:
            return cast(BufferedIOBase, archive.open(members[entry.changed]))
        except NotImplementedError:
            raise UnreadableError("it is packed by a method that is not supported; unpack the zip first") from None
        except ValueError as error:
            raise zipfile.BadZipFile from error

    entries = [
        Entry(_name(member.filename, member.flag_bits), member.file_size, number, str(member.CRC), open_member)
        for number, member in enumerate(members)
    ]
    return with_attachments_put_back(without_sidecars([entry for entry in entries if not entry.path.endswith("/")]))


def _name(name: str, flags: int) -> str:
    """Some Windows programs write backslashes, and macOS writes UTF-8 without saying so."""
    if not flags & _UTF8_NAME:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _opened_on_first_read(entry: Entry, stack: ExitStack) -> ReadSome:
    """So that a member which will not open fails alone."""
    opened = cache(lambda: stack.enter_context(entry.open()))
    return lambda size: opened().read1(size)


def _salvaged(file: BufferedIOBase) -> Members:
    """The members of a zip that has lost its index, which is at the end, found by the header before each."""
    file.seek(0)
    while len(header := file.read(_LOCAL_HEADER.size)) == _LOCAL_HEADER.size:
        mark, flags, method, size, name_size, extra_size = _LOCAL_HEADER.unpack(header)
        name = _name(file.read(name_size).decode("utf-8" if flags & _UTF8_NAME else "cp437", "replace"), flags)
        file.read(extra_size)
        is_stored = method == zipfile.ZIP_STORED and (size or name.endswith("/") or not flags & _SIZE_FOLLOWS)
        if mark != _MEMBER_MARK or flags & _ENCRYPTED or not (is_stored or method == zipfile.ZIP_DEFLATED):
            return
        read = _bounded(file.read, size) if is_stored else _inflated(file)
        if not name.endswith("/"):
            yield name, read
        while read(CHUNK):
            pass
        end = file.tell()
        file.seek(end + max(file.read(_DESCRIPTOR_ROOM + len(_MEMBER_MARK)).find(_MEMBER_MARK), 0))


def _inflated(file: BufferedIOBase) -> ReadSome:
    inflater = zlib.decompressobj(-zlib.MAX_WBITS)

    def read(size: int) -> bytes:
        while not inflater.eof:
            packed = inflater.unconsumed_tail or file.read(PIECE)
            data = inflater.decompress(packed, size)
            if inflater.eof:
                file.seek(-len(inflater.unused_data), 1)
            if data:
                return data
            if not packed:
                raise EOFError
        return b""

    return read


def _bounded(read_some: ReadSome, left: int) -> ReadSome:
    def read(size: int) -> bytes:
        nonlocal left
        data = read_some(min(size, left)) if left else b""
        if left and size and not data:
            raise EOFError
        left -= len(data)
        return data

    return read
