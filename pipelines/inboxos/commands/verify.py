"""Prove that nothing is missing: the archive against its checksums and the ledger, the tables against the results."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice

from inboxos.common import Installation
from inboxos.deliver.base import Table
from inboxos.errors import MailError
from inboxos.modules import Module
from inboxos.process.delivery import plan_for
from inboxos.rows import mail_key_of
from inboxos.store.record import Record
from inboxos.store.results import Result

BATCH = 500
REPLAY = "Run `inboxos replay` with its key."


@dataclass(frozen=True)
class Mismatch:
    key: str
    kind: str
    mend: str


@dataclass
class Verdict:
    """`counts` tells what was checked, and what is no fault: rows that are owed, or that a person edited or deleted."""

    counts: Counter[str] = field(default_factory=Counter)
    mismatches: list[Mismatch] = field(default_factory=list)


def verify(installation: Installation) -> Verdict:
    verdict = Verdict(Counter(mails=0, rows=0))
    # Listed first: what a running pipeline archives from now on is then no stray.
    unlisted = set(installation.archive.names())
    ledger = installation.ledger.view()
    modules = installation.prompts.modules.values()
    tables = [(module, table) for module in modules if (table := installation.tables.find(module))]
    records = ledger.by_pack()
    with ThreadPoolExecutor(8 if installation.bucket else 2) as pool:
        while batch := list(islice(records, BATCH)):
            unlisted.difference_update(record.eml for record in batch)
            verdict.mismatches += filter(None, pool.map(lambda record: _check_eml(installation, record), batch))
            results, lost = installation.results.salvage(batch)
            verdict.mismatches += (Mismatch(key, error.kind, error.reason) for key, error in lost.items())
            for module, table in tables:
                _check_rows(
                    installation, module, table, [each for each in batch if each.key in results], results, verdict
                )
            verdict.counts["mails"] += len(batch)
            installation.reporter.progress(
                "Verifying", verdict.counts["mails"], verdict.counts["mails"] + len(unlisted)
            )
    mend = "A run was cut short, or is still going. Import its source again, or import this file itself."
    strays = {name.rpartition("/")[2].removesuffix(".eml"): name for name in unlisted}
    for key in strays.keys() - installation.ledger.view().get(strays).keys():
        verdict.mismatches.append(Mismatch(key, "not in the ledger", f"{strays[key]}: {mend}"))
    for module, table in tables:
        verdict.mismatches += _strays(installation, module, table)
    return verdict


def _check_eml(installation: Installation, record: Record) -> Mismatch | None:
    try:
        installation.archive.get(record)
    except MailError as error:
        return Mismatch(record.key, f"{error.kind} mail", error.reason)
    return None


def _check_rows(
    installation: Installation,
    module: Module,
    table: Table,
    batch: list[Record],
    results: dict[str, Result],
    verdict: Verdict,
) -> None:
    concerned = [record for record in batch if module.name in record.targets]
    delivered = [record for record in concerned if record.sent.get(module.name) == table.id]
    verdict.counts["mails whose rows are owed"] += len(concerned) - len(delivered)
    plan = plan_for(module, table, delivered, results, installation.ledger.view())
    for kind, keys in (("missing row", plan.creates), ("outdated row", plan.updates), ("surplus row", plan.deletes)):
        verdict.mismatches += (Mismatch(key, f"{kind} in {module.name}", REPLAY) for key in keys)
    for record in delivered:
        for key in results[record.key].items.get(module.name, {}):
            verdict.counts["rows"] += 1
            verdict.counts["rows that a person edited"] += key in plan.edited
            verdict.counts["rows that a person deleted"] += key not in plan.settled


def _strays(installation: Installation, module: Module, table: Table) -> Iterator[Mismatch]:
    keys = (str(row.cells["Key"]) for row in table.rows() if row.cells["Key"])
    mend = "No archived mail gave this row. Import its mail, or clear the row's Key if it is your own."
    while batch := list(islice(keys, BATCH)):
        known = installation.ledger.view().get(map(mail_key_of, batch))
        yield from (
            Mismatch(key, f"unknown row in {module.name}", mend) for key in batch if mail_key_of(key) not in known
        )
