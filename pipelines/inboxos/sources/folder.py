"""Lists files on disk."""

import io
import os
import stat
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from inboxos.sources.base import PassedOver
from inboxos.sources.files import Entry, MovedError, printable, reason_for
from inboxos.sources.layout import is_in_maildir

NOT_A_FILE = "it is a pipe, socket or device, not a file"


@dataclass
class Listing:
    entries: list[Entry] = field(default_factory=list)
    repositories: list[Path] = field(default_factory=list)  # Bare git repositories, as in a public-inbox archive.
    passed_over: list[PassedOver] = field(default_factory=list)


class Folder:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._opener = self._open  # One object, not one for each entry.

    def entry(self, path: str, status: os.stat_result) -> Entry:
        # Unlike mtime, ctime is set when a file is copied or moved here.
        return Entry(path, status.st_size, status.st_ctime_ns, str(status.st_mtime_ns), self._opener)

    def listing(self, exclude: tuple[str, ...]) -> Listing:
        """Links are followed, and each folder is entered once."""
        listing = Listing()
        excluded = [Path(path).resolve() for path in exclude]
        excluded = [path for path in excluded if path not in self._root.parents]
        visited: set[Path] = set()
        waiting = deque([""])
        while waiting:
            prefix = waiting.popleft()
            real = (self._root / prefix).resolve()
            # A link to a folder above would pull in everything around the one that was named.
            if real in visited or real in self._root.parents or any(map(real.is_relative_to, excluded)):
                continue
            visited.add(real)
            try:
                self._scan(real, prefix, listing, waiting)
            except OSError as failure:
                listing.passed_over.append(PassedOver(printable(prefix or "."), reason_for(failure), failed=True))
        return listing

    def _scan(self, folder: Path, prefix: str, listing: Listing, waiting: deque[str]) -> None:
        if is_bare_repository(folder):
            listing.repositories.append(folder)
            return
        with os.scandir(folder) as children:
            for child in children:
                path = prefix + child.name
                try:
                    status = child.stat()
                except OSError as failure:
                    if child.is_symlink():
                        listing.passed_over.append(PassedOver(printable(path), "it is a link that leads nowhere"))
                    elif not isinstance(failure, FileNotFoundError):
                        listing.passed_over.append(PassedOver(printable(path), reason_for(failure), failed=True))
                    continue
                if stat.S_ISREG(status.st_mode):
                    listing.entries.append(self.entry(path, status))
                elif not stat.S_ISDIR(status.st_mode):
                    listing.passed_over.append(PassedOver(printable(path), NOT_A_FILE))
                elif child.is_symlink():
                    waiting.append(path + "/")  # Last, so that a folder goes by its own name.
                elif child.name != ".git":
                    waiting.appendleft(path + "/")

    def _open(self, entry: Entry) -> io.BufferedIOBase:
        try:
            return io.BufferedReader(io.FileIO(f"{self._root}/{entry.path}"))
        except FileNotFoundError:
            if not is_in_maildir(entry.path):
                raise
            raise MovedError from None


def is_bare_repository(folder: Path) -> bool:
    return (folder / "HEAD").is_file() and (folder / "objects").is_dir() and (folder / "refs").is_dir()
