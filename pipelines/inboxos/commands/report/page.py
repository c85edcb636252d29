"""Puts the page together. Rows travel as JSON, and the script draws those that are in view."""

import base64
import hashlib
from datetime import date, datetime
from decimal import Decimal
from functools import cache, partial
from pathlib import Path

import jinja2

from inboxos.commands.export.output import private_file
from inboxos.commands.period import ALL_TIME, Period
from inboxos.commands.report import agenda, spending
from inboxos.commands.report.recurring import recurring
from inboxos.commands.report.replies import answered
from inboxos.commands.report.sheets import Sheet, read_sheets
from inboxos.commands.status import status
from inboxos.common import Installation

_ASSETS = Path(__file__).with_name("assets")
_SCRIPTS = ("cells.js", "lists.js", "charts.js", "page.js")


def report(
    installation: Installation, path: Path | str, *, period: Period = ALL_TIME, today: date | None = None
) -> None:
    """Write the report as one HTML file that only its owner can read. `today` decides what is due or has expired."""
    with private_file(Path(path)) as file:
        page = _page(installation, period, today or datetime.now().astimezone().date())
        file.write(page.encode(errors="replace"))


def _page(installation: Installation, period: Period, today: date) -> str:
    sheets = list(read_sheets(installation, period))
    finance, promotions, crm, intel = (
        next((sheet for sheet in sheets if sheet.name == name), Sheet(name))
        for name in ("finance", "promotions", "crm", "intel")
    )
    charges = spending.charges(finance)
    spent = {currency: spending.breakdowns(each, currency) for currency, each in charges.items()}
    years = sorted({year for by_year in spent.values() for year in by_year} - {spending.ALL_YEARS})
    year = _opening_year(years, period, today)
    listings = {
        "oddities": spending.oddities(finance),
        "bills": agenda.bills(finance, today),
        "offers": agenda.offers(promotions, today),
        "steps": agenda.next_steps(crm, today, partial(answered, installation)),
        "recurring": recurring(finance, charges, today),
        "newsletters": agenda.newsletters(intel),
        "flagged": agenda.flagged(sheets),
    }
    data = {
        "sheets": [sheet.for_page() for sheet in sheets],
        "listings": {name: listing.for_page() for name, listing in listings.items()},
        "spending": list(spent.items()),
        "years": [*years, spending.ALL_YEARS],
        "year": year,
    }
    pressing = {name: agenda.still_open(listings[name]) for name in ("bills", "offers", "steps")}
    return _template().render(
        data=data,
        today=today,
        period=period,
        year=year if year in years else None,
        totals={currency: by_year[year].whole for currency, by_year in spent.items() if year in by_year},
        no_spending=finance.lacks("Spend", "Currency") or "No spending has been found in your mail.",
        listings=listings,
        pressing=pressing,
        waiting=list(dict.fromkeys(it.row.text("Contact") or it.row.text("From") for it in pressing["steps"])),
        owed=agenda.owed(pressing["bills"]),
        health=status(installation),
        style=_asset("page.css"),
        script="".join(map(_asset, _SCRIPTS)),
    )


def _opening_year(years: list[str], period: Period, today: date) -> str:
    """Last year, or else the nearest before it. A period that was asked for is shown whole."""
    if period != ALL_TIME:
        return years[0] if period == Period(year=period.year) and years else spending.ALL_YEARS
    return max((year for year in years if int(year) < today.year), default=min(years, default=spending.ALL_YEARS))


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":"), "default": vars}
    environment.filters |= {
        "figure": lambda number: f"{Decimal(number):,f}",
        "day": lambda day: f"{day.day} {day:%B %Y}",
        "digest": lambda text: "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode(),
    }
    return environment.from_string(_asset("page.html"))


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text("utf-8")
