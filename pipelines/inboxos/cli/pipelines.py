"""The commands that run a pipeline."""

from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from inboxos.cli.options import After, Before
from inboxos.errors import UsageError

if TYPE_CHECKING:
    from inboxos.store.record import Selection

DryRun = Annotated[bool | None, typer.Option("--dry-run", help="Show what would be done, and write nothing.")]
TimeBudget = Annotated[str | None, typer.Option(metavar="TIME", help="Stop cleanly after this long: 240, 4m, 2h.")]
BatchSize = Annotated[int | None, typer.Option(min=1, help="Checkpoint after this many mails.")]
NewestFirst = Annotated[bool, typer.Option("--newest-first", help="Process the newest mail first.")]
StopOnError = Annotated[bool, typer.Option("--stop-on-error", help="Stop at the first mail that fails.")]
Modules = Annotated[list[str] | None, typer.Option("--module", help="Only this module. May be repeated.")]
ArchiveOnly = Annotated[bool, typer.Option("--archive-only", help="Archive the mail, and process it later.")]
AllFolders = Annotated[bool, typer.Option("--all-folders", help="Also process Drafts, Trash, Junk and the like.")]


def import_(
    context: typer.Context,
    paths: Annotated[
        list[str] | None, typer.Argument(help="Files, folders or s3:// addresses. Default: MBOX_OBJECT_KEY.")
    ] = None,
    start_offset: Annotated[int | None, typer.Option(min=0, help="Read one mbox again from this byte.")] = None,
    restart: Annotated[bool, typer.Option("--restart", help="Scan from the start. Finished mail stays done.")] = False,
    archive_only: ArchiveOnly = False,
    all_folders: AllFolders = False,
    after: After = None,
    before: Before = None,
    modules: Modules = None,
    newest_first: NewestFirst = False,
    stop_on_error: StopOnError = False,
    batch_size: BatchSize = None,
    time_budget: TimeBudget = None,
    dry_run: DryRun = None,
) -> None:
    """Archive mail from files, then process it."""
    from inboxos.commands.import_mail import import_mail

    import_mail(
        context.obj.pipeline(
            start_offset_override=start_offset, batch_size=batch_size, time_budget=time_budget, dry_run=dry_run
        ),
        paths or (),
        _selection(after, before, modules, newest_first),
        restart=restart,
        archive_only=archive_only,
        all_folders=all_folders,
        stop_on_error=stop_on_error,
    )


def poll(
    context: typer.Context,
    since_uid: Annotated[int | None, typer.Option(min=0, help="Fetch and read again the mail after this UID.")] = None,
    max_emails: Annotated[int | None, typer.Option(min=1, help="Fetch at most this many mails.")] = None,
    archive_only: ArchiveOnly = False,
    all_folders: AllFolders = False,
    after: After = None,
    before: Before = None,
    modules: Modules = None,
    newest_first: NewestFirst = False,
    stop_on_error: StopOnError = False,
    batch_size: BatchSize = None,
    time_budget: TimeBudget = None,
    dry_run: DryRun = None,
) -> None:
    """Archive new mail from IMAP, then process it."""
    from inboxos.commands.poll import poll

    poll(
        context.obj.pipeline(
            since_uid=since_uid, max_emails=max_emails, batch_size=batch_size, time_budget=time_budget, dry_run=dry_run
        ),
        _selection(after, before, modules, newest_first),
        archive_only=archive_only,
        all_folders=all_folders,
        stop_on_error=stop_on_error,
    )


def process(
    context: typer.Context,
    after: After = None,
    before: Before = None,
    modules: Modules = None,
    newest_first: NewestFirst = False,
    stop_on_error: StopOnError = False,
    time_budget: TimeBudget = None,
    dry_run: DryRun = None,
) -> None:
    """Work off the backlog. Several runs may share it."""
    from inboxos.commands.process import process_backlog

    installation = context.obj.pipeline(time_budget=time_budget, dry_run=dry_run)
    process_backlog(installation, _selection(after, before, modules, newest_first), stop_on_error=stop_on_error)


def replay(
    context: typer.Context,
    keys: Annotated[list[str] | None, typer.Argument(help="Only these mails, by key.")] = None,
    modules: Modules = None,
    sender: Annotated[str | None, typer.Option(help="Only mail whose From address contains this.")] = None,
    after: After = None,
    before: Before = None,
    stale: Annotated[bool, typer.Option("--stale", help="Only mail whose prompt, model or reader changed.")] = False,
    everything: Annotated[bool, typer.Option("--all", help="Every mail that has been read.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Override people's edits and deletions.")] = False,
    time_budget: TimeBudget = None,
    dry_run: DryRun = None,
) -> None:
    """Read mail again from the archive."""
    from inboxos.commands.replay import replay

    if not (keys or modules or sender or after or before or stale or everything):
        raise UsageError("Say which mail to replay: keys, --stale, --module, --sender, --after, --before or --all.")
    replay(
        context.obj.pipeline(time_budget=time_budget, dry_run=dry_run),
        keys=keys or (),
        modules=modules or (),
        sender=sender,
        after=after,
        before=before,
        stale=stale,
        force=force,
    )


def _selection(after: date | None, before: date | None, modules: list[str] | None, newest_first: bool) -> "Selection":
    from inboxos.store.record import Selection

    return Selection(after=after, before=before, modules=tuple(modules or ()), newest_first=newest_first)
