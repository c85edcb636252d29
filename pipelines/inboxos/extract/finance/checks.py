"""The checks that a total must pass to go unflagged."""

import re
from collections import Counter
from collections.abc import Sequence

from inboxos.extract.finance.arithmetic import adds_up, is_deduction, nets_before
from inboxos.extract.finance.roles import Figure, Role
from inboxos.extract.finance.taxes import taxes_in
from inboxos.extract.finance.words.amounts import CARRIED, INCLUDING, OF_WHICH, REFUNDED, TOTAL
from inboxos.extract.finance.words.papers import HEDGES
from inboxos.extract.values.currencies import code_of, currencies_of
from inboxos.extract.values.labels import fold
from inboxos.extract.values.layout import cells_of, lines_of

MISMATCH = "The subtotal, tax and charges do not add up to the total."
_LARGER = "There is a larger amount than the total."
_OFFER = re.compile(r"[^\W\d]{4}.{0,30}\d[.,]\d\d")  # A name and a price in one cell.
_INCLUDED = INCLUDING + OF_WHICH


def doubt_about(best: Figure, rivals: Sequence[Figure], figures: Sequence[Figure], proven: bool) -> str:
    """Why the total may be wrong, or nothing. `proven` says that the other amounts add up to it."""
    candidate = best.candidate
    if rivals:
        return f"There is more than one total: {best.size} and {rivals[0].size}."
    if best.size and any(each.role is Role.GRAND and not each.size for each in figures):
        return "Its grand total is nil."
    if not best.size and any(each.size and each.role is Role.NET for each in figures) and not _is_waived(figures):
        return "Its total is nil, though its subtotal is not."
    sizes = Counter(figure.size for figure in figures)
    carried = (each for each in figures if each.size and sizes[each.size] == 1 and best.size - each.size in sizes)
    if best.role is not Role.CLOSING and any(CARRIED.within(fold(each.candidate.label)) for each in carried):
        return "The amount includes an earlier balance."
    if _lacks_tax(best, figures):
        return "The total may be without tax."
    tendered = {best.size + each.size for each in figures if each.role is Role.IRRELEVANT}  # With the change.
    larger = [
        each
        for each in figures
        if each.size > best.size
        and each.role in (Role.UNKNOWN, Role.NET, Role.TAX)
        and not each.in_prose
        and each.size not in tendered
        and not _is_beside_the_point(each, best)
    ]
    if best.is_unnamed and (_may_go_on(best, figures) or not (proven or len(sizes) == 1)):
        return "The amount is not called a total, and may be only a part."
    # The sum of a section adds up too. In a mail, though, what follows the total is mostly advertising.
    if best.role is Role.TOTAL and candidate.passage.part != "body" and any(each.line > best.line for each in larger):
        return _LARGER
    if proven and not (larger and best.is_incidental and not best.in_prose):
        return ""
    if nets_before(best, figures) and best.role not in (Role.REFUNDED, Role.CLOSING):
        return MISMATCH
    if candidate.passage.ocr and sum(figure.size == best.size for figure in figures) < 2:
        return "The total was read from a scan, and nothing confirms it."
    if best.in_prose and (HEDGES.within(" ".join(fold(candidate.label).split()[-8:])) or candidate.after.endswith("?")):
        return "The amount is not stated as a fact."
    is_plain = best.role in (Role.TOTAL, Role.AMOUNT, Role.BALANCE) or (
        best.is_incidental and best.role is not Role.REFUNDED
    )
    if (is_plain and larger) or _may_be_misplaced(best, figures):
        return _LARGER
    relevant = [each for each in figures if each.size and each.role is not Role.IRRELEVANT]
    others = [each for each in relevant if best.in_prose or not each.in_prose or each.size > best.size]
    if best.role in (Role.AMOUNT, Role.BALANCE) and sizes[best.size] < 2 and len(others) > 1:
        return "The amount is not called a total, and nothing confirms it."
    return candidate.doubt


def _is_waived(figures: Sequence[Figure]) -> bool:
    return any(each.size and each.role is Role.DISCOUNT for each in figures)


