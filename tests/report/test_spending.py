from datetime import date, timedelta
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inboxos.commands.period import Period
from tests.report.pages import add, paid, written
from tests.support.memory import MemoryTables

CHARGES = st.fixed_dictionaries(
    {
        "Spend": st.decimals(-(10**6), 10**6, places=2).map(str),
        "Currency": st.sampled_from(["EUR", "GBP"]),
        "Date": st.none() | st.dates(date(2022, 1, 1), date(2026, 1, 1)).map(str),
        "Received": st.none(),
        "Counterparty": st.none() | st.text("abcD", max_size=2),
        "Needs_Review": st.booleans(),
    }
)


@settings(max_examples=6)
@given(rows=st.lists(CHARGES, min_size=12, max_size=40))
def test_every_chart_adds_up_to_the_sum_of_spend(installation, rows):
    installation.tables = MemoryTables()
    add(installation, "finance", *rows)
    spending = written(installation).spending
    assert spending.keys() == {row["Currency"] for row in rows}
    for currency, years in spending.items():
        for year, view in years.items():
            own = [row for row in rows if row["Currency"] == currency and year in ("All", str(row["Date"])[:4])]
            for bars in ([view["whole"]], view["times"], view["categories"], view["counterparties"]):
                assert sum(Decimal(bar["total"]) for bar in bars) == sum(Decimal(row["Spend"]) for row in own)
                flagged = sum(Decimal(row["Spend"]) for row in own if row["Needs_Review"])
                assert sum(Decimal(bar["flagged"]) for bar in bars) == flagged


def test_sums_are_exact_in_each_currencys_own_digits(installation):
    rows = [paid("0.10"), paid("0.20", Currency=" eur"), paid("90071992547409930.01"), paid("1200", Currency="JPY")]
    add(installation, "finance", *rows, paid("1.250", Currency="KWD"))
    totals = {currency: years["All"]["whole"]["total"] for currency, years in written(installation).spending.items()}
    assert totals == {"EUR": "90071992547409930.31", "JPY": "1200", "KWD": "1.250"}


def test_the_page_opens_on_last_year_or_on_the_whole_period(installation):
    add(installation, "finance", paid("1.00", "2024-05-01"), paid("1200.00", "2025-02-01"), paid("4.00", "2026-01-01"))
    assert "Spent in 2025 1,200.00 EUR" in written(installation).text
    assert "Spent in 2024 1.00 EUR" in written(installation, period=Period(year=2024)).text
    page = written(installation, period=Period(after=date(2024, 4, 6), before=date(2025, 4, 6)))
    assert "Spent in all 1,201.00 EUR" in page.text
    assert "from 6 April 2024 before 6 April 2025" in page.text
    assert len(page.rows) == 2


def test_money_that_would_be_dropped_or_miscounted_is_listed(installation):
    odd = {
        "Not counted: it has no currency.": paid("1.00", Currency=None),
        "Not counted: Spend is not a number.": paid("2.00", Spend="NaN"),
        "Not counted: Spend is empty.": paid("3.00", Spend=None),
        "Not counted until it is reviewed.": paid("4.00", Spend=None, Needs_Review=True),
        "Not counted: the row that it repeats is gone or has no amount.": paid("5.00", Spend=None, Duplicate_Of="x-1"),
        "Counted as Spend, which does not follow from Amount, Kind and Direction.": paid("10.00", Amount="99.00"),
        "Counted as Spend, though it is marked as a duplicate.": paid("20.00", Duplicate_Of="first-1"),
        "Counted as Spend: Amount is not a positive number.": paid("40.00", Amount="about forty"),
    }
    sound = [
        paid("100.00", Key="first-1"),
        paid("100.00", Spend=None, Duplicate_Of="first-1"),
        paid("7.00", Spend="-7.00", Kind="refund", Direction="in"),
        paid("500.00", Spend=None, Direction="in"),
        paid("600.00", Spend=None, Kind="statement"),
    ]
    add(installation, "finance", *odd.values(), *sound)
    page = written(installation)
    assert page.listed("oddities", "Why") == [(why,) for why in odd]
    assert page.spending["EUR"]["All"]["whole"]["total"] == "163.00"
    assert "8 rows do not add up" in page.text


def every(days, amounts, last=date(2026, 3, 1), **cells):
    return [paid(amount, str(last - timedelta(days * back)), **cells) for back, amount in enumerate(amounts)]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (every(30, ["12.00", "10.00", "10.00"]), [("Monthly", "12.00", "32.00", "Running")]),
        (every(365, ["80.00"] * 3, date(2024, 1, 1)), [("Yearly", "80.00", "240.00", "None seen since")]),
        (every(30, ["5.00"] * 4) + every(11, ["71.00", "3.20", "18.00"]), [("Monthly", "5.00", "20.00", "Running")]),
        (every(30, ["5.00"] * 2), []),
        (every(30, ["5.00", "90.00", "14.00"]), []),
        (every(17, ["5.00"] * 6), []),
    ],
)
def test_only_steady_charges_are_called_recurring(installation, rows, expected):
    add(installation, "finance", *rows)
    assert written(installation).listed("recurring", "Rhythm", "Spend", "Total", "Status") == expected
