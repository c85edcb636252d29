"""Lists the members of each kind of container. Nothing is written to disk, so a member's path is only a name."""

import bz2
import gzip
import lzma
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from typing import IO, Any

from inboxos.attachments import kinds
from inboxos.mail.signed import is_encrypted, signed_content

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    kinds.GZIP: gzip.open,
    kinds.BZIP2: bz2.open,
    kinds.XZ: lzma.open,
}
ARCHIVES = (kinds.ZIP, kinds.TAR, kinds.PKCS7, *_DECOMPRESSORS)

_SIDECAR = re.compile(r"(?:^|/)(?:__MACOSX/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)")
_ENCRYPTED = 0x1


class UnreadableError(Exception):
    """Says why, in words fit for a file's note."""


@dataclass(frozen=True)
class Member:
    path: str
    size: int  # As the archive claims it; 0 if it does not say.
    open: Callable[[], IO[bytes] | None]


def members(name: str, media_type: str, data: bytes) -> Iterator[Member]:
    """The files in an archive. A damaged one raises whatever its library does."""
    inner_name = re.sub(r"(?i)\.(?:gz|bz2|xz|p7m)$", "", re.sub(r"(?i)\.tgz$", ".tar", name))
    found: Iterator[Member]
    if media_type == kinds.ZIP:
        archive = kinds.open_zip(data)
        entries = (entry for entry in archive.infolist() if not entry.filename.endswith("/"))
        found = (Member(entry.filename, entry.file_size, partial(open_entry, archive, entry)) for entry in entries)
    elif media_type == kinds.TAR:
        found = _tar_members(data)
    elif media_type == kinds.PKCS7:
        if is_encrypted(data):
            raise UnreadableError("encrypted")
        found = iter([Member(inner_name, 0, lambda: BytesIO(signed_content(data)))])
    else:
        found = iter([Member(inner_name, 0, lambda: _DECOMPRESSORS[media_type](BytesIO(data)))])
    return (member for member in found if not _SIDECAR.search(member.path))


def open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        raise UnreadableError("encrypted")
    # For any other method, zipfile unpacks a whole block however few bytes are asked for.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableError("packed by an unsupported method")
    return archive.open(entry)


def _tar_members(data: bytes) -> Iterator[Member]:
    with tarfile.open(fileobj=BytesIO(data), mode="r:", encoding="utf-8", errors="replace") as archive:
        for count, entry in enumerate(archive):
            if count >= kinds.MAX_ENTRIES:
                raise UnreadableError("too many entries")
            if entry.isfile():
                yield Member(entry.name, entry.size, partial(archive.extractfile, entry))
