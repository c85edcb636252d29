"""A store in a local folder, readable by its owner only. Paths are plain strings where pathlib would cost most."""

import ctypes
import fcntl
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from inboxos.errors import ServiceError

FEW = 8  # Up to this many files are flushed one by one. For more, flushing the file system once is far cheaper.


def make_private(folder: Path) -> Path:
    """Create the folder, and any missing parent, for its owner alone."""
    if not folder.is_dir():
        make_private(folder.parent)
        folder.mkdir(0o700, exist_ok=True)
    return folder


class FolderStore:
    def __init__(self, root: Path) -> None:
        self._root = root.absolute()

    @property
    def location(self) -> str:
        return str(self._root)

    def get(self, name: str) -> bytes | None:
        with self._explained():
            try:
                with open(f"{self._root}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                    return file.read()
            except (FileNotFoundError, IsADirectoryError):
                return None

    def put(self, name: str, data: bytes) -> None:
        self._write({name: data}, replace=True)

    def create(self, name: str, data: bytes) -> bool:
        return not self.create_all({name: data})

    def create_all(self, objects: Mapping[str, bytes]) -> set[str]:
        return self._write(objects, replace=False) if objects else set()

    def delete(self, name: str) -> None:
        with self._explained():
            (self._root / name).unlink(missing_ok=True)

    def names(self, folder: str) -> Iterator[str]:
        start = len(str(self._root)) + 1
        for parent, _, files in os.walk(self._root / folder):
            yield from (f"{parent[start:]}/{file}".lstrip("/") for file in files if not file.startswith("."))

    def _write(self, objects: Mapping[str, bytes], *, replace: bool) -> set[str]:
        one_by_one = len(objects) <= FEW or sys.platform != "linux"
        existing: set[str] = set()
        changed: set[Path] = set()
        # Writers take turns, so one scratch name serves them all and a killed one leaves nothing to clean up.
        with self._explained(), self._turn() as lock:
            root = str(self._root)
            for name, data in objects.items():
                path = f"{root}/{name}"
                if not replace and os.access(path, os.F_OK):
                    existing.add(name)
                    continue
                _write_file(f"{root}/.writing", data, flush=one_by_one)
                try:
                    os.rename(f"{root}/.writing", path)  # noqa: PTH104
                except FileNotFoundError:
                    make_private(Path(path).parent)
                    changed.update(Path(name).parents)
                    os.rename(f"{root}/.writing", path)  # noqa: PTH104
            if one_by_one:
                for folder in changed | {Path(name).parent for name in objects}:
                    _flush_folder(self._root / folder)
            elif ctypes.CDLL(None, use_errno=True).syncfs(lock):
                raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return existing

    @contextmanager
    def _turn(self) -> Iterator[int]:
        lock = os.open(make_private(self._root) / ".lock", os.O_RDWR | os.O_CREAT, 0o600)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield lock
        finally:
            os.close(lock)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ServiceError(
                f"The store at {self._root} cannot be used: {error.strerror}. Mend that, or set INBOXOS_HOME; "
                "the next run goes on from here."
            ) from error


def _write_file(path: str, data: bytes, *, flush: bool) -> None:
    file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
    try:
        rest = memoryview(data)
        while rest:
            rest = rest[os.write(file, rest) :]
        if flush:
            os.fsync(file)
    finally:
        os.close(file)


def _flush_folder(folder: Path) -> None:
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
