"""The grand total among a paper's amounts."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from inboxos.extract.finance.arithmetic import adds_up, goes_on_to, is_deduction, is_sum, leads_to, running_sums
from inboxos.extract.finance.checks import doubt_about, doubt_by_kind
from inboxos.extract.finance.draft import Finding
from inboxos.extract.finance.roles import Figure, Role
from inboxos.extract.finance.unnamed import guess_total
from inboxos.extract.finance.words.amounts import CARRIED
from inboxos.extract.values.currencies import currencies_of
from inboxos.extract.values.labels import fold

_WEIGHTS = {Role.GRAND: 8, Role.DUE: 6, Role.PAID: 6, Role.TOTAL: 6, Role.AMOUNT: 3, Role.BALANCE: 2}
_WEIGHTS_BY_KIND = {
    "refund": {Role.REFUNDED: 14},
    "statement": {Role.CLOSING: 14, Role.BALANCE: 9},
    "reminder": {Role.DUE: 11},
    "payment": {Role.PAID: 7, Role.REFUNDED: 5},
    "order": {Role.REFUNDED: 5},
    "receipt": {Role.REFUNDED: 5},
}
_SETTLING = (Role.PAID, Role.DUE, Role.BALANCE, Role.PREPAID)
_CLEAR_LEAD = 5  # In score. A rival further behind raises no doubt, unless it is a larger total.
_MOST_TOTALS = 12


def find_total(figures: Sequence[Figure], in_subject: Sequence[Figure], kind: str) -> tuple[Figure | None, Finding]:
    weights = _WEIGHTS | _WEIGHTS_BY_KIND.get(kind, {})
    decisive = {role for role in weights if weights[role] > _WEIGHTS[Role.GRAND]}  # Such as a statement's balance.

    def weight(figure: Figure) -> int:
        return weights[figure.role] - 2 * figure.in_prose

    totals = [figure for figure in (*figures, *in_subject) if figure.role in weights]
    totals = _without_earlier_payments(totals, figures, kind) or totals
    totals = [each for each in totals if each.size] or [
        each for each in totals if each.role in (Role.GRAND, Role.TOTAL)
    ]
    totals = _without_sections(totals)
    totals, converted = _in_one_currency(totals, figures)
    by_size: dict[Decimal, list[Figure]] = {}
    for figure in sorted(totals, key=lambda figure: (-weight(figure), -figure.line)):
        by_size.setdefault(figure.size, []).append(figure)
    leaders = [same[0] for same in by_size.values()][:_MOST_TOTALS]
    if not leaders:
        return None, guess_total(figures, in_subject)
    proven = {
        leader.size
        for leader in leaders
        if any(adds_up(same, figures) for same in by_size[leader.size][:3] if same not in in_subject)
        or any(is_sum(each, figures) for each in figures[:50] if each.size == leader.size and each.role is Role.UNKNOWN)
    }
    named = {figure.size for figure in in_subject}

    def score(leader: Figure) -> int:
        roles = {figure.role for figure in by_size[leader.size]}
        return weight(leader) + len(roles) + 2 * (leader.size in proven) + 2 * (leader.size in named)

    standing = [
        each
        for each in leaders
        if not any(_gives_way(each, other, figures) for other in leaders if each.role not in decisive - {other.role})
    ]
    best, *rivals = sorted(standing or leaders, key=lambda leader: (-score(leader), -leader.size))
    rivals = [
        each
        for each in rivals
        if (
            score(best) - score(each) < _CLEAR_LEAD
            or (each.size > best.size and weight(each) >= _WEIGHTS[Role.TOTAL] and best.role not in decisive)
        )
        and not _is_minor(each, best, best.size in proven)
        and not _details_an_item(each, best, figures)
        # A notice of one instalment may name the whole debt too.
        and not (kind == "payment" and best.role is Role.PAID is not each.role and proven == {best.size})
    ]
    doubt = doubt_about(best, rivals, figures, best.size in proven) or doubt_by_kind(best, leaders, figures, kind)
    is_tie = bool(rivals) and score(rivals[0]) == score(best)
    if converted:
        doubt = f"It has totals in two currencies: {best.size} and {converted[0].size}."
    elif later := goes_on_to(best, figures):
        doubt = f"The sum goes on below the total of {best.size}, to {later.size}."
        best, rivals = (later, [best]) if later.size > best.size else (best, [later])
    others = tuple(each.positive for each in (*rivals, *converted, *leaders, *figures[-20:]) if each.size)
    return best, Finding(best.positive, others, doubt, guess=is_tie)


def _without_earlier_payments(totals: list[Figure], figures: Sequence[Figure], kind: str) -> list[Figure]:
    """A payment against an earlier bill has a minus, or on a bill is as large as the balance brought forward."""
    carried = {each.size for each in figures[:200] if kind == "invoice" and CARRIED.within(fold(each.candidate.label))}
    return [
        each
        for each in totals
        if each.role is not Role.PAID or not (each.candidate.value[0] == "-" or each.size in carried)
    ]


def _without_sections(totals: list[Figure]) -> list[Figure]:
    """Of three or more totals under one label, one may be the sum of the others."""
    by_label: dict[str, list[Figure]] = {}
    for each in totals:
        if each.role in (Role.GRAND, Role.TOTAL) and not each.in_prose:
            by_label.setdefault(each.candidate.label, []).append(each)
    for same in by_label.values():
        *parts, whole = sorted(same, key=lambda each: each.size)
        if len(parts) > 1 and sum(each.size for each in parts) == whole.size:
            return [each for each in totals if each not in parts]
    return totals


def _in_one_currency(totals: list[Figure], figures: Sequence[Figure]) -> tuple[list[Figure], list[Figure]]:
    """The totals in the currency of a payment that opens the paper, or else in its commonest; and the firm others."""

    def code(figure: Figure) -> str:
        return currencies_of(figure.candidate.unit, figure.candidate.passage)[0][0] if figure.candidate.unit else ""

    counts = Counter(filter(None, map(code, figures[:200])))
    if len(counts) < 2 or not totals:
        return totals, []
    main = (totals[0].role is Role.PAID and code(totals[0])) or counts.most_common(1)[0][0]
    kept = [each for each in totals if code(each) in ("", main)]
    others = [each for each in totals if code(each) not in ("", main) and each.role not in (Role.AMOUNT, Role.BALANCE)]
    return (kept, others) if kept else (totals, [])


def _gives_way(figure: Figure, other: Figure, figures: Sequence[Figure]) -> bool:
    """Whether the figure is a step on the way to the other total, or a part of it that is paid or still owed."""
    if figure.role is other.role is Role.REFUNDED:
        return figure is not other and any(other.size == value for _, value in running_sums(figure, figures))
    if _is_repeated(figure, other) or figure is other or other.in_prose or other.role in (Role.AMOUNT, Role.BALANCE):
        return False
    rest = other.size - figure.size
    if rest < 0 and other.is_incidental:
        return False
    if figure.role is Role.PAID and rest > 0 and figure.line < other.line:
        steps = [(each, value) for each, value in running_sums(figure, figures) if each.line < other.line]
        if steps and steps[-1][1] == other.size and not any(each.role in _SETTLING for each, _ in steps):
            return True  # A gift or an instalment, before the fees on it.
    if (figure.role, other.role) == (Role.TOTAL, Role.PAID) and any(
        each.size == rest > 0 and each.role is Role.CHARGE for each in figures
    ):
        return True  # What is left of a payment after the fee.
    if figure.role is Role.TOTAL and any(each.line == figure.line and each.size == rest > 0 for each in figures):
        return True  # A net sum with its tax beside it, in a table of rates.
    if figure.role in _SETTLING and other.role in (Role.GRAND, Role.TOTAL):
        return any(each.size == rest and (each.role in _SETTLING or is_deduction(each)) for each in figures)
    if figure.role not in (Role.TOTAL, Role.AMOUNT, Role.GRAND) or figure.line > other.line:
        return False
    if other.role in _SETTLING and rest < 0:
        return figure.role is not Role.GRAND and any(
            each.size == -rest and each.role is Role.DISCOUNT for each in figures
        )
    if rest < 0 and not any(is_deduction(each) for each in figures if figure.line <= each.line <= other.line):
        return False
    return leads_to(figure, other, [each for each in figures if each.role not in _SETTLING])


def _is_repeated(first: Figure, second: Figure) -> bool:
    """Two grand totals under one label belong to two orders."""
    return first.role is Role.GRAND and first.candidate.label == second.candidate.label


def _details_an_item(rival: Figure, best: Figure, figures: Sequence[Figure]) -> bool:
    """Whether a plain total below the grand one only repeats an item above it, as a list of calls does."""
    is_below = (best.role, rival.role) == (Role.GRAND, Role.TOTAL) and rival.line > best.line and rival.size < best.size
    return is_below and any(each.size == rival.size and each.line < best.line for each in figures)


def _is_minor(rival: Figure, best: Figure, proven: bool) -> bool:
    """Whether a second total is no threat: the sum of a column or section, or a figure in a sentence."""
    if best.role is Role.REFUNDED and rival.role is not Role.REFUNDED:
        return rival.size > best.size  # The purchase, of which a part is refunded.
    if best.candidate.value.startswith("-") and not rival.candidate.value.startswith("-") and proven:
        return rival.size > best.size  # The invoice that a credit note corrects.
    if proven and rival.size < best.size and rival.is_incidental:
        return True
    if proven and rival.in_prose and rival.role is Role.AMOUNT:
        return True
    if (
        best.in_prose
        or (best.is_unnamed and rival.size > best.size)
        or best.role is Role.AMOUNT
        or _is_repeated(rival, best)
    ):
        return False
    if rival.in_prose or rival.role in (Role.AMOUNT, Role.BALANCE):
        return proven or rival.size < best.size
    is_outranked = rival.role is Role.TOTAL and best.role is Role.GRAND
    return (
        rival.size < best.size and rival.line < best.line and (is_outranked or (proven and rival.role not in _SETTLING))
    )
