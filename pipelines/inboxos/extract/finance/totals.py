"""The grand total among a paper's amounts, with its currency and its tax."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from inboxos.extract.finance.arithmetic import adds_up, leads_to, nets_before
from inboxos.extract.finance.draft import Finding
from inboxos.extract.finance.roles import Figure, Role
from inboxos.extract.finance.words.amounts import CARRIED, TOTAL
from inboxos.extract.finance.words.papers import HEDGES
from inboxos.extract.values.candidate import Candidate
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
_CLEAR_LEAD = 5
_MOST_TOTALS = 12
_HIGHEST_TAX = Decimal("0.3")  # Of the total.


def weights_for(kind: str) -> dict[Role, int]:
    return _WEIGHTS | _WEIGHTS_BY_KIND.get(kind, {})


def find_total(figures: Sequence[Figure], in_subject: Sequence[Figure], kind: str) -> tuple[Figure | None, Finding]:
    weights = weights_for(kind)

    def weight(figure: Figure) -> int:
        return weights[figure.role] - 2 * figure.in_prose

    totals = [figure for figure in (*figures, *in_subject) if figure.role in weights]
    # A payment with a minus is one that was received against an earlier bill.
    totals = [each for each in totals if each.role is not Role.PAID or each.candidate.value[0] != "-"] or totals
    totals = [each for each in totals if each.size] or [
        each for each in totals if each.role in (Role.GRAND, Role.TOTAL)
    ]
    totals = _in_main_currency(totals, figures)
    by_size: dict[Decimal, list[Figure]] = {}
    for figure in sorted(totals, key=lambda figure: (-weight(figure), -figure.line)):
        by_size.setdefault(figure.size, []).append(figure)
    leaders = [same[0] for same in by_size.values()][:_MOST_TOTALS]
    if not leaders:
        return _unlabelled(figures)
    proven = {
        leader.size
        for leader in leaders
        if any(adds_up(same, figures) for same in by_size[leader.size][:3] if same not in in_subject)
    }
    named = {figure.size for figure in in_subject}

    def score(leader: Figure) -> int:
        roles = {figure.role for figure in by_size[leader.size]}
        return weight(leader) + len(roles) + 2 * (leader.size in proven) + 2 * (leader.size in named)

    standing = [
        each
        for each in leaders
        if weights[each.role] > 8 or not any(_gives_way(each, other, figures) for other in leaders)
    ]
    best, *rivals = sorted(standing or leaders, key=lambda leader: (-score(leader), -leader.size))
    rivals = [
        each
        for each in rivals
        if score(best) - score(each) < _CLEAR_LEAD and not _is_minor(each, best, best.size in proven)
    ]
    doubt = _doubt(best, rivals, figures, best.size in proven)
    others = tuple(positive(each) for each in (*rivals, *leaders, *figures[-20:]) if each.size)
    return best, Finding(positive(best), others, doubt, guess=bool(rivals) and score(rivals[0]) == score(best))


def _in_main_currency(totals: list[Figure], figures: Sequence[Figure]) -> list[Figure]:
    """Without the conversions of a total into a currency that the paper otherwise hardly uses."""

    def code(figure: Figure) -> str:
        return currencies_of(figure.candidate.unit, figure.candidate.passage)[0][0] if figure.candidate.unit else ""

    counts = Counter(filter(None, map(code, figures[:200]))).most_common(2)
    if len(counts) < 2 or counts[0][1] < 2 * counts[1][1]:
        return totals
    return [total for total in totals if code(total) in ("", counts[0][0])] or totals


def positive(figure: Figure) -> Candidate:
    return replace(figure.candidate, value=figure.candidate.value.lstrip("-"))


def _gives_way(figure: Figure, other: Figure, figures: Sequence[Figure]) -> bool:
    """Whether the figure is a step on the way to the other total, or a part of it that is paid or still owed."""
    if figure is other or other.in_prose or other.role in (Role.AMOUNT, Role.BALANCE):
        return False
    rest = other.size - figure.size
    settling = (Role.PAID, Role.DUE, Role.BALANCE, Role.PREPAID)
    if figure.role in settling and other.role in (Role.GRAND, Role.TOTAL):
        return any(each.size == rest and each.role in (*settling, Role.DISCOUNT) for each in figures)
    if figure.role not in (Role.TOTAL, Role.AMOUNT, Role.GRAND) or figure.line > other.line:
        return False
    if other.role in settling and rest < 0:
        return figure.role is not Role.GRAND and any(
            each.size == -rest and each.role is Role.DISCOUNT for each in figures
        )
    return leads_to(figure, other, [each for each in figures if each.role not in settling])


def _is_minor(rival: Figure, best: Figure, proven: bool) -> bool:
    """Whether a second total is no threat: a column's sum, a sentence's figure, or the same in another currency."""
    if best.role is Role.REFUNDED and rival.role is not Role.REFUNDED:
        return rival.size > best.size  # The purchase, of which a part is refunded.
    if best.in_prose or best.role is Role.AMOUNT:
        return False
    if rival.in_prose or rival.role in (Role.AMOUNT, Role.BALANCE):
        return proven or rival.size < best.size
    return rival.role is Role.TOTAL and rival.size < best.size and rival.line < best.line and proven


def _doubt(best: Figure, rivals: Sequence[Figure], figures: Sequence[Figure], proven: bool) -> str:
    candidate = best.candidate
    if rivals:
        return f"There is more than one total: {best.size} and {rivals[0].size}."
    if best.size and any(each.role is Role.GRAND and not each.size for each in figures):
        return "Its grand total is nil."
    sizes = Counter(figure.size for figure in figures)
    carried = (each for each in figures if each.size and sizes[each.size] == 1 and best.size - each.size in sizes)
    if best.role is not Role.CLOSING and any(CARRIED.within(fold(each.candidate.label)) for each in carried):
        return "The amount includes an earlier balance."
    if proven:
        return ""
    if nets_before(best, figures) and best.role not in (Role.REFUNDED, Role.CLOSING):
        return "The subtotal, tax and charges do not add up to the total."
    if candidate.passage.ocr and sum(figure.size == best.size for figure in figures) < 2:
        return "The total was read from a scan, and nothing confirms it."
    if best.in_prose and (HEDGES.within(" ".join(fold(candidate.label).split()[-8:])) or candidate.after.endswith("?")):
        return "The amount is not stated as a fact."
    is_plain = best.role in (Role.TOTAL, Role.AMOUNT, Role.BALANCE) or (
        best.in_prose and best.role is not Role.REFUNDED
    )
    if is_plain and any(
        each.size > best.size and each.role in (Role.UNKNOWN, Role.NET, Role.TAX) and not each.in_prose
        for each in figures
    ):
        return "There is a larger amount than the total."
    if best.role in (Role.TOTAL, Role.AMOUNT) and any(
        best.size + tax.size == each.size for tax in _taxes(figures) for each in figures[-50:]
    ):
        return "The total may be without tax."
    return candidate.doubt


def _unlabelled(figures: Sequence[Figure]) -> tuple[Figure | None, Finding]:
    possible = sorted(
        (each for each in figures if each.role is Role.UNKNOWN), key=lambda each: (-each.size, -each.line)
    )
    options = tuple(map(positive, possible[:_MOST_TOTALS]))
    if possible and not possible[0].in_prose and adds_up(possible[0], figures):
        return possible[0], Finding(
            options[0], options, "The amount is the sum of the others, but is not called a total."
        )
    return None, Finding(None, options, "No total was found.", guess=True)


def find_currency(total: Figure | None, figures: Sequence[Figure]) -> Finding:
    if total is None:
        return Finding()
    same = [each.candidate for each in (total, *figures) if each.size == total.size and each.candidate.unit]
    return currency_of(same[:5] or [total.candidate])


def currency_of(amounts: Sequence[Candidate]) -> Finding:
    """The currency of one amount that is written in these places."""
    readings = [(currencies_of(each.unit, each.passage), each) for each in amounts]
    (codes, sure), source = next((reading for reading in readings if reading[0][1]), readings[0])
    options = tuple(replace(source, value=code) for code in codes)
    if not options:
        return Finding(doubt="No currency is named.")
    doubt = f"{source.unit or 'The amount'} may be {' or '.join(codes[:3])}."
    return Finding(options[0], options[1:], "" if sure else doubt)


def _taxes(figures: Sequence[Figure]) -> list[Figure]:
    return [figure for figure in figures if figure.role is Role.TAX and figure.size][-6:]


def find_tax(total: Figure | None, figures: Sequence[Figure]) -> Finding:
    """The tax, if one figure or the sum of the rates is plainly it. Else empty."""
    if total is None:
        return Finding()
    taxes = [tax for tax in _taxes(figures) if tax.size <= total.size * _HIGHEST_TAX]
    if not taxes:
        return Finding()
    nets = {figure.size for figure in figures if figure.role is not Role.TAX}
    options = tuple(map(positive, taxes))
    sizes = {tax.size for tax in taxes}
    for tax in taxes:
        if total.size - tax.size in nets or 2 * tax.size == sum(sizes):
            return Finding(positive(tax), options)
    whole = sum((tax.size for tax in taxes), Decimal(0))
    rates = {fold(tax.candidate.label) for tax in taxes}
    if len(taxes) > 1 and (
        total.size - whole in nets or (len(rates) == len(sizes) == len(taxes) and not any(map(TOTAL.within, rates)))
    ):
        return Finding(replace(options[0], value=str(whole), words=" + ".join(each.words for each in options)), options)
    return Finding(options[-1] if len(sizes) == 1 else None, options)
