"""Where everything stands, in a bounded number of requests however large the archive."""

import time
from typing import Any

from inboxos.common import Installation
from inboxos.errors import ServiceError
from inboxos.process.destinations import document_ids
from inboxos.store.record import DONE, FAILED, SKIPPED, WAITING
from inboxos.store.runs import recent_runs


def status(installation: Installation) -> dict[str, Any]:
    """Counts of mail and rows, what is owed, and the last runs. If the tables are down, `errors` says so."""
    head = installation.ledger.head()
    states = {state: head.totals.get(state, 0) for state in (WAITING, DONE, FAILED)}
    rows, owed, errors = {}, {}, []
    try:
        for name, module in installation.prompts.modules.items():
            table = installation.tables.find(module)
            rows[name] = table.count() if table else 0
            owed[name] = head.owed(name, table.id if table else None)
    except ServiceError as error:
        errors.append(str(error))
    owed["documents"] = sum(head.owed(*each) for each in document_ids(installation.documents).items())
    return {
        "archived": sum(states.values()),
        **states,
        "skipped": head.totals.get(SKIPPED, 0),
        "rows": rows,
        "owed": {name: count for name, count in owed.items() if count},
        "backlog_age_seconds": max(0, int(time.time()) - head.waiting_since) if head.waiting_since else None,
        "runs": recent_runs(installation.store),
        "store": installation.store.location,
        "errors": errors,
    }
