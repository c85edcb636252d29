"""What to write to a table: a three-way merge of what we want, what we last wrote and what is there now."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from inboxos.deliver.base import StoredRow
from inboxos.rows import Cells, Written

WITHDRAWN = "Reading the mail again no longer gives this row. It was kept because it has been edited."
_BOOKKEEPING = ("Documents", "Duplicate_Of", "Eml")


@dataclass(frozen=True)
class Update:
    row: StoredRow
    cells: Cells


@dataclass
class Plan:
    """All by row key. Remember `pending`, then write, then remember `settled`; None forgets a row."""

    creates: dict[str, Cells] = field(default_factory=dict)
    updates: dict[str, Update] = field(default_factory=dict)
    deletes: dict[str, list[int]] = field(default_factory=dict)
    pending: dict[str, Written] = field(default_factory=dict)
    settled: dict[str, Written | None] = field(default_factory=dict)
    edited: set[str] = field(default_factory=set)  # Rows in which a person's cell was left as it is.


def plan_upsert(
    wanted: Mapping[str, Cells],
    written: Mapping[str, Written],
    current: Iterable[StoredRow],
    *,
    forced: Collection[str] = (),
) -> Plan:
    """`current` has the rows with the keys in `wanted` or `written`, and keyless rows that may be adopted."""
    plan = Plan()
    by_key, keyless = _sort_out(current)
    for key in {**wanted, **written}:
        rows, memory, cells = by_key.get(key, []), written.get(key, Written([], False)), wanted.get(key)
        force = key in forced
        if cells and not rows and not memory.delivered and (orphans := keyless.get(str(cells["Message_ID"]))):
            rows, memory = [orphans.pop(0)], Written([], False)
        if extras := [row.id for row in rows[1:] if force or _is_untouched(row, memory)]:
            plan.deletes[key] = extras
        if not rows:
            _plan_missing(plan, key, cells, memory, force)
        elif cells:
            _plan_merge(plan, key, cells, memory, rows[0], force)
        elif force or _is_untouched(rows[0], memory):
            plan.deletes.setdefault(key, []).append(rows[0].id)
            plan.pending[key], plan.settled[key] = Written(memory.versions, False), None
        else:
            flagged = {**memory.versions[-1], "Needs_Review": True, "Review_Reason": WITHDRAWN}
            _plan_merge(plan, key, flagged, memory, rows[0], force)
    return plan


def surplus(written: Mapping[str, Written], current: Iterable[StoredRow]) -> dict[str, list[int]]:
    """Rows that a race doubled: all of a key but the first, unless they have been edited."""
    by_key, _ = _sort_out(current)
    extras = {key: [row.id for row in rows[1:] if _is_untouched(row, written[key])] for key, rows in by_key.items()}
    return {key: ids for key, ids in extras.items() if ids}


def _plan_missing(plan: Plan, key: str, cells: Cells | None, memory: Written, force: bool) -> None:
    if memory.delivered and not force:
        return  # A person deleted it.
    if cells:
        plan.creates[key] = cells
        plan.pending[key] = Written(_with(memory.versions, cells), False)
    plan.settled[key] = Written([cells], True) if cells else None


def _plan_merge(plan: Plan, key: str, cells: Cells, memory: Written, row: StoredRow, force: bool) -> None:
    versions = memory.versions or [{}]  # In a row that we never wrote, only the empty cells are ours.
    ours = {name for name in cells if name in row.cells and (force or _is_ours(row, name, versions))}
    if not force and not row.cells["Needs_Review"] and all(version.get("Needs_Review") for version in versions):
        # A person cleared the flag, and so vouches for the values as they stand.
        moved = cells.get("Duplicate_Of") != row.cells.get("Duplicate_Of") and "Duplicate_Of" in ours
        ours &= {*_BOOKKEEPING, *(["Spend"] if moved else [])}
    elif "Amount" in cells and "Amount" not in ours and cells.get("Spend") and row.cells.get("Spend"):
        ours.discard("Spend")  # It would follow our amount, not the corrected one.
    # An edited cell keeps its old base, so it stays a person's even if a later reading happens to agree with it.
    version = {name: cells[name] if name in ours else _base(row, name, versions) for name in cells}
    if changed := {name: cells[name] for name in cells if name in ours and cells[name] != row.cells[name]}:
        plan.updates[key] = Update(row, changed)
        plan.pending[key] = Written(_with(versions, version), row.cells["Key"] is not None)
    plan.settled[key] = Written([version], True)
    if not _is_untouched(row, memory):
        plan.edited.add(key)


def _sort_out(current: Iterable[StoredRow]) -> tuple[dict[str, list[StoredRow]], dict[str, list[StoredRow]]]:
    by_key: dict[str, list[StoredRow]] = {}
    keyless: dict[str, list[StoredRow]] = {}
    for row in sorted(current, key=lambda row: row.id):
        if row.cells["Key"]:
            by_key.setdefault(str(row.cells["Key"]), []).append(row)
        elif row.cells["Message_ID"]:
            keyless.setdefault(str(row.cells["Message_ID"]).strip().strip("<>"), []).append(row)
    return by_key, keyless


def _is_ours(row: StoredRow, name: str, versions: list[Cells]) -> bool:
    return any((version.get(name) or None) == (row.cells.get(name) or None) for version in versions)


def _base(row: StoredRow, name: str, versions: list[Cells]) -> str | bool | None:
    return row.cells.get(name) if _is_ours(row, name, versions) else versions[0].get(name)


def _is_untouched(row: StoredRow, memory: Written) -> bool:
    return not row.annotated and all(_is_ours(row, name, memory.versions) for name in row.cells)


def _with(versions: list[Cells], version: Cells) -> list[Cells]:
    return versions if version in versions else [*versions, version]
