"""The live pipeline: fetch new mail by IMAP, then process it."""

from contextlib import ExitStack

from inboxos.budget import Budget
from inboxos.commands.process import EVERYTHING, check_selection
from inboxos.common import Installation
from inboxos.errors import ServiceError, UsageError
from inboxos.ingest import ingest
from inboxos.process.work import process
from inboxos.run import Run, Summary, running
from inboxos.settings import ImapSettings
from inboxos.sources.base import Source
from inboxos.sources.imap.account import Account
from inboxos.store.record import WAITING, Selection

INGEST_SHARE = 0.5  # Of the time budget, so that a first poll of a big mailbox gives rows too.


def poll(
    installation: Installation,
    selection: Selection = EVERYTHING,
    *,
    archive_only: bool = False,
    all_folders: bool = False,
    stop_on_error: bool = False,
) -> Summary:
    """Archive what is new in every account. Then process the backlog, unless another poll is still doing so."""
    accounts = installation.settings.accounts()
    if not accounts:
        raise UsageError("No mailbox is configured. Set IMAP_HOST, IMAP_USER and IMAP_PASSWORD.")
    if installation.settings.since_uid is not None and len(accounts) > 1:
        raise UsageError("A UID belongs to one folder of one account. Use --since-uid with only that one configured.")
    check_selection(installation, selection)
    archive_only |= installation.settings.dry_run
    with running(installation, "poll", stop_on_error=stop_on_error) as run:
        _fetch(run, accounts, run.budget.share(1 if archive_only else INGEST_SHARE), all_folders)
        if not archive_only and not _another_poll_is_processing(run):
            process(run, selection)
    return run.summary


def _fetch(run: Run, accounts: list[ImapSettings], budget: Budget, all_folders: bool) -> None:
    settings = run.installation.settings
    sources: list[Source] = []
    with ExitStack() as connections:
        for each in accounts:
            try:
                account = connections.enter_context(Account(each, run.installation.store))
                sources += account.sources(since_uid=settings.since_uid, max_emails=settings.max_emails)
            except ServiceError as error:
                run.problem(error)
        ingest(run, sources, budget, all_folders=all_folders)


def _another_poll_is_processing(run: Run) -> bool:
    installation = run.installation
    if installation.ledger.head().totals.get(WAITING) and any("-poll-" in each for each in installation.leases.alive()):
        run.event("note", message="Another poll is still processing, and will take the new mail first.")
        return True
    return False
