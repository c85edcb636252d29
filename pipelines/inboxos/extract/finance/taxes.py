"""The tax within a total."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from inboxos.extract.finance.draft import Finding
from inboxos.extract.finance.roles import Figure, Role
from inboxos.extract.finance.words.amounts import TOTAL
from inboxos.extract.values.labels import fold

_HIGHEST_TAX = Decimal("0.3")  # Of the total.


def taxes_in(figures: Sequence[Figure]) -> list[Figure]:
    return [figure for figure in figures if figure.role is Role.TAX and figure.size][-6:]


def find_tax(total: Figure | None, figures: Sequence[Figure]) -> Finding:
    """The tax, if one figure or the sum of the rates is plainly it. Else empty."""
    if total is None:
        return Finding()
    taxes = [tax for tax in taxes_in(figures) if tax.size <= total.size * _HIGHEST_TAX]
    if not taxes:
        return Finding()
    nets = {figure.size for figure in figures if figure.role is not Role.TAX}
    options = tuple(tax.positive for tax in taxes)
    sizes = {tax.size for tax in taxes}
    for tax in taxes:
        if total.size - tax.size in nets or 2 * tax.size == sum(sizes):
            return Finding(tax.positive, options)
    whole = sum((tax.size for tax in taxes), Decimal(0))
    rates = {fold(tax.candidate.label) for tax in taxes}
    if len(taxes) > 1 and (
        total.size - whole in nets or (len(rates) == len(sizes) == len(taxes) and not any(map(TOTAL.within, rates)))
    ):
        return Finding(replace(options[0], value=str(whole), words=" + ".join(each.words for each in options)), options)
    return Finding(options[-1] if len(sizes) == 1 and len(rates) == len(taxes) else None, options)
