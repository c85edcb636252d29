"""A file on disk, in a bucket or in a package, and how its bytes are read."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from io import BufferedIOBase

from inboxos.sources.base import PassedOver

LARGEST_MAIL = 150 << 20  # The most that any large provider delivers.
HEAD = 8192
CHUNK = 1 << 20
PIECE = 1 << 16  # Asking for more at once makes the allocator map fresh pages, however little comes back.


class UnreadableError(Exception):
    """A file cannot be read to its end. The message is the reason, fit to show."""


class MovedError(UnreadableError):
    """A Maildir's mail was renamed after it was listed, as happens whenever someone reads it."""

    def __init__(self) -> None:
        super().__init__("it was moved during the import; the next import finds it under its new name")


DAMAGE = (UnreadableError, OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)


@dataclass(frozen=True, slots=True)
class Entry:
    """A file as a listing showed it."""

    path: str  # Relative to what was listed, with "/" between levels.
    size: int
    changed: int  # Files that arrive later tend to have a greater one. Only speed depends on that.
    version: str  # Differs when the content does.
    opener: Callable[["Entry"], BufferedIOBase]

    def open(self) -> BufferedIOBase:
        return self.opener(self)


class Stream:
    """Bytes that are read once, in order, with the first few on show as `head`.

    When the bytes beneath fail, what came before the failure is handed over first, and the next read raises.
    """

    def __init__(self, read_some: Callable[[int], bytes]) -> None:
        self._read_some = read_some
        self._failure: Exception | None = None
        self._position, self._ended = 0, False
        self.head = self._gather(HEAD)

    def read(self, size: int) -> bytes:
        data = self.head[self._position : self._position + size] or self._gather(size)
        if self._position + len(data) == len(self.head) and len(data) < size and not self._failure:
            data += self._gather(size - len(data), quietly=True)
        self._position += len(data)
        return data

    def whole(self, limit: int) -> bytes | None:
        """All the rest, or None if that is more than `limit` bytes."""
        pieces = []
        while piece := self.read(CHUNK):
            pieces.append(piece)
            if self._position > limit:
                return None
        return b"".join(pieces)

    def check(self) -> None:
        """Raise the failure that has been met, if any."""
        if self._failure:
            raise self._failure

    def tell(self) -> int:
        return self._position

    def seek(self, position: int) -> None:
        """Move forward."""
        while self._position < position and self.read(min(CHUNK, position - self._position)):
            pass

    def _gather(self, size: int, *, quietly: bool = False) -> bytes:
        self.check()
        pieces = []
        try:
            while size and not self._ended:
                pieces.append(piece := self._read_some(min(size, PIECE)))
                self._ended = not piece
                size -= len(piece)
        except DAMAGE as failure:
            self._failure = failure
            if not pieces and not quietly:
                raise
        return b"".join(pieces)


def printable(name: str) -> str:
    """A file's name as text that can be stored and shown, whatever bytes it is made of."""
    if name.isprintable():
        return name
    text = name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
    return "".join(letter if letter.isprintable() else " " for letter in text)


def reason_for(failure: Exception) -> str:
    if isinstance(failure, UnreadableError):
        return str(failure)
    if isinstance(failure, OSError) and failure.strerror:
        return f"it cannot be read ({failure.strerror})"
    return "it is damaged or cut short; download or export it again"


def too_large(place: str) -> PassedOver:
    return PassedOver(place, f"the mail is larger than the limit of {LARGEST_MAIL >> 20} MiB", failed=True)
