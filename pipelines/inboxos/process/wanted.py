"""The rows that a mail's result calls for."""

from inboxos.modules import Module
from inboxos.rows import LONGEST_TEXT, Cells, Item, canonical
from inboxos.store.record import Record
from inboxos.store.replica import Replica
from inboxos.store.results import Result


def wanted_rows(module: Module, record: Record, result: Result, ledger: Replica) -> dict[str, Cells]:
    rows = {}
    items = result.items.get(module.name, {})
    for key, item in items.items():
        cells: Cells = {**result.envelope, **item.cells, "Key": key}
        cells["Documents"] = _links(item, result, taken={other.part for other in items.values()})
        if marks := record.marks.get(f"{module.name}/{key}"):
            rivals = [(received, row.partition("/")[2]) for received, row, _ in ledger.linked(marks)]
            _, earliest = min([(record.received, key), *rivals], key=lambda each: (each[0] or "undated", each[1]))
            if earliest != key:
                cells |= {"Duplicate_Of": earliest, "Spend": None}
        cut = {name: cell[:LONGEST_TEXT] if isinstance(cell, str) else cell for name, cell in cells.items()}
        rows[key] = canonical(module.columns, cut)
    return rows


def _links(item: Item, result: Result, taken: set[str]) -> str:
    """The item's own file first, then those of the mail's files that belong to no other row."""
    hashes = [item.part, *(file.sha256 for file in result.files if file.sha256 not in taken)]
    return "\n".join(dict.fromkeys(result.links[each] for each in hashes if each in result.links))
