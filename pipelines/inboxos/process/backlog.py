"""Reads waiting mail, several at a time, and commits what is ready in batches."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from queue import Empty, SimpleQueue

from inboxos.errors import InboxError, MailError
from inboxos.process.claims import busy_runs, count_tries
from inboxos.process.delivery import Delivery
from inboxos.process.destinations import Destinations
from inboxos.process.pace import Pace
from inboxos.process.read import Outcome, Reader
from inboxos.run import Run
from inboxos.store.record import WAITING, Record, Selection
from inboxos.store.replica import Replica

COMMIT_SECONDS = 30


class Backlog:
    def __init__(self, run: Run, selection: Selection, destinations: Destinations) -> None:
        self._run, self._selection, self._destinations = run, selection, destinations
        self._installation, self._ledger = run.installation, run.installation.ledger
        self._reader = Reader(run, self._ledger.view().owners(), selection.modules)
        self._pace = Pace(self._installation.settings.llm_concurrency * 2, self._installation.settings.batch_size)
        self._reading: dict[Future[Outcome | None], str] = {}
        self._ended: SimpleQueue[Future[Outcome | None]] = SimpleQueue()
        self._unsaved: dict[str, Outcome] = {}
        self._errors: dict[str, MailError] = {}
        self._waiting = 0

    def work_off(self) -> None:
        pool = ThreadPoolExecutor(self._reader.threads)
        reserve = 0  # More is claimed while this much is still being read, so that the model never idles.
        try:
            while True:
                if self._reader.must_stop():
                    reserve = 0
                elif len(self._reading) <= reserve:
                    reserve = self._claim(pool) // 2
                if not (self._reading or self._errors):
                    return
                self._collect(seconds=COMMIT_SECONDS, down_to=reserve)
                self._commit()
        except KeyboardInterrupt:
            self._reader.stop()
            self._collect(seconds=0, down_to=0)
            self._save()
            raise
        finally:
            self._reader.stop()
            pool.shutdown(wait=False, cancel_futures=True)

    def _claim(self, pool: ThreadPoolExecutor) -> int:
        claimed = self._ledger.claim(self._run.id, self._choose)
        old, lost = self._installation.results.salvage(claimed)
        for record in claimed:
            if record.key in lost and not record.forced():
                self._errors[record.key] = lost[record.key]
                continue
            future = pool.submit(self._reader.read, record, old.get(record.key))
            self._reading[future] = record.key
            future.add_done_callback(self._ended.put)
        return len(claimed)

    def _choose(self, ledger: Replica) -> list[Record]:
        busy = busy_runs(self._run, ledger)
        self._waiting = (ledger.head() or {}).get("totals", {}).get(WAITING, 0)
        return ledger.waiting(self._selection, busy, self._pace.take(self._waiting, len(busy), self._run.budget.left))

    def _collect(self, *, seconds: float, down_to: int) -> None:
        """Take in readings as they end, until few enough are left or the time is up."""
        until = time.monotonic() + seconds
        while len(self._reading) > down_to:
            try:
                future = self._ended.get(timeout=max(0, until - time.monotonic()))
            except Empty:
                return
            key = self._reading.pop(future)
            try:
                if outcome := future.result():
                    self._unsaved[key] = outcome
            except MailError as error:
                self._errors[key] = error
                if self._run.stop_on_error:
                    self._reader.stop()
            except InboxError as error:
                self._run.problem(error)
            self._pace.did_one()
            saved = self._run.counts["processed"]
            self._installation.reporter.progress("Reading", saved + len(self._unsaved), saved + self._waiting)

    def _commit(self) -> None:
        results = {key: outcome.result for key, outcome in self._unsaved.items()}
        if owing := self._save():
            self._errors |= Delivery(self._run, self._destinations, owing, results).deliver()
        errors, self._errors = self._errors, {}
        count_tries(self._run, errors)

    def _save(self) -> list[Record]:
        """Make the readings durable before any table can fail. Returns the mails that have something to deliver."""
        run, outcomes = self._run, self._unsaved
        if not outcomes:
            return []
        with run.timed("save"):
            pack = self._installation.results.save({key: outcome.result for key, outcome in outcomes.items()})
            owing = self._ledger.finish(run.id, {key: outcome.finished(pack) for key, outcome in outcomes.items()})
        self._unsaved = {}
        self._waiting -= len(outcomes)
        run.counts["processed"] += len(outcomes)
        run.methods.update(method for outcome in outcomes.values() for method in outcome.methods())
        run.event("processed", mails=len(outcomes))
        return owing
