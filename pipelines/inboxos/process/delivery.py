"""Brings the tables and the document service up to date with mails' results.

Each write is saved as pending before it is made and as delivered after, so a crash in between neither doubles a row
nor takes our own value for a person's edit.
"""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from inboxos.deliver.base import Table
from inboxos.deliver.plan import Plan, plan_upsert, surplus
from inboxos.errors import MailError, ServiceError
from inboxos.modules import Module
from inboxos.process.destinations import Destinations
from inboxos.process.wanted import wanted_rows
from inboxos.rows import Cells, Written, mail_key_of
from inboxos.run import Run
from inboxos.store.ledger import Delivered
from inboxos.store.record import DOCUMENTS, OTHER_FILES, Record
from inboxos.store.replica import Replica
from inboxos.store.results import Result

UPLOAD_THREADS = 4


class Delivery:
    """One batch of held mails. Their records' `sent` and their results are changed as the destinations take them."""

    def __init__(self, run: Run, to: Destinations, records: Sequence[Record], results: Mapping[str, Result]) -> None:
        self._run, self._to, self._installation = run, to, run.installation
        self._records = {record.key: record for record in records}
        self._results = {key: results[key] for key in self._records}
        self._errors: dict[str, MailError] = {}

    def deliver(self) -> dict[str, MailError]:
        """Deliver what is owed. The mails that met an error are returned and still held; the others are let go."""
        run, ledger, results = self._run, self._installation.ledger, self._installation.results
        with run.timed("documents"):
            self._upload()
        with run.timed("tables"):
            plans = self._plan()
            if any(plan.pending for plan in plans.values()):
                for module, plan in plans.items():
                    self._remember(self._to.tables[module], plan.pending)
                if len(ledger.repoint(run.id, results.save(self._results), self._records)) < len(self._records):
                    ledger.release(run.id, self._records)  # Our lease ran out, and another run has taken over.
                    return {}
            for module, plan in plans.items():
                try:
                    self._write(module, self._to.tables[module], plan)
                except ServiceError as error:
                    self._to.lose_table(module, error)
        for key, record in self._records.items():
            owed = {DOCUMENTS if each == OTHER_FILES else each for each in record.owed(self._to.all_ids)}
            self._results[key].forced = [target for target in self._results[key].forced if target in owed]
        pack = results.save(self._results)
        news = {key: Delivered(result=pack, sent=it.sent, revision=it.revision) for key, it in self._records.items()}
        ledger.deliver(run.id, news, keep=self._errors)
        return self._errors

    def _upload(self) -> None:
        owing = self._owing(DOCUMENTS) + self._owing(OTHER_FILES)
        if not owing:
            return
        from inboxos.process.uploading import Uploader

        uploader, ids = Uploader(self._run), self._to.ids
        pool = ThreadPoolExecutor(UPLOAD_THREADS)
        try:
            uploads = [(record, pool.submit(uploader.upload, record, self._results[record.key])) for record in owing]
            for record, upload in uploads:
                try:
                    links, sent = upload.result()
                except MailError as error:
                    self._errors[record.key] = MailError("deliver", error.kind, error.reason)
                    continue
                except ServiceError as error:
                    if self._to.upload_failed(error):
                        pool.shutdown(cancel_futures=True)
                        return
                    continue
                self._to.upload_worked()
                result = self._results[record.key]
                self._run.counts["documents"] += sent
                if not links.items() <= result.links.items():
                    result.links, record.sent = result.links | links, {}  # Its rows hold the links.
                record.sent |= {target: ids[target] for target in (DOCUMENTS, OTHER_FILES) if target in record.targets}
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _plan(self) -> dict[str, Plan]:
        plans, view = {}, self._installation.ledger.view()
        for name, table in list(self._to.tables.items()):
            if owing := self._owing(name):
                try:
                    plans[name] = plan_for(self._installation.prompts.modules[name], table, owing, self._results, view)
                except ServiceError as error:
                    self._to.lose_table(name, error)
        return plans

    def _write(self, module: str, table: Table, plan: Plan) -> None:
        deletes = [row_id for ids in plan.deletes.values() for row_id in ids]
        if deletes:  # First, since a table may give a freed id to a new row.
            table.delete(deletes)
        changes = {update.row.id: update.cells for update in plan.updates.values()}
        refused_ids = table.update(changes) if changes else {}
        refused = table.create(list(plan.creates.values())) if plan.creates else {}
        created = [key for key in plan.creates if key not in refused]
        refused |= {key: refused_ids[it.row.id] for key, it in plan.updates.items() if it.row.id in refused_ids}
        # A lease cannot stop another run's late POST, and the table may not keep keys unique.
        doubles = surplus(plan.pending, table.find(created)) if created else {}
        if doubles:
            table.delete([row_id for ids in doubles.values() for row_id in ids])
        # Of a doubled row, the copy that stays may be the other run's: it remains pending, and is planned again.
        unsettled = refused.keys() | doubles.keys()
        self._remember(table, {key: written for key, written in plan.settled.items() if key not in unsettled})
        self._errors |= {mail_key_of(key): MailError("deliver", "refused", reason) for key, reason in refused.items()}
        still_owed = set(map(mail_key_of, unsettled))
        for record in self._owing(module):
            if record.key not in still_owed:
                record.sent[module] = table.id
        updated = len(changes) - len(refused_ids)
        self._run.counts.update(rows_created=len(created), rows_updated=updated, rows_deleted=len(deletes))

    def _owing(self, target: str) -> list[Record]:
        ids = self._to.ids
        return [record for record in self._records.values() if target in record.owed(ids)]

    def _remember(self, table: Table, rows: Mapping[str, Written | None]) -> None:
        for key, written in rows.items():
            memory = self._results[mail_key_of(key)].written.setdefault(table.id, {})
            if written:
                memory[key] = written
            else:
                memory.pop(key, None)


def plan_for(
    module: Module, table: Table | None, records: Sequence[Record], results: Mapping[str, Result], ledger: Replica
) -> Plan:
    """What the table must be told for it to hold these mails' rows."""
    wanted: dict[str, Cells] = {}
    written: dict[str, Written] = {}
    for record in records:
        wanted |= wanted_rows(module, record, results[record.key], ledger)
        written |= results[record.key].written.get(table.id, {}) if table else {}
    keys = list({**wanted, **written})
    current = table.find(keys) if table and keys else []
    settled = {row.cells["Key"] for row in current} | {key for key, memory in written.items() if memory.delivered}
    message_ids = {
        str(cells["Message_ID"]) for key, cells in wanted.items() if key not in settled and cells["Message_ID"]
    }
    if table and message_ids:
        current += table.find_keyless(sorted(message_ids))
    forced = {key for key in keys if module.name in results[mail_key_of(key)].forced}
    return plan_upsert(wanted, written, current, forced=forced)
