"""Temporary folders that do not outlive their run, even one that is killed."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

_PREFIX = "import-"


@contextmanager
def scratch_folder(root: Path) -> Iterator[Path]:
    """A private folder. A lock beside it tells other runs that it is in use."""
    from filelock import FileLock

    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = root / f"{_PREFIX}{uuid4().hex}"
    try:
        with FileLock(folder.with_suffix(".lock"), mode=0o600):
            folder.mkdir(mode=0o700)
            yield folder
    finally:
        _remove(folder)


def clean_scratch(root: Path) -> None:
    """Remove what killed runs left."""
    for folder in {path.with_suffix("") for path in root.glob(f"{_PREFIX}*")}:
        from filelock import FileLock, Timeout

        with suppress(Timeout), FileLock(folder.with_suffix(".lock"), timeout=0, mode=0o600):
            _remove(folder)


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.with_suffix(".lock").unlink()
