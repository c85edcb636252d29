"""The marks that link an order, its invoice, its payment and its reminders, and never two real charges.

A mark holds the amount, a number and, unless the number is too long to recur by chance, the counterparty. A number that
may stand on several charges (a standing order's, or an invoice's on its instalments) holds only for some weeks.
"""

import hashlib
import re
from datetime import date
from decimal import Decimal

from inboxos.extract.finance.draft import DraftRow
from inboxos.extract.finance.words.facts import SHOP
from inboxos.extract.values.labels import fold
from inboxos.rows import Cells

_ORDER_WEEKS = 4  # The most that keeps monthly charges apart.
_INVOICE_WEEKS = 14
_EARLY_DAYS = 2  # A payment may come just before the paper that asks for it.
_DATE_AND_ZEROS = re.compile(r"20[0-3]\d(?:[01]\d(?:[0-3]\d)?)?|0{2,}|^[a-z]+")


def marks_of(row: DraftRow, cells: Cells) -> tuple[str, ...]:
    """None for a row that may not be a charge or has no amount: it must not take the place of one that counts."""
    if not cells["Amount"] or not row.is_certain or cells["Kind"] == "statement":
        return ()
    sizes = {Decimal(str(cells["Amount"]))}
    if cells["Kind"] == "reminder":  # It may add a fee to the invoice's amount, which it then lists.
        sizes |= set(sorted(size for size in row.sizes if max(sizes) / 2 < size < max(sizes))[-3:])
    party = SHOP.pattern.sub("", fold(str(cells["Counterparty"] or ""))).replace(" ", "")
    day = date.fromisoformat(str(cells["Date"])) if cells["Date"] else None
    sorts = {sort for sort, _ in row.numbers}
    links = [f"file {row.part} {cells['Reference']}"] if row.part != "body" else []
    for sort, number in row.numbers:
        key = fold(number).replace(" ", "")
        scope = "" if len(_DATE_AND_ZEROS.sub("", key)) >= 8 else party
        if scope or party:
            links += [f"{scope} {key} {period}" for period in _periods(sort, sorts, day)]
    side = f"{cells['Direction']} {cells['Kind'] == 'refund'} {cells['Currency']}"
    texts = (f"{side} {size.normalize()} {link}" for size in sorted(sizes) for link in links)
    return tuple(dict.fromkeys(hashlib.sha256(text.encode()).hexdigest()[:16] for text in texts))


def _periods(sort: str, sorts: set[str], day: date | None) -> list[str]:
    """The weeks in which a number links this row to others; "always" for a number that is the row's own."""
    is_payment = bool(sorts & {"transaction", "receipt"})
    is_own = sort in ("transaction", "receipt") or (sort == "invoice" and not is_payment)
    always = ["always"] if is_own or day is None else []
    if day is None:
        return always
    if sort == "invoice":
        count = 1 if is_payment else _INVOICE_WEEKS
    else:
        count = 1 if "invoice" in sorts or is_own else _ORDER_WEEKS
    first = (day.toordinal() - _EARLY_DAYS * (count > 1)) // 7
    return always + [str(week) for week in range(first, first + count)]
