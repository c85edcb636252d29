"""Work off the backlog."""

from inboxos.common import Installation
from inboxos.errors import UsageError
from inboxos.process.work import process
from inboxos.run import Run, Summary, running
from inboxos.store.record import Selection

EVERYTHING = Selection()


def process_backlog(
    installation: Installation, selection: Selection = EVERYTHING, *, stop_on_error: bool = False
) -> Summary:
    """Read waiting mail and deliver its rows. A dry run previews the first BATCH_SIZE mails."""
    check_selection(installation, selection)
    with running(installation, "process", stop_on_error=stop_on_error) as run:
        if installation.settings.dry_run:
            _preview(run, selection)
        else:
            process(run, selection)
    return run.summary


def check_selection(installation: Installation, selection: Selection) -> None:
    for name in selection.modules:
        installation.prompts.module(name)
    if selection.after and selection.before and selection.after >= selection.before:
        raise UsageError("--after must be an earlier day than --before.")


def _preview(run: Run, selection: Selection) -> None:
    from inboxos.process.preview import preview
    from inboxos.process.read import Reader

    ledger = run.installation.ledger.view()
    records = ledger.waiting(selection, (), run.installation.settings.batch_size)
    preview(run, Reader(run, ledger.owners(), selection.modules), records, show_values=False)
