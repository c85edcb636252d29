"""What an import is given besides its target."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    scratch: Path  # A private folder for what must be unpacked to disk. It is left empty.
    readpst: str = "readpst"
    start_offset: int | None = None  # Read one mbox from the first separator at or after this byte.
    s3: "Callable[[], S3Client] | None" = None
    exclude: tuple[str, ...] = ()  # Local folders that a scan leaves out.
