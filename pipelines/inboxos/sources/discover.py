"""Finds the sources in what `inboxos import` was given: a file, a folder, or an s3:// object or prefix."""

import os
import re
import stat
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from zipfile import BadZipFile

from inboxos.errors import UsageError
from inboxos.sources import single
from inboxos.sources.apple import with_attachments_put_back
from inboxos.sources.base import PassedOver
from inboxos.sources.batching import ImportSource
from inboxos.sources.files import CHUNK, DAMAGE, HEAD, Entry, printable, reason_for
from inboxos.sources.fileset import FileSet, ReadAhead
from inboxos.sources.folder import NOT_A_FILE, Folder, is_bare_repository
from inboxos.sources.git import GitSource
from inboxos.sources.git_objects import Repository
from inboxos.sources.layout import Location, is_in_maildir, without_sidecars
from inboxos.sources.mbox import MboxSource
from inboxos.sources.options import ImportOptions
from inboxos.sources.packages import zip_listing
from inboxos.sources.pst import readpst_program
from inboxos.sources.scratch import clean_scratch
from inboxos.sources.sniffing import Kind, kind_of

__all__ = ["Discovery", "ImportOptions", "ImportSource", "discover"]

# Looking into every file would double the cost of a large folder. Small files, and those named as one item, are
# recognised when they are read. That gives the same mail; only an mbox among them is read again whole if it grows.
_OWN_SOURCE_FROM = CHUNK
_ONE_ITEM = re.compile(r"\.(?:eml|emlx|msg|pdf|xml|jpe?g|png|tiff?)$", re.IGNORECASE)
_MAY_BE_UNSUPPORTED = frozenset({Kind.OTHER, Kind.OLE, Kind.EMPTY, Kind.GZIP, Kind.BZIP2, Kind.XZ})
_SUPPORTED = "Import an mbox, .eml, .msg, .pst, a PDF or other document, a zip or tar of those, or a folder."


@dataclass(frozen=True)
class Discovery:
    """Each source has `remaining_bytes(cursor)` besides what every source has."""

    sources: list[ImportSource] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)


def discover(target: str, options: ImportOptions) -> Discovery:
    """Raises UsageError if the target is missing or is a file that cannot be imported."""
    clean_scratch(options.scratch)
    try:
        found = _in_bucket(target, options) if target.startswith("s3://") else _on_disk(target, options)
    except DAMAGE as failure:
        raise UsageError(f"{printable(target)} cannot be imported: {reason_for(failure)}.") from failure
    if options.start_offset is None:
        return found
    if len(found.sources) != 1 or not isinstance(mbox := found.sources[0], MboxSource):
        raise UsageError(f"--start-offset is a byte of one uncompressed mbox, which {printable(target)} is not.")
    if not 0 <= options.start_offset <= mbox.entry.size:
        raise UsageError(f"--start-offset must be from 0 to {mbox.entry.size}, the size of {printable(target)}.")
    return replace(found, sources=[replace(mbox, start_offset=options.start_offset)])


def _on_disk(target: str, options: ImportOptions) -> Discovery:
    path = Path(os.path.realpath(os.path.expanduser(target)))  # noqa: PTH111  # Path's own raise on a loop or "~x".
    if not target or not path.exists():
        raise UsageError(f"{printable(target)} does not exist. Check the path.")
    status, name = path.stat(), printable(str(path))
    if stat.S_ISREG(status.st_mode):
        return _named_file(name, Folder(path.parent).entry(path.name, status), options)
    if not stat.S_ISDIR(status.st_mode):
        raise UsageError(f"{printable(target)} cannot be imported: {NOT_A_FILE}. Save it to a file first.")
    if (path / ".git").is_file() or is_bare_repository(path / ".git"):
        note = PassedOver(name, "only its commits are read; to import files in a git repository, name them")
        return Discovery([GitSource(name, Repository(path / ".git"))], [note])
    listing = Folder(path).listing(options.exclude)
    repositories = [GitSource(printable(str(folder)), Repository(folder)) for folder in sorted(listing.repositories)]
    return Discovery([*_many_files(name, listing.entries, options), *repositories], listing.passed_over)


def _in_bucket(target: str, options: ImportOptions) -> Discovery:
    from inboxos.sources.s3 import Prefix

    bucket, _, key = target.removeprefix("s3://").partition("/")
    if options.s3 is None:
        raise UsageError(f"{target} needs SEAWEEDFS_S3_ENDPOINT and the other SEAWEEDFS_S3 settings. Set them.")
    client = options.s3()
    folder, slash, name = key.rpartition("/")
    if name and (entry := Prefix(client, bucket, folder + slash).entry(name)):
        return _named_file(target, entry, options)
    prefix = Prefix(client, bucket, f"{key}/" if name else key)
    root = f"{target}/" if name or not target.endswith("/") else target
    entries = list(prefix.entries())
    if not entries:
        raise UsageError(f"{target} is no object, and has nothing to import under it. Check the key.")
    sources = _many_files(root.removesuffix("/"), entries, options, read_ahead=prefix.read_ahead)
    return Discovery(sources)


def _named_file(name: str, entry: Entry, options: ImportOptions) -> Discovery:
    location, kind = Location(entry.path), _kind(entry)
    if kind is Kind.PST:
        readpst_program(options)
    if own := _own_source(name, entry, kind, location, options):
        return Discovery([own])
    source = _file_set(name, [entry], "", options)
    if kind in _MAY_BE_UNSUPPORTED and not _is_empty_mbox(entry):
        first = source.first_item(entry)
        if isinstance(first, PassedOver) and first.place == location.unpacked().place and not first.failed:
            raise UsageError(f"{name} cannot be imported: {first.reason}. {_SUPPORTED}")
    return Discovery([source])


def _is_empty_mbox(entry: Entry) -> bool:
    return entry.size == 0 and not _ONE_ITEM.search(entry.path)


def _many_files(
    name: str, entries: Sequence[Entry], options: ImportOptions, read_ahead: ReadAhead | None = None
) -> list[ImportSource]:
    root = name.rstrip("/").rpartition("/")[2]
    own: list[ImportSource] = []
    rest = []
    for entry in with_attachments_put_back(without_sidecars(entries)):
        source = None
        if entry.size >= _OWN_SOURCE_FROM and not _ONE_ITEM.search(entry.path) and not is_in_maildir(entry.path):
            with suppress(*DAMAGE):  # It is reported when it is read with the rest.
                own_name = f"{name.rstrip('/')}/{printable(entry.path)}"
                source = _own_source(own_name, entry, _kind(entry), Location(entry.path, root), options)
        if source:
            own.append(source)
        else:
            rest.append(entry)
    own.sort(key=lambda source: source.name)
    return [replace(_file_set(name, rest, root, options), read_ahead=read_ahead), *own] if rest else own


def _own_source(name: str, entry: Entry, kind: Kind, location: Location, options: ImportOptions) -> ImportSource | None:
    """A source that can start in the middle of this file, if there is one."""
    if kind is Kind.MBOX and not single.is_named_as_mail(location):
        return MboxSource(name, entry, location.mbox_labels())
    if kind is Kind.ZIP:
        with suppress(BadZipFile), zip_listing(entry):
            return FileSet(name, partial(zip_listing, entry), location.member, options)
    return None


def _file_set(name: str, entries: Sequence[Entry], root: str, options: ImportOptions) -> FileSet:
    return FileSet(name, lambda: nullcontext(entries), partial(Location, package=root), options)


def _kind(entry: Entry) -> Kind:
    with entry.open() as file:
        return kind_of(file.read(HEAD), entry.path)
