"""Amounts of money: a number with a currency, or with two decimals."""

import re
from decimal import Decimal

from inboxos.extract.values.candidate import Candidate, Passage
from inboxos.extract.values.currencies import UNIT, code_of
from inboxos.extract.values.layout import Spot, place, spots

_NUMBER = (
    r"(?:[1-9]\d{0,2}(?:[ \xa0\u202f\u2009'’]\d{3}){1,4}(?:[.,]\d{1,3})?"
    r"|[1-9]\d{0,2}(?:,\d\d){0,3}(?:,\d{3}){1,4}(?:\.\d{1,3})?"
    r"|[1-9]\d{0,2}(?:\.\d{3}){1,4}(?:,\d{1,3})?"
    r"|\d{1,6} ,\d\d"  # As some PDFs give it.
    r"|\d{1,12}(?:[.,]\d{1,4})?)"
)
_GAP = r"[ \xa0\u202f]"
_AMOUNT = re.compile(
    rf"(?P<minus>(?<![\w-])[-−–]|\((?=[^()]{{1,20}}\d\))|(?<=\t)[-−–] )?"
    rf"(?:(?P<before>{UNIT})(?:{_GAP}?\$)?\s{{0,12}}(?P<inner>[-−–] ?)?|(?<![\w/+])(?<!\d[.,:-]))"
    rf"(?P<number>{_NUMBER})(?P<dash>[.,:][-–—]{{1,2}})?(?![.,:/]?\d)(?!{_GAP}?%)"
    # A sign between two numbers belongs to the second if it touches it.
    rf"(?:(?P<cents>€\d\d\b)|(?:{_GAP}{{0,2}}|\t(?={UNIT}\s*$))"
    rf"(?P<after>{UNIT})(?!-?\d)(?(before)(?! \d+[.,]\d))|(?![^\W\d_]))"
    rf"(?P<trailing>-(?!\S))?"
)
_CURRENCY_IN_LABEL = re.compile(rf"{UNIT}(?:\)|:|\):)\s+$")  # Total (JPY)  13,200
_CUT = re.compile(r"\d[.,] (?:\d\d(?![\d/:])|\d{3}[.,])")  # 19, 99 €
_MILLIONS = re.compile(r" ?(?:[mb]illion|milliard|mio|mrd|bn\b|mm\b|[mk]\b)", re.IGNORECASE)
_THOUSANDTHS = ("KWD", "BHD", "JOD", "OMR", "TND")


def find_amounts(passage: Passage) -> list[Candidate]:
    """The amounts in reading order. A value keeps its minus sign; `currencies_of` tells what its `unit` stands for."""
    return [_read(passage, spot) for spot in spots(passage, _AMOUNT, _is_money)]


def _is_money(match: re.Match[str]) -> bool:
    marked = any(match.group("before", "after", "cents", "dash")) or re.search(r"[.,]\d\d$", match["number"])
    if not marked and match.end() == len(match.string):
        marked = _CURRENCY_IN_LABEL.search(match.string, max(0, match.start() - 20), match.start())
    return bool(marked) and not _MILLIONS.match(match.string, match.end())


def _read(passage: Passage, spot: Spot) -> Candidate:
    match = spot.match
    number = match["number"] + ("," + match["cents"][1:] if match["cents"] else "")
    units = [unit for unit in (match["before"], match["after"], match["cents"] and "€") if unit]
    unit = next((unit for unit in units if code_of(unit)), units[0] if units else "")
    amount, doubt = _parse(number, unit)
    if number.isdigit() and _CUT.search(match.string, max(0, match.start() - 3), match.end() + 5):
        doubt = f"{number} may be only a part of the number."
    if amount and (match["minus"] or match["inner"] or match["trailing"]):
        amount = -amount
    digits = max(2, -int(amount.as_tuple().exponent))
    return place(passage, spot, f"{amount:.{digits}f}", doubt=doubt, unit=unit)


def _parse(number: str, unit: str) -> tuple[Decimal, str]:
    *groups, last = re.split(r"[.,]", number)
    marks = re.findall(r"[.,]", number)
    fraction = bool(marks) and (
        len(last) != 3
        or len(set(marks)) == 2
        or (len(marks) == 1 and (unit in _THOUSANDTHS or groups[0] == "0" or len(groups[0]) > 3))
    )
    whole = re.sub(r"\D", "", "".join(groups) if fraction else number)
    doubt = ""
    if re.fullmatch(r"\d+ [\d ]+\.\d+", number):
        doubt = f"{number} may be two numbers."
    elif len(marks) == 1 and len(last) == 3 and (unit, marks[0]) in (("$", "."), ("£", "."), ("€", ","), ("EUR", ",")):
        doubt = f"{number} may have decimals or thousands."
    return Decimal(f"{whole}.{last}" if fraction else whole), doubt
