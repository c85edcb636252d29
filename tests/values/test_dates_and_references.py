from datetime import date

import pytest

from inboxos.extract.values.candidate import Passage
from inboxos.extract.values.dates import find_dates
from inboxos.extract.values.labels import labelled
from inboxos.extract.values.references import find_references


@pytest.mark.parametrize(
    "text",
    [
        *("2025-03-04", "2025-03-04T09:30:00Z", "04.03.2025", "4 March 2025", "March 4th, 2025", "04-MAR-25"),
        *("4. März 2025", "4 mars 2025", "4 de marzo de 2025", "4 marzo 2025", "4 mrt. 2025", "4 marca 2025"),
        *("2025年3月4日", "dated 4 Mar, 2025 at 10:30"),
    ],
)
def test_dates_are_read_in_many_languages(text):
    assert [(day.value, day.doubt) for day in find_dates(Passage(text=text))] == [("2025-03-04", "")]


@pytest.mark.parametrize("text", ["mar. 8 avr. 2025", "mar 8 de abril de 2025", "Mar 8 aprile 2025"])
def test_tuesday_is_not_march(text):
    assert [day.value for day in find_dates(Passage(text=text, sent=date(2025, 4, 8)))] == ["2025-04-08"]


@pytest.mark.parametrize(
    ("text", "sent", "value"),
    [
        ("7/10/14", date(2014, 7, 11), "2014-07-10"),
        ("7/10/14", date(2014, 10, 7), "2014-10-07"),
        ("7/10/14, due 7/24/14", None, "2014-07-10"),
        ("7/10/14 £5.00", None, "2014-10-07"),
        ("7/10/14\nSalem, MA 01970", None, "2014-07-10"),
        ("Votre facture du 7/10/14", None, "2014-10-07"),
    ],
)
def test_day_and_month_are_settled_by_the_mails_date_and_locale(text, sent, value):
    day = find_dates(Passage(text=text, sent=sent))[0]
    assert (day.value, day.doubt) == (value, "")


@pytest.mark.parametrize("text", ["7/10/14", "7/10/14 £5.00\nSalem, MA 01970"])
def test_an_order_that_nothing_settles_is_doubted(text):
    [day] = find_dates(Passage(text=text, sent=date(2015, 1, 20)))
    assert day.doubt
    assert {day.value, *day.others} == {"2014-07-10", "2014-10-07"}


@pytest.mark.parametrize("text", ["March 2025", "03/2025", "12", "31/02/2025", "0000-00-00", "10.1.2.3", "4 March"])
def test_no_date_is_made_of_less(text):
    assert find_dates(Passage(text=text)) == []


def test_a_date_with_no_year_takes_it_from_the_mail():
    assert find_dates(Passage(text="paid on 30 December", sent=date(2025, 1, 2)))[0].value == "2024-12-30"
    assert find_dates(Passage(text="ends August 3", sent=date(2025, 1, 2)), ahead=True)[0].value == "2025-08-03"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Tracking no. 1Z999AA10123456784.", "1Z999AA10123456784"),
        ("Tracking #JD-0042/7 sent on 04.03.2025", "JD-0042/7"),
        ("Tracking: RR 2025/17", "RR 2025/17"),
        ("Tracking\t9400 1000 0000", "9400 1000 0000"),
        ("Date\tTracking\n2025-03-04\tAB1234", "AB1234"),
    ],
)
def test_a_reference_is_found_by_its_label(text, value):
    assert labelled(find_references(Passage(text=text)), ["tracking"])[0].value == value