def _may_be_misplaced(total: Figure, figures: Sequence[Figure]) -> bool:
    """Whether it is named only by a column's head, which in a row with empty cells may be its neighbour's."""
    if total.candidate.label in lines_of(total.candidate.passage.text)[total.line]:
        return False
    parts = (Role.UNKNOWN, Role.NET, Role.TAX, Role.CHARGE)
    return any(each.size > total.size and each.role in parts and each.line == total.line for each in figures)


def _is_beside_the_point(figure: Figure, best: Figure) -> bool:
    """Whether it is the price before a conversion, or one of a row of offers below a mail's total."""
    ours, theirs = (each.candidate for each in (best, figure))
    paid_in = code_of(ours.unit) if best.role is Role.PAID and theirs.unit else None
    if paid_in and paid_in not in currencies_of(theirs.unit, theirs.passage)[0]:
        return True
    if figure.line <= best.line or best.candidate.passage.part != "body":
        return False
    cells = cells_of(lines_of(figure.candidate.passage.text)[figure.line][:400])
    return sum(bool(_OFFER.search(cell)) for cell in cells) > 1


def _may_go_on(total: Figure, figures: Sequence[Figure]) -> bool:
    """Whether a sum may be a subtotal or that of a section: a part is still to come, or an amount is larger."""
    tabled = [each for each in figures if not each.in_prose and each.size and each.role is not Role.IRRELEVANT]
    before = next((each for each in reversed(tabled) if each.line < total.line), None)
    if before and before.role in (Role.UNKNOWN, Role.PREPAID) and is_deduction(before):
        return True  # What was taken off may be a deposit.
    following = next((each for each in tabled if each.line > total.line and not each.is_incidental), None)
    if following and following.role in (Role.CHARGE, Role.DISCOUNT, Role.PREPAID, Role.NET):
        return True
    is_taxed = following and following.role is Role.TAX and not _INCLUDED.within(fold(following.candidate.label))
    return bool(is_taxed) or any(each.size > total.size and 0 <= each.line - total.line < 12 for each in tabled)


def doubt_by_kind(best: Figure, leaders: Sequence[Figure], figures: Sequence[Figure], kind: str) -> str:
    """Why a total with such a label may not be the one that this kind of paper is about, or nothing."""
    roles = {each.role for each in figures if each.size == best.size}
    is_whole = bool(roles & {Role.GRAND, Role.TOTAL})
    if kind == "refund" and best.candidate.passage.part == "body":
        if Role.REFUNDED not in roles and any(each.size < best.size for each in leaders):
            return "The total may be that of the purchase."
        parts = [each for each in figures if not each.in_prose and REFUNDED.within(fold(each.candidate.label))]
        is_summed = any(
            each.in_prose or TOTAL.within(fold(each.candidate.label)) for each in figures if each.size == best.size
        )
        if len(parts) > 1 and not (is_summed or adds_up(best, figures)):
            return "It lists the parts of a refund, and no sum."
    if kind == "payment" and Role.PAID not in {*roles, best.role} and any(each.role is Role.PAID for each in leaders):
        return "The payment is not the total."
    if kind != "invoice" or is_whole:
        return ""
    if any(each.role is Role.PREPAID and each.size for each in figures):
        return "The amount may be what is left after a deposit."
    if best.role is Role.PAID and not adds_up(best, figures) and len({each.size for each in figures}) > 1:
        return "The amount is a payment, which may be for an earlier bill."
    return ""


def _lacks_tax(total: Figure, figures: Sequence[Figure]) -> bool:
    """Whether a tax below a plain total is on top of it: their sum is there too, or it is a whole percentage of it."""
    if total.role not in (Role.TOTAL, Role.AMOUNT) or not total.size:
        return False
    sizes = {figure.size for figure in figures}
    return any(
        total.size + tax.size in sizes or (100 * tax.size % total.size == 0 and total.size - tax.size not in sizes)
        for tax in taxes_in(figures)
        if tax.line > total.line and not _INCLUDED.within(fold(tax.candidate.label))
    )
