from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given
from hypothesis import strategies as st

from inboxos.extract.values.amounts import find_amounts
from inboxos.extract.values.candidate import Passage, evidence_line
from inboxos.extract.values.currencies import currencies_of
from inboxos.extract.values.labels import labelled


def amounts(text, **options):
    return find_amounts(Passage(text=text, **options))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("35,27", "35.27"),
        ("1.234,50", "1234.50"),
        ("1'234.50", "1234.50"),
        ("1 234,50", "1234.50"),
        ("1,23,456.00", "123456.00"),
        ("-$5.00", "-5.00"),
        ("€ -5,00", "-5.00"),
        ("($5.00)", "-5.00"),
        ("5,00-", "-5.00"),
        ("KWD 1.250", "1.250"),
        ("¥1,200", "1200.00"),
        ("1.200 €", "1200.00"),
        ("CHF 45.–", "45.00"),
        ("12€50", "12.50"),
        ("(JPY)\t13,200", "13200.00"),
    ],
)
def test_every_way_of_writing_a_number_gives_the_right_decimal(text, value):
    assert [(each.value, each.doubt) for each in amounts(f"Total {text}")] == [(value, "")]


@given(
    st.integers(1, 10**10),
    st.sampled_from(
        ["en_US", "en_IN", "de_DE", "de_CH", "fr_FR", "es_ES", "it_IT", "nl_NL", "pl_PL", "sv_SE", "pt_BR"]
    ),
)
def test_what_a_locale_writes_is_read_back(cents, locale):
    amount = Decimal(cents) / 100
    assert [Decimal(each.value) for each in amounts("Total: " + format_currency(amount, "EUR", locale=locale))] == [
        amount
    ]


@pytest.mark.parametrize("text", ["12.03.2025", "19,00 %", "version 1.2.30", "at 10:30", "order 4711", "$3.50 million"])
def test_other_figures_are_not_amounts(text):
    assert amounts(text) == []


@pytest.mark.parametrize("text", ["$1.250", "€1,250", "Total 3 450.00"])
def test_a_number_with_two_readings_is_doubted(text):
    assert amounts(text)[0].doubt


@pytest.mark.parametrize(
    ("text", "sender", "code", "is_sure"),
    [
        ("Gesamt 40,00 $", "shop@laden.de", "USD", False),
        ("Total $40.00", "", "USD", False),
        ("Total $40.00\nAll prices in CAD", "", "CAD", True),
        ("Total $40.00", "shop@store.com.au", "AUD", True),
        ("Total $40.00\n1 Main St, Salem, MA 01970", "", "USD", True),
        ("Att betala 40,00 kr, och tack för att du handlar", "", "SEK", False),
        ("Total 40,00 kr", "post@butikk.no", "NOK", True),
    ],
)
def test_a_shared_sign_is_settled_by_evidence_and_never_by_language(text, sender, code, is_sure):
    [amount] = amounts(text, sender=sender)
    codes, sure = currencies_of(amount.unit, amount.passage)
    assert (codes[0], sure) == (code, is_sure)


@pytest.mark.parametrize(
    "text",
    [
        "Postage 1.00 Déposit: 21.20",
        "Postage\t1.00\nDEPOSIT\tEUR\t21.20",
        "Deposit\n\n21.20",
        "Postage\tDeposit\n1.00\t21.20",
        "Postage\nDeposit\nRest\n1.00\n21.20\n3.00",
    ],
)
def test_a_label_is_found_to_the_left_and_above(text):
    assert [each.value for each in labelled(amounts(text), ["deposit"])] == ["21.20"]


def test_evidence_quotes_the_words_and_names_the_part():
    assert evidence_line("Amount", amounts("Total\t21.20")[0]) == 'Amount: "Total 21.20" (body)'
