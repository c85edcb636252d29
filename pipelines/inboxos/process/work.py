"""One run's share of the processing. Any number of runs may work at once."""

from contextlib import suppress

from inboxos.errors import ServiceError
from inboxos.process.destinations import Destinations
from inboxos.run import Run
from inboxos.store.record import WAITING, Selection

OWED_FIRST = 0.25  # Of the time budget: neither old debts nor a long backlog may starve the other.


def process(run: Run, selection: Selection) -> None:
    """Read what is waiting and deliver what is owed. Safe to kill at any point."""
    ledger = run.installation.ledger
    destinations = Destinations(run)
    head = ledger.head()
    if head.totals.get(WAITING) or any(head.owed(*each) for each in destinations.ids.items()):
        with run.installation.leases.hold(run.id):
            try:
                _work(run, selection, destinations)
            finally:
                with suppress(ServiceError):
                    ledger.release(run.id)
        head = ledger.head()
    owed = {target: count for target, place in destinations.all_ids.items() if (count := head.owed(target, place))}
    run.counts["owed"] = sum(owed.values())
    if destinations.missing & owed.keys():
        names = ", ".join(sorted(destinations.missing & owed.keys()))
        run.event("warning", message=f"There is no table for {names}, so rows are owed. Run `inboxos setup`.")


def _work(run: Run, selection: Selection, destinations: Destinations) -> None:
    from inboxos.process.backlog import Backlog
    from inboxos.process.owed import deliver_owed

    deliver_owed(run, destinations, run.budget.share(OWED_FIRST))
    Backlog(run, selection, destinations).work_off()
    deliver_owed(run, destinations, run.budget)
