"""Files that appear whole or not at all, for their owner alone."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from inboxos.errors import UsageError
from inboxos.store.folder import make_private


@contextmanager
def private_file(path: Path) -> Iterator[BinaryIO]:
    """What was at the path stays until the block has ended well."""
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Give the name of a file.")
    if path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    try:
        handle, scratch = tempfile.mkstemp(prefix=".inboxos-", dir=path.parent)
    except OSError as error:
        raise UsageError(f"Nothing can be written in {path.parent}: {error.strerror}. Choose another folder.") from None
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(handle)
        Path(scratch).replace(path)
    finally:
        Path(scratch).unlink(missing_ok=True)


@contextmanager
def private_folder(path: Path) -> Iterator[Path]:
    """A place to write. Its files move into the folder once the block has ended well."""
    if path.exists() and (not path.is_dir() or any(not each.name.startswith(".") for each in path.iterdir())):
        raise UsageError(f"{path} is not an empty folder, and old files could be taken for new. Give a new name.")
    with tempfile.TemporaryDirectory(prefix=".inboxos-", dir=make_private(path)) as scratch:
        yield Path(scratch)
        for file in sorted(Path(scratch).iterdir(), key=lambda each: each.stat().st_mtime_ns):  # The sheet goes last.
            file.rename(path / file.name)
