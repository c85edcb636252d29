"""What a run does with the ledger while it holds mail."""

from collections.abc import Mapping

from inboxos.errors import MailError, ServiceError
from inboxos.run import Run
from inboxos.store.replica import Replica


def busy_runs(run: Run, ledger: Replica) -> set[str]:
    """The runs whose mail must not be claimed: this one, and every other that is alive."""
    leases = run.installation.leases
    return {run.id, *(holder for holder in ledger.holders() if holder != run.id and leases.is_alive(holder))}


def count_tries(run: Run, errors: Mapping[str, MailError]) -> None:
    dead = run.installation.ledger.fail(run.id, errors)
    run.counts["dead_lettered"] += len(dead)
    for key, error in errors.items():
        run.event("mail_failed", key=key, step=error.step, kind=error.kind, dead_lettered=key in dead)
        if run.stop_on_error:
            run.problem(ServiceError(f"Stopped at mail {key}, in step {error.step}. {error.reason}"))
            run.budget.end()
