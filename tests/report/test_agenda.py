from datetime import date

import pytest

from inboxos.commands.period import Period
from tests.report.pages import add, paid, written
from tests.support.mails import make_mail
from tests.support.world import World


def invoice(day, due, **cells):
    return paid("50.00", day, Due_Date=due, **{"Kind": "invoice", "Key": "bill-1"} | cells)


def linked(kind, day, **cells):
    return paid("50.00", day, Kind=kind, Duplicate_Of="bill-1", Spend=None, **cells)


OPEN = invoice("2026-03-01", "2026-03-20")


@pytest.mark.parametrize(
    ("rows", "statuses", "due"),
    [
        ([OPEN], ["Due in 10 days"], 1),
        ([invoice("2026-03-01", "2026-03-10")], ["Due today"], 1),
        ([invoice("2019-03-01", "2019-03-20")], [], 0),
        ([invoice("2026-02-01", "2026-03-01")], ["Date passed; no payment seen"], 0),
        ([invoice("2026-03-01", "on receipt")], ["No due date given"], 0),
        ([invoice("2026-03-01", "2026-03-20", Direction="in")], [], 0),
        ([OPEN, linked("receipt", "2026-03-01")], [], 0),
        ([OPEN, linked("payment", "2026-03-05")], [], 0),
        ([OPEN, linked("reminder", "2026-03-08", Due_Date="2026-03-25")], ["Due in 15 days"], 1),
        ([OPEN, linked("receipt", "2026-02-25")], ["Perhaps paid: a receipt came first"], 0),
        ([OPEN, linked("receipt", "2026-03-02"), linked("reminder", "2026-03-08")], ["Due in 10 days"], 1),
    ],
)
def test_a_bill_is_due_only_as_far_as_mail_can_tell(installation, rows, statuses, due):
    add(installation, "finance", *rows)
    page = written(installation)
    assert page.listed("bills", "Status") == [(status,) for status in statuses]
    assert ("Bills due 1 50.00 EUR" if due else "Bills due 0 None") in page.text


def test_a_receipt_outside_the_period_still_settles_its_bill(installation):
    add(installation, "finance", OPEN, linked("receipt", "2026-03-05"))
    assert written(installation, period=Period(before=date(2026, 3, 3))).listed("bills", "Status") == []


def test_offers_that_still_run_are_listed_once_with_the_first_to_end_first(installation):
    offers = [
        {"Code": "LATER", "Expires": "2026-04-09"},
        {"Code": "LATER", "Expires": "2026-04-09"},
        {"Code": "LAST", "Expires": "2026-03-10"},
        {"Code": "GONE", "Expires": "2026-03-09"},
        {"Code": "NEW"},
        {"Code": "OLD", "Received": "2019-01-01T00:00:00Z"},
    ]
    add(installation, "promotions", *offers)
    expected = [("LAST", "Ends today"), ("LATER", "Ends in 30 days"), ("NEW", "No end date known")]
    assert written(installation).listed("offers", "Code", "Status") == expected


def test_a_step_is_open_until_the_owner_has_written_back(tmp_path, monkeypatch):
    def sent(to, day=5, **headers):
        own = {"From": "robin@studio.example", "To": f"{to}@client.example", "Date": f"{day} Mar 2026 09:00:00 +0000"}
        return make_mail(f"For {to}", "", **own | headers)

    def asks(name, received="2026-03-03T09:00:00Z", **cells):
        own = {"Contact": name, "Email": f"{name}@client.example", "Message_ID": f"{name}@id", "Received": received}
        return own | {"Next_Step": "Send a quote"} | cells

    world = World(tmp_path, monkeypatch)
    world.receive(sent("written"), sent("desk", In_Reply_To="<thread@id>"), sent("dated"), labels=("Sent",))
    world.receive(sent("early", day=1), labels=("Sent",))
    world.receive(sent("draft"), labels=("Drafts",))
    world.run("poll")
    with world.open() as installation:
        rows = [*map(asks, ("written", "thread", "early", "draft")), asks("dated", Follow_Up_Date="2026-04-01")]
        add(installation, "crm", *rows, asks("ancient", "2019-01-01T09:00:00Z"), asks("chatty", Next_Step=None))
        page = written(installation)
    expected = [("early", "No reply seen"), ("draft", "No reply seen"), ("dated", "You replied")]
    assert page.listed("steps", "Contact", "Status") == expected
    assert "Waiting for your answer 2" in page.text
