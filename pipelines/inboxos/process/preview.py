"""A dry run: reads mail, and tells what would change in the tables. Nothing is written."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

from inboxos.deliver.plan import Plan
from inboxos.errors import MailError
from inboxos.process.delivery import plan_for
from inboxos.process.read import Reader
from inboxos.rows import Cells
from inboxos.run import Run
from inboxos.store.record import Record

BATCH = 50


def preview(run: Run, reader: Reader, records: Iterable[Record], *, show_values: bool) -> None:
    installation, left = run.installation, iter(records)
    tables = {name: installation.tables.find(module) for name, module in installation.prompts.modules.items()}
    pool = ThreadPoolExecutor(reader.threads)
    try:
        while not run.budget.spent and (batch := list(islice(left, BATCH))):
            old = installation.results.load(batch)
            read, results = [], {}
            for record, reading in [(each, pool.submit(reader.read, each, old.get(each.key))) for each in batch]:
                try:
                    if outcome := reading.result():
                        read.append(replace(record, marks=outcome.finished("").marks))
                        results[record.key] = outcome.result
                except MailError as error:
                    run.event("mail_failed", key=record.key, step=error.step, kind=error.kind, dead_lettered=False)
            run.counts["processed"] += len(read)
            for name, module in installation.prompts.modules.items():
                plan = plan_for(module, tables[name], read, results, installation.ledger.view())
                for action, key, before, after in _changes(plan):
                    run.counts[f"rows_{action}d"] += 1
                    cells = {column: [before.get(column), cell] for column, cell in after.items()}
                    details = {"cells": cells} if show_values else {"columns": list(cells)}
                    run.event("change", module=name, action=action, key=key, **details)
    finally:
        reader.stop()
        pool.shutdown(wait=False, cancel_futures=True)


def _changes(plan: Plan) -> Iterator[tuple[str, str, Cells, Cells]]:
    for key, cells in plan.creates.items():
        yield "create", key, {}, {column: cell for column, cell in cells.items() if cell}
    for key, update in plan.updates.items():
        yield "update", key, update.row.cells, update.cells
    for key in plan.deletes:
        yield "delete", key, {}, {}
