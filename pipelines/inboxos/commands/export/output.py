"""Files that appear whole or not at all, for their owner alone."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from inboxos.errors import UsageError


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
