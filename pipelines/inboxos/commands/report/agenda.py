"""What still matters today: bills, offers, next steps and news.

Mail does not tell of a bill paid at the bank or of a question answered by phone, so old ones are not called open.
"""

from collections.abc import Callable, Iterable
from datetime import date

from inboxos.commands.report.sheets import Entry, Listing, Row, Sheet, money, oldest_first

RECENT_DAYS = 30
UNANSWERED_DAYS = 60
SOON_DAYS = 7
NEWSLETTERS = 100


def bills(sheet: Sheet, today: date) -> Listing:
    """One entry for each bill, however many mails tell of it."""
    events: dict[str, list[Row]] = {}
    for place, row in enumerate(sorted([*sheet.rows, *sheet.outside], key=_arrival)):
        events.setdefault(row.text("Duplicate_Of") or row.text("Key") or str(place), []).append(row)
    entries = filter(None, (_bill(rows, today) for rows in events.values()))
    return Listing(
        columns=[*sheet.having("Counterparty", "Reference", "Amount", "Due_Date"), "Status"],
        entries=_by_date(entries, "Due_Date"),
        empty=sheet.lacks("Kind", "Due_Date") or "No bill in your mail is waiting to be paid.",
    )


def _bill(rows: list[Row], today: date) -> Entry | None:
    demands = [row for row in rows if row.word("Kind") in ("invoice", "reminder") and row.word("Direction") != "in"]
    shown = [row for row in demands if row.number is not None]
    receipts = [row for row in rows if row.word("Kind") in ("receipt", "payment")]
    if not shown or (receipts and _arrival(receipts[-1]) >= _arrival(demands[-1])):
        return None
    row, due = shown[-1], max(filter(None, (each.date("Due_Date") for each in demands)), default=None)
    dated = {"Due_Date": str(due)} if due else {}
    if receipts and demands[-1].word("Kind") != "reminder":
        # What came before the invoice may be a payment, or only an order's confirmation.
        return Entry(row, dated | {"Status": "Perhaps paid: a receipt came first"}) if due and due >= today else None
    if due and due >= today:
        return Entry(row, dated | _countdown("Due", due, today))
    # A reminder is news even if the dates that it quotes are old.
    asked = demands[-1].date("Received") if demands[-1].word("Kind") == "reminder" else demands[-1].day
    if _within(due, RECENT_DAYS, today) or _within(asked, RECENT_DAYS, today):
        return Entry(row, dated | {"Status": "Date passed; no payment seen" if due else "No due date given"})
    return None


def _arrival(row: Row) -> date:
    return row.date("Received") or row.day or date.min


def owed(entries: list[Entry]) -> dict[str, str]:
    """The sum of these bills in each currency."""
    currencies = sorted({entry.row.currency for entry in entries} - {""})
    return {
        currency: money(
            filter(None, (it.row.amount("Amount") for it in entries if it.row.currency == currency)), currency
        )
        for currency in currencies
    }


def offers(sheet: Sheet, today: date) -> Listing:
    """A code that was sent several times is listed once, as its latest mail has it."""
    latest = {
        (row.word("Merchant"), row.word("Code") or (row.word("Offer") or row.word("Subject"), row.text("Expires"))): row
        for row in sorted(oldest_first(sheet.rows), key=lambda row: row.date("Expires") is not None)
    }
    entries = []
    for row in latest.values():
        if expires := row.date("Expires"):
            if expires >= today:
                entries.append(Entry(row, _countdown("Ends", expires, today)))
        elif row.text("Code") and _within(row.day, RECENT_DAYS, today):
            entries.append(Entry(row, {"Status": "No end date known"}))
    return Listing(
        columns=[*sheet.having("Merchant", "Offer", "Code", "Expires"), "Status", *sheet.having("Link")],
        entries=_by_date(entries, "Expires"),
        empty=sheet.lacks("Expires") or "No offer is running just now.",
    )


def next_steps(sheet: Sheet, today: date, answered: Callable[[list[Row]], set[int | None]]) -> Listing:
    """`answered` gives the numbers of those rows that the owner has replied to. A date to come stays listed even so."""
    rows = [
        row
        for row in sheet.rows
        if _within(row.date("Follow_Up_Date"), RECENT_DAYS, today)
        or (row.text("Next_Step") and _within(row.day, UNANSWERED_DAYS, today))
    ]
    replied, entries = answered(rows), []
    for row in oldest_first(rows):
        day = row.date("Follow_Up_Date")
        if row.number not in replied:
            soon = day is not None and (day - today).days <= SOON_DAYS
            entries.append(Entry(row, {"Status": "No reply seen", "_tone": "soon" if soon else "open"}))
        elif day and day >= today:
            entries.append(Entry(row, {"Status": "You replied"}))
    return Listing(
        columns=[
            *(sheet.having("Contact", "Company") or ["From"]),
            *sheet.having("Next_Step", "Follow_Up_Date"),
            "Status",
        ],
        entries=_by_date(entries, "Follow_Up_Date"),
        empty=sheet.lacks("Next_Step") or "Nobody seems to be waiting for you.",
    )


def newsletters(sheet: Sheet) -> Listing:
    return Listing(
        columns=[*(sheet.having("Source", "Topic", "Summary") or ["From", "Subject"]), "Received"],
        entries=[Entry(row) for row in oldest_first(sheet.rows)[::-1][:NEWSLETTERS]],
        empty=sheet.lacks() or "No newsletters yet.",
    )


def flagged(sheets: list[Sheet]) -> Listing:
    rows = oldest_first(row for sheet in sheets for row in sheet.rows if row.flagged)
    return Listing(
        columns=["Subject", "_module", "Review_Reason", "Evidence", "Received"],
        entries=[Entry(row) for row in reversed(rows)],
        empty="No row needs review.",
    )


def still_open(listing: Listing) -> list[Entry]:
    """The entries that surely call for action, the most pressing first."""
    return [entry for entry in listing.entries if "_tone" in entry.extra]


def _within(day: date | None, days: int, today: date) -> bool:
    return day is not None and (today - day).days <= days


def _countdown(verb: str, day: date, today: date) -> dict[str, str]:
    left = (day - today).days
    when = {0: "today", 1: "tomorrow"}.get(left, f"in {left:,} days")
    return {"Status": f"{verb} {when}", "_tone": "soon" if left <= SOON_DAYS else "open"}


def _by_date(entries: Iterable[Entry], name: str) -> list[Entry]:
    def order(entry: Entry) -> tuple[bool, str]:
        return "_tone" not in entry.extra, entry.extra.get(name) or str(entry.row.date(name) or date.max)

    return sorted(entries, key=order)
