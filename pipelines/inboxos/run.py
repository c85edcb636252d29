"""One run of a pipeline: its deadline, counts and log, and the summary that it leaves behind."""

import secrets
import threading
import time
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from inboxos.budget import Budget
from inboxos.common import Installation
from inboxos.errors import InboxError, ServiceError, UsageError
from inboxos.rows import format_time
from inboxos.store.record import FAILED, WAITING
from inboxos.store.runs import save_run

LOG_LINES = 2000
MOST_PROBLEMS = 5
COUNTS = (
    "seen",
    "archived",
    "passed_over",
    "processed",
    "dead_lettered",
    "rows_created",
    "rows_updated",
    "rows_deleted",
    "documents",
    "owed",
)
Summary = dict[str, Any]


class Run:
    def __init__(self, installation: Installation, command: str, *, stop_on_error: bool = False) -> None:
        self.installation, self.command, self.stop_on_error = installation, command, stop_on_error
        self._started, self._clock = datetime.now(UTC), time.monotonic()
        self.id = f"{self._started:%Y%m%dT%H%M%S}-{command}-{secrets.token_hex(4)}"
        self.budget = Budget(installation.settings.time_budget)
        self.counts: Counter[str] = Counter()
        self.methods: Counter[str] = Counter()  # Rows, by the reader that gave them.
        self.summary: Summary = {}
        self._problems: list[InboxError] = []
        self._seconds: dict[str, float] = {}
        self._log: deque[dict[str, Any]] = deque(maxlen=LOG_LINES)
        self._lock = threading.Lock()

    def event(self, name: str, **fields: object) -> None:
        self._log.append({"event": name, "time": format_time(datetime.now(UTC)), **fields})
        self.installation.reporter.event(name, **fields)

    def problem(self, error: InboxError) -> None:
        """Note a failure that leaves other work possible. The run ends with it."""
        if len(self._problems) < MOST_PROBLEMS and str(error) not in map(str, self._problems):
            self._problems.append(error)

    @contextmanager
    def timed(self, step: str) -> Iterator[None]:
        """Add to a step's time. Threads that work side by side each add theirs."""
        started = time.monotonic()
        try:
            yield
        finally:
            with self._lock:
                self._seconds[step] = self._seconds.get(step, 0) + time.monotonic() - started

    def end(self, cause: BaseException | None) -> None:
        """Save and report the summary, and raise whatever went wrong on the way."""
        installation = self.installation
        if isinstance(cause, InboxError):
            self.problem(cause)
        elif isinstance(cause, Exception):
            self.problem(InboxError(f"The run ended with {type(cause).__name__}."))
        interrupted = isinstance(cause, KeyboardInterrupt)
        self.summary = self._summarise(interrupted)
        try:
            if not (interrupted or installation.settings.dry_run):
                installation.ledger.journal.checkpoint()
            totals = installation.ledger.head().totals
            self.summary |= {"waiting": totals.get(WAITING, 0), "failed": totals.get(FAILED, 0)}
            if not installation.settings.dry_run and installation.is_started:
                save_run(installation.store, self.summary, list(self._log))
        except InboxError as error:
            self.problem(error)
            self.summary |= self._summarise(interrupted)
        installation.reporter.event("summary", **self.summary)
        if not (interrupted or installation.settings.dry_run):
            self._ping()
        if self._problems and (cause is None or isinstance(cause, InboxError)):
            kind = UsageError if isinstance(self._problems[0], UsageError) else ServiceError
            raise kind("\n".join(map(str, self._problems))) from self._problems[0]

    def _summarise(self, interrupted: bool) -> Summary:
        model = vars(self.installation).get("model")  # Only if the run had a use for one.
        ending = "failed" if self._problems else "out of time" if self.budget.spent else "finished"
        return {
            "run": self.id,
            "command": self.command,
            "dry_run": self.installation.settings.dry_run,
            "started": format_time(self._started),
            "seconds": round(time.monotonic() - self._clock, 2),
            "ending": "interrupted" if interrupted else ending,
            **{name: self.counts[name] for name in COUNTS},
            "rows_by_method": dict(self.methods),
            "model_calls": model.usage["calls"] if model else 0,
            "tokens_in": model.usage["tokens_in"] if model else 0,
            "tokens_out": model.usage["tokens_out"] if model else 0,
            "step_seconds": {step: round(seconds, 2) for step, seconds in self._seconds.items()},
            "errors": [str(error) for error in self._problems],
        }

    def _ping(self) -> None:
        if not (url := self.installation.settings.healthcheck_url):
            return
        from inboxos.web import WebService

        address, mark, query = url.partition("?")
        service = WebService("The health check", address, setting="HEALTHCHECK_URL", timeout=10)
        try:
            answer = service.request("GET", ("/fail" if self._problems else "") + mark + query)
            # Healthchecks answers 200 to a ping that it ignores.
            if not answer.ok or answer.text in ("OK (not found)", "OK (rate limited)"):
                raise ServiceError(f"{service.label} did not take the ping. Check HEALTHCHECK_URL.")
        except ServiceError as error:
            self.event("warning", message=str(error))


@contextmanager
def running(installation: Installation, command: str, *, stop_on_error: bool = False) -> Iterator[Run]:
    run = Run(installation, command, stop_on_error=stop_on_error)
    try:
        if not installation.settings.dry_run:
            installation.start()
        yield run
    except (Exception, KeyboardInterrupt) as cause:
        run.end(cause)
        raise
    run.end(None)
