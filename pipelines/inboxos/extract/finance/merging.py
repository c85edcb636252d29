"""One row for each invoice in a mail, however many of its parts tell of it."""

from collections.abc import Iterable
from dataclasses import replace

from inboxos.extract.finance.checks import MISMATCH
from inboxos.extract.finance.draft import DraftRow, Finding
from inboxos.extract.finance.names import name_key
from inboxos.extract.values.labels import fold


def merge(rows: Iterable[DraftRow]) -> list[DraftRow]:
    """The best-founded row of each invoice, filled in from the others."""
    kept: list[DraftRow] = []
    for row in sorted(rows, key=_rank):
        index = next((index for index, other in enumerate(kept) if _is_same(other, row)), None)
        if index is None and len(kept) == 1 and _accompanies(kept[0], row):
            index = 0
        if index is not None:
            kept[index] = _join(kept[index], row)
        elif not _is_noise(row, kept):
            kept.append(row)
    return kept


def _rank(row: DraftRow) -> tuple[bool, bool, bool, int]:
    """An invoice in a file says more than the body, and the body more than another file, such as a ticket."""
    is_invoice = row["Kind"].value != "receipt" or bool(_numbers(row, "invoice", "receipt"))
    return not row.is_certain, row.size is None, not row.declared, 1 if not row.is_file else 0 if is_invoice else 2


def _numbers(row: DraftRow, *sorts: str) -> set[str]:
    return {fold(number).replace(" ", "") for sort, number in row.numbers if sort in sorts or not sorts}


def _differ(first: DraftRow, second: DraftRow) -> bool:
    """Whether the two have different numbers of one sort, or only one of them is a refund."""
    if first.part == second.part and first.declared != second.declared and first.is_file:
        return False  # An e-invoice and its own printed page.
    for sort in ("invoice", "receipt", "transaction", "order"):
        ours, theirs = _numbers(first, sort), _numbers(second, sort)
        if ours and theirs:
            if not ours & theirs:
                return True
            break
    return (
        second.is_certain and second.is_file and (first["Kind"].value == "refund") != (second["Kind"].value == "refund")
    )


def _is_same(first: DraftRow, second: DraftRow) -> bool:
    if _differ(first, second):
        return False
    if first.part == second.part and first.is_file:
        return first.declared != second.declared
    shared = _numbers(first) & _numbers(second)
    if first.size != second.size:
        is_other_form = first.is_file != second.is_file or first.declared != second.declared
        return bool(shared & _numbers(first, "invoice") and is_other_form) or (bool(shared) and second.size is None)
    if not (first.is_file and second.is_file):
        return True
    parties = [name_key(row["Counterparty"].value or "") for row in (first, second)]
    return (bool(shared) or first["Date"].value == second["Date"].value) and (
        parties[0] in parties[1] or parties[1] in parties[0]
    )


def _accompanies(only: DraftRow, row: DraftRow) -> bool:
    """Whether a body tells of the mail's one file or declared order, or a file such as a ticket belongs to the body."""
    is_cover = not row.is_file and (only.is_file or only.declared != row.declared)
    is_enclosure = row.is_file and not only.is_file and (row.size is None or bool(_numbers(only) & _numbers(row)))
    return not _differ(only, row) and (is_cover or is_enclosure)


def _is_noise(row: DraftRow, kept: list[DraftRow]) -> bool:
    """Whether it only announces the others or sums them up, or is a lesser file beside them."""
    if not kept:
        return False
    if row.is_file:
        return not row.is_certain and not (row.numbers or row.doubts) and any(other.is_certain for other in kept)
    is_cover = any(other.part != row.part or other.declared for other in kept)
    return is_cover and (not row.is_certain or row.size == sum(other.size or 0 for other in kept))


def _join(first: DraftRow, second: DraftRow) -> DraftRow:
    findings = {name: _better(finding, second[name]) for name, finding in first.findings.items()}
    if first.size is not None and second.size is not None:
        findings["Amount"] = _compared(first, second)
    if second.is_certain and (first.declared != second.declared or first["Kind"].value == second["Kind"].value):
        findings |= {name: _checked(name, findings[name], second[name]) for name in ("Currency", "Date")}
    if second["Kind"].value == "reminder" and first["Kind"].value == "invoice":
        findings["Kind"] = second["Kind"]
    is_printed = first.is_file and first.part == second.part
    numbers = first.numbers if is_printed else tuple(dict.fromkeys(first.numbers + second.numbers))
    return replace(first, findings=findings, numbers=numbers, sizes=first.sizes | second.sizes)


def _compared(first: DraftRow, second: DraftRow) -> Finding:
    """The first row's amount, confirmed or contradicted by the second's."""
    amount, other = first["Amount"], second["Amount"]
    is_unprinted = first.declared and second.is_file and first.size not in second.sizes
    if other.best is None or (other.doubt and not is_unprinted):
        return amount
    if first.size == second.size:
        return amount if amount.doubt == MISMATCH else replace(amount, doubt="")
    # One may be a part, or what is left to pay, which the other then lists too.
    is_listed = second.size in first.sizes or (first.declared and first.is_file and first.size in second.sizes)
    if is_listed or not second.is_certain:
        return amount
    doubt = f"Its parts give different totals: {amount.value} and {other.value}."
    return Finding(amount.best, (other.best, *amount.rivals), doubt)


def _checked(name: str, finding: Finding, other: Finding) -> Finding:
    """The finding, doubted if another part is sure of something else and nowhere holds this value."""
    if finding.doubt or other.doubt or other.is_fallback or other.best is None:
        return finding
    if finding.value in [each.value for each in (other.best, *(other.rivals if name == "Date" else ()))]:
        return finding
    doubt = f"Its parts differ in {name}: {finding.value} and {other.value}."
    return Finding(finding.best, (other.best, *finding.rivals), doubt)


def _better(first: Finding, second: Finding) -> Finding:
    if second.best is None or (second.doubt and not first.doubt):
        return first
    if first.best is None or (first.is_fallback and not second.is_fallback):
        return second
    settles = first.doubt and not second.doubt and not second.is_fallback
    return second if settles and second.best.value in [option.value for option in first.options] else first
