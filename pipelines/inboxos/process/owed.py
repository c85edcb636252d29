"""Delivers from saved results what an outage, a crash or a new destination left owed. No mail is read again."""

from functools import partial
from itertools import islice

from inboxos.budget import Budget
from inboxos.process.claims import busy_runs, count_tries
from inboxos.process.delivery import Delivery
from inboxos.process.destinations import Destinations
from inboxos.run import Run
from inboxos.store.record import FAILED, Record
from inboxos.store.replica import Replica

BATCH = 200


def deliver_owed(run: Run, destinations: Destinations, budget: Budget) -> None:
    """Pass over the ledger until nothing more can be delivered, since other runs may make more rows owed meanwhile."""
    installation, ledger = run.installation, run.installation.ledger
    done = 0
    while total := max((ledger.head().owed(*each) for each in destinations.ids.items()), default=0):
        before, owed = done, ledger.view().owed(destinations.ids)
        while not (budget.spent or run.budget.spent) and (keys := [record.key for record in islice(owed, BATCH)]):
            if claimed := ledger.claim(run.id, partial(_still_owed, run, destinations, keys)):
                results, errors = installation.results.salvage(claimed)
                whole = [record for record in claimed if record.key in results]
                count_tries(run, errors | Delivery(run, destinations, whole, results).deliver())
                done += len(claimed)
                installation.reporter.progress("Delivering", done, max(done, before + total))
        if done == before:
            return


def _still_owed(run: Run, destinations: Destinations, keys: list[str], ledger: Replica) -> list[Record]:
    """Mail that is to be read again delivers afterwards."""
    busy, ids = busy_runs(run, ledger), destinations.ids
    return [
        each
        for each in ledger.get(keys).values()
        if each.holder not in busy and each.state != FAILED and not each.again and each.owed(ids)
    ]
