"""The historical pipeline: archive mail from files, then process it."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from inboxos.commands.process import EVERYTHING, check_selection
from inboxos.common import Installation
from inboxos.errors import ServiceError, UsageError
from inboxos.ingest import ingest, report_passed_over
from inboxos.process.work import process
from inboxos.rows import storable
from inboxos.run import Summary, running
from inboxos.settings import Settings
from inboxos.sources.discover import ImportOptions, ImportSource, discover
from inboxos.store.record import Selection

OVERHEAD = 1.15  # Of the mail's own size: the ledger, results and half-filled disk blocks.


def import_mail(
    installation: Installation,
    paths: Sequence[str | os.PathLike[str]] = (),
    selection: Selection = EVERYTHING,
    *,
    restart: bool = False,
    archive_only: bool = False,
    all_folders: bool = False,
    stop_on_error: bool = False,
) -> Summary:
    """Import files, folders or s3:// addresses; with none, MBOX_OBJECT_KEY. It resumes where the last run ended."""
    settings = installation.settings
    if isinstance(paths, str):
        paths = [paths]
    targets = [os.fspath(path) for path in paths] or [_default_target(settings)]
    if settings.start_offset_override is not None and len(targets) > 1:
        raise UsageError("--start-offset is a byte of one mbox. Name only that file.")
    check_selection(installation, selection)
    found = [discover(target, _options(installation, target)) for target in targets]
    sources = [source for each in found for source in each.sources]
    if not (installation.bucket or restart or settings.start_offset_override is not None):
        _require_space(installation, sources)
    with running(installation, "import", stop_on_error=stop_on_error) as run:
        report_passed_over(run, [passed for each in found for passed in each.passed_over])
        ingest(run, sources, run.budget, restart=restart, all_folders=all_folders)
        if not (archive_only or settings.dry_run):
            process(run, selection)
    return run.summary


def _default_target(settings: Settings) -> str:
    key = settings.mbox_object_key
    if not key:
        raise UsageError("Name a file or folder to import, or set MBOX_OBJECT_KEY.")
    if not settings.s3:
        raise UsageError("MBOX_OBJECT_KEY names an object in a bucket, so the SEAWEEDFS_S3_* settings must be set too.")
    return key if key.startswith("s3://") else f"s3://{settings.mbox_bucket or settings.s3.bucket}/{key.lstrip('/')}"


def _options(installation: Installation, target: str) -> ImportOptions:
    settings, bucket = installation.settings, installation.bucket
    # A folder that holds our own files, such as the user's home, must not feed them back in.
    own = [str(settings.inboxos_home.absolute() / name) for name in ("store", "cache", "owners")]
    if settings.s3:
        archive = "/".join(filter(None, [f"s3://{settings.s3.bucket}", settings.inboxos_prefix, "eml/"]))
        if archive.startswith(f"{target.rstrip('/')}/") and target.startswith("s3://"):
            raise UsageError(
                f"{target} holds InboxOS's own archive. Name the export, or a prefix such as eml/historical/."
            )
    return ImportOptions(
        scratch=installation.cache / "scratch",
        readpst=settings.readpst_bin,
        start_offset=settings.start_offset_override,
        s3=(lambda: bucket.client) if bucket else None,
        exclude=tuple(own),
    )


def _require_space(installation: Installation, sources: Sequence[ImportSource]) -> None:
    cursors, store = installation.cursors, Path(installation.store.location)
    needed = OVERHEAD * sum(each.remaining_bytes(cursors.get(storable(each.name), live=False)) for each in sources)
    free = shutil.disk_usage(next(folder for folder in (store, *store.parents) if folder.exists())).free
    if needed > free:
        raise ServiceError(
            f"This import needs about {needed / 1e6:,.0f} MB, and the disk of {store} has {free / 1e6:,.0f} MB free. "
            "Free some space, or point INBOXOS_HOME at a larger disk."
        )
