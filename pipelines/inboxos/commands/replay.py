"""Read mail again from the archive, as after a change of prompt or model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import islice

from inboxos.commands.keys import find_record
from inboxos.commands.process import check_selection
from inboxos.common import Installation
from inboxos.process.preview import preview
from inboxos.process.read import OFFERED, Reader
from inboxos.process.work import process
from inboxos.run import Summary, running
from inboxos.store.record import DOCUMENTS, FAILED, Record, Selection

QUEUE_BATCH = 2000


def replay(
    installation: Installation,
    *,
    keys: Sequence[str] = (),
    modules: Sequence[str] = (),
    sender: str | None = None,
    after: date | None = None,
    before: date | None = None,
    stale: bool = False,
    force: bool = False,
) -> Summary:
    """Read again the mail that meets all of the conditions. `force` overrides people's edits and deletions."""
    check_selection(installation, Selection(after=after, before=before, modules=tuple(modules)))
    ledger = installation.ledger
    again = " ".join(["force", *(modules or [*installation.prompts.modules, DOCUMENTS])]) if force else "replay"
    named = [find_record(installation, key) for key in keys]
    with running(installation, "replay") as run:
        reader = Reader(run, ledger.view().owners())
        chosen: Iterator[Record] = (
            record
            for record in named or ledger.view().records()
            if (named or record.result or record.state == FAILED)
            and (not modules or any(_may_belong(record, name) for name in modules))
            and (not sender or sender.lower() in record.sender)
            and (not after or (record.received or "") >= after.isoformat())
            and (not before or (record.received or "undated") < before.isoformat())
            and (not stale or reader.is_stale(record))
        )
        if installation.settings.dry_run:
            records = (replace(record, again=again) for record in chosen)
            preview(run, reader, records, show_values=not installation.settings.inboxos_ephemeral)
        else:
            while batch := [record.key for record in islice(chosen, QUEUE_BATCH)]:
                ledger.queue(batch, again=again)
            process(run, Selection(replays=True))
    return run.summary


def _may_belong(record: Record, module: str) -> bool:
    """Whether the mail was routed to the module, or was routed before there was such a module."""
    return module in record.stamps or module not in record.stamps.get(OFFERED, module).split()
