"""Sums of `Spend`, one currency at a time, and the rows that would make those sums mislead."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal

from inboxos.commands.report.sheets import Entry, Listing, Row, Sheet, money
from inboxos.extract.finance.spend import spend_for

ALL_YEARS = "All"
UNDATED = "Undated"
MOST_BARS = 10
MOST_MONTHS = 24  # A longer time is drawn by year.
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


@dataclass(frozen=True, slots=True)
class Charge:
    row: Row
    spend: Decimal


@dataclass(frozen=True)
class Sum:
    label: str
    total: str
    flagged: str  # The part of the total that comes from rows which need review.
    rows: list[int | None]
    is_rest: bool = False  # It gathers all that are too small for a bar of their own.


@dataclass(frozen=True, kw_only=True)
class Breakdown:
    """Each of the three lists adds up to the whole."""

    whole: Sum
    step: str  # "month" or "year".
    times: list[Sum]
    categories: list[Sum]
    counterparties: list[Sum]


def charges(sheet: Sheet) -> dict[str, list[Charge]]:
    """All that can be added up, by currency. The most used currency comes first."""
    found = (Charge(row, spend) for row in sheet.rows if row.currency and (spend := row.amount("Spend")) is not None)
    return dict(sorted(grouped(found, lambda row: row.currency).items(), key=lambda each: (-len(each[1]), each[0])))


def breakdowns(charges: list[Charge], currency: str) -> dict[str, Breakdown]:
    """One for each year, and one for all of them."""
    years = grouped((each for each in charges if each.row.day), _year)
    return {year: _breakdown(year, each, currency) for year, each in (years | {ALL_YEARS: charges}).items()}


def grouped(charges: Iterable[Charge], key: Callable[[Row], str]) -> dict[str, list[Charge]]:
    groups: dict[str, list[Charge]] = {}
    for charge in charges:
        groups.setdefault(key(charge.row), []).append(charge)
    return groups


def _breakdown(label: str, charges: list[Charge], currency: str) -> Breakdown:
    step, times = _times(charges, whole_year=label != ALL_YEARS)
    return Breakdown(
        whole=_sum(label, charges, currency),
        step=step,
        times=[_sum(name, each, currency) for name, each in times.items()],
        categories=_largest(charges, "Category", currency),
        counterparties=_largest(charges, "Counterparty", currency),
    )


def _times(charges: list[Charge], *, whole_year: bool) -> tuple[str, dict[str, list[Charge]]]:
    months = {each.row.day.year * 12 + each.row.day.month - 1 for each in charges if each.row.day}
    span = range(min(months), max(months) + 1) if months else range(0)
    if whole_year:
        span = range(span[0] // 12 * 12, span[0] // 12 * 12 + 12)
    if len(span) > MOST_MONTHS:
        return "year", dict(sorted(grouped(charges, _year).items()))
    empty: dict[str, list[Charge]] = {_month_name(*divmod(month, 12)): [] for month in span}
    return "month", empty | grouped(charges, _month)


def _year(row: Row) -> str:
    return f"{row.day.year:04}" if row.day else UNDATED


def _month(row: Row) -> str:
    return _month_name(row.day.year, row.day.month - 1) if row.day else UNDATED


def _month_name(year: int, month: int) -> str:
    return f"{_MONTHS[month]} {year}"


def _largest(charges: list[Charge], field: str, currency: str) -> list[Sum]:
    groups = grouped(charges, lambda row: row.word(field)).values()
    ranked = sorted(groups, key=lambda group: -sum(each.spend for each in group))
    named = ranked if len(ranked) <= MOST_BARS else ranked[: MOST_BARS - 1]
    sums = [_sum(group[0].row.text(field) or f"No {field.lower()}", group, currency) for group in named]
    if rest := ranked[len(named) :]:
        others = [each for group in rest for each in group]
        sums.append(replace(_sum(f"{len(rest):,} more", others, currency), is_rest=True))
    return sums


def _sum(label: str, charges: list[Charge], currency: str) -> Sum:
    total = money((each.spend for each in charges), currency)
    flagged = money((each.spend for each in charges if each.row.flagged), currency)
    return Sum(label, total, flagged, [each.row.number for each in charges])


def oddities(sheet: Sheet) -> Listing:
    """Money that is in no total, or in one at another figure than its row seems to say."""
    by_key = {row.text("Key"): row for row in (*sheet.rows, *sheet.outside)}
    rows = [] if sheet.lacks("Spend") else sheet.rows
    follows_rule = not sheet.lacks("Amount", "Kind", "Direction")
    entries = [Entry(row, {"Why": why}) for row in rows if (why := _oddity(row, by_key, follows_rule))]
    columns = [*sheet.having("Counterparty", "Date", "Amount", "Spend"), "Why"]
    return Listing(columns=columns, entries=entries, empty="")


def _oddity(row: Row, by_key: dict[str, Row], follows_rule: bool) -> str:
    spend, amount = row.amount("Spend"), row.amount("Amount")
    if spend is None and row.text("Spend"):
        return "Not counted: Spend is not a number."
    if spend is not None and not row.currency:
        return "Not counted: it has no currency."
    if not follows_rule:
        return ""
    if row.text("Amount") and (amount is None or amount.is_signed()):
        return f"{'Not counted' if spend is None else 'Counted as Spend'}: Amount is not a positive number."
    alone = spend_for({"Amount": row.text("Amount"), "Kind": row.word("Kind"), "Direction": row.word("Direction")})
    if link := row.text("Duplicate_Of"):
        if spend is not None:
            return "Counted as Spend, though it is marked as a duplicate."
        if alone and (link not in by_key or not by_key[link].text("Amount")):
            return "Not counted: the row that it repeats is gone or has no amount."
    elif spend is None and alone:
        return "Not counted until it is reviewed." if row.flagged else "Not counted: Spend is empty."
    elif spend != (Decimal(alone) if alone else None):
        return "Counted as Spend, which does not follow from Amount, Kind and Direction."
    return ""
