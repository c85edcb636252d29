"""List dead letters, and queue them again."""

from collections.abc import Sequence
from dataclasses import dataclass

from inboxos.commands.keys import find_record
from inboxos.common import Installation
from inboxos.errors import UsageError
from inboxos.store.record import FAILED

STEPS = ("read", "route", "extract", "deliver")


@dataclass(frozen=True, kw_only=True)
class Failure:
    key: str
    step: str
    kind: str
    reason: str
    tries: int
    eml: str


def failures(installation: Installation, *, step: str | None = None, kind: str | None = None) -> list[Failure]:
    """The dead letters, by step, kind and reason."""
    if step not in (None, *STEPS):
        raise UsageError(f"The step must be one of {', '.join(STEPS)}.")
    if not installation.ledger.head().totals.get(FAILED):
        return []
    records = installation.ledger.view().records(state=FAILED)
    found = (Failure(key=each.key, tries=each.tries, eml=each.eml, **each.failure) for each in records)
    chosen = (each for each in found if step in (None, each.step) and kind in (None, each.kind))
    return sorted(chosen, key=lambda each: (each.step, each.kind, each.reason))


def retry(
    installation: Installation, keys: Sequence[str] = (), *, step: str | None = None, kind: str | None = None
) -> int:
    """Queue these dead letters, or all of them, for the next run. Returns how many."""
    named = [find_record(installation, key) for key in keys]
    for record in named:
        if record.state != FAILED:
            raise UsageError(f"Mail {record.key} is {record.state}, not failed. `inboxos replay` reads it again.")
    wanted = {record.key for record in named}
    chosen = [each.key for each in failures(installation, step=step, kind=kind) if not wanted or each.key in wanted]
    if chosen:
        installation.ledger.queue(chosen)
        installation.ledger.journal.checkpoint()
    return len(chosen)
