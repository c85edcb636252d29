from pathlib import Path

import pytest

from tests.support.finance import page, row_of, rows_of, summary


def cases(name):
    blocks = Path(__file__).with_name(name).read_text("utf-8").split("\n=== ")[1:]
    return [
        pytest.param(expected, text, id=title) for title, expected, text in (each.split("\n", 2) for each in blocks)
    ]


@pytest.mark.parametrize(("expected", "text"), cases("invoices.txt"))
def test_an_invoice_is_read_alike_in_a_mail_and_as_a_loose_file(expected, text):
    assert summary(row_of(pages=[page(text)], From="no-reply@relay.example")) == expected
    assert summary(row_of("", "", pages=[page(text)], From=None, To=None, Date=None)) == expected


@pytest.mark.parametrize(("expected", "text"), cases("mails.txt"))
def test_a_mail_is_read(expected, text):
    assert " && ".join(map(summary, rows_of(*text.split("\n", 1)))) == expected


@pytest.mark.parametrize(("place", "text"), cases("doubtful.txt"))
def test_what_the_rules_cannot_settle_is_flagged(place, text):
    rows = rows_of(pages=[page(text)]) if place == "file" else rows_of(*text.split("\n", 1))
    assert [row["Needs_Review"] for row in rows] == [True]
