"""Charges that come at a steady interval."""

from datetime import date
from decimal import Decimal
from itertools import pairwise

from inboxos.commands.report.sheets import Entry, Listing, Sheet, money
from inboxos.commands.report.spending import Charge, grouped

RHYTHMS = {"Weekly": (6, 8), "Monthly": (26, 35), "Quarterly": (84, 98), "Yearly": (350, 380)}  # Days between two.
FEWEST = 3
STEADY_SHARE = 2 / 3  # Of the intervals. A mail may be missing, and a price may jump.
LARGEST_CHANGE = Decimal("1.5")


def recurring(sheet: Sheet, charges: dict[str, list[Charge]], today: date) -> Listing:
    """Those that are still running come first."""
    entries = []
    for in_currency in charges.values():
        paid = (each for each in in_currency if each.spend > 0 and each.row.day and each.row.text("Counterparty"))
        for series in grouped(sorted(paid, key=_day), lambda row: row.word("Counterparty")).values():
            if whole := _entry(series, today):
                entries.append(whole)
            else:  # A subscription may hide among a shop's other sales.
                by_price = grouped(series, lambda row: row.text("Spend")).values()
                entries += filter(None, (_entry(each, today) for each in by_price))
    entries.sort(key=lambda entry: (entry.extra["Status"] == "Running", entry.extra["Latest"]), reverse=True)
    return Listing(
        columns=["Counterparty", "Rhythm", "Spend", "Charges", "Total", "Latest", "Status"],
        entries=entries,
        empty=sheet.lacks("Spend", "Counterparty") or "No charge has come three times at a steady interval.",
    )


def _entry(series: list[Charge], today: date) -> Entry | None:
    if len(series) < FEWEST:
        return None
    gaps = [
        _day(later) - _day(earlier)
        for earlier, later in pairwise(series)
        if max(earlier.spend, later.spend) <= LARGEST_CHANGE * min(earlier.spend, later.spend)
    ]
    for rhythm, (shortest, longest) in RHYTHMS.items():
        if sum(shortest <= gap <= longest for gap in gaps) >= STEADY_SHARE * (len(series) - 1):
            last = series[-1]
            extra = {
                "Rhythm": rhythm,
                "Charges": str(len(series)),
                "Total": money((each.spend for each in series), last.row.currency),
                "Latest": str(last.row.day),
                "Status": "Running" if today.toordinal() - _day(last) <= longest + 7 else "None seen since",
            }
            return Entry(last.row, extra)
    return None


def _day(charge: Charge) -> int:
    return (charge.row.day or date.min).toordinal()
