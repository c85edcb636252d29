"""The currency of a paper's total."""

from collections.abc import Sequence
from dataclasses import replace

from inboxos.extract.finance.draft import Finding
from inboxos.extract.finance.roles import Figure
from inboxos.extract.values.candidate import Candidate
from inboxos.extract.values.currencies import currencies_of


def find_currency(total: Figure | None, guess: Candidate | None, figures: Sequence[Figure]) -> Finding:
    if total is None:
        return replace(currency_of([guess]), is_fallback=True) if guess else Finding()
    same = [each.candidate for each in (total, *figures) if each.size == total.size and each.candidate.unit]
    return currency_of(same[:5] or [total.candidate])


def currency_of(amounts: Sequence[Candidate]) -> Finding:
    """The currency of one amount that is written in these places."""
    readings = [(currencies_of(each.unit, each.passage), each) for each in amounts]
    (codes, sure), source = next((reading for reading in readings if reading[0][1]), readings[0])
    options = tuple(replace(source, value=code) for code in codes)
    if not options:
        return Finding(doubt="No currency is named.")
    doubt = f"{source.unit or 'The currency'} may be {' or '.join(codes[:3])}."
    return Finding(options[0], options[1:], "" if sure else doubt)
