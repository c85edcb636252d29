import signal
import subprocess

import pytest

from inboxos.commands.review import RowChangedError, flagged_rows
from inboxos.commands.typed import typed_cell
from inboxos.common import Installation
from inboxos.errors import RefusedError
from inboxos.modules import Field
from inboxos.rows import FieldType
from tests.report.pages import add, paid
from tests.support.cli import COMMAND, inboxos
from tests.support.world import PROMPTS, World, scripted_mail

FIELDS = {field.name: field for module in PROMPTS.modules.values() for field in module.fields}
FIELDS |= {"When": Field(name="When", type=FieldType.TIME), "Done": Field(name="Done", type=FieldType.FLAG)}
DOUBT = {"Needs_Review": True, "Review_Reason": "Two totals.", "Evidence": 'Amount: "Total 10.00" (body)'}


@pytest.fixture
def on_disk():
    with Installation() as installation:
        yield installation


def cells(table, *names):
    return [tuple(row.cells[name] for name in names) for row in table.rows()]


def test_each_decision_through_the_cli(on_disk):
    table = add(on_disk, "finance", *(paid("10.00", f"2025-05-0{day}", **DOUBT) for day in (5, 4, 3, 2, 1)))
    typed = ["a", "?", "c", "99", "amount", "ten", "12,50", "a", "d", "n", "s", "d", "y", "q", "a"]
    said = inboxos("review", stdin="\n".join(typed) + "\n").stdout
    expected = [("10.00", "10.00", False), ("12.50", "12.50", False), *[("10.00", "10.00", True)] * 2]
    assert cells(table, "Amount", "Spend", "Needs_Review") == expected
    for words in ("Two totals.", '"Total 10.00" (body)', "Give a number such as", "2 accepted, 1 deleted, 2 still"):
        assert words in said


def test_module_and_period_choose_the_rows_and_controls_never_reach_the_terminal(on_disk):
    text = "a\x1b]0;title\x07\x9b2J\u202eb"
    add(on_disk, "finance", paid("1.00", **DOUBT))
    row = dict.fromkeys(("Subject", "Contact", "Review_Reason", "Evidence"), text) | {"Needs_Review": True}
    table = add(on_disk, "crm", row, row | {"Received": "2020-01-01T00:00:00Z"})
    said = inboxos("review", "--module", "crm", "--year", "2026", stdin="m\nc\nRole\n\x1b[A\nChef\n").stdout
    assert "crm, 1 of 1" in said
    assert not set(said) & set("\x1b\x07\x9b\u202e")
    assert cells(table, "Role", "Needs_Review") == [("Chef", True), (None, True)]


def test_ctrl_c_keeps_what_was_decided(on_disk):
    table = add(on_disk, "finance", paid("1.00", **DOUBT), paid("2.00", **DOUBT))
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "review"], text=True, **pipes) as process:
        print("a", file=process.stdin, flush=True)
        next(line for line in process.stdout if "2 of 2" in line)
        process.send_signal(signal.SIGINT)
        assert "1 accepted" in process.stdout.read()
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert cells(table, "Needs_Review") == [(False,), (True,)]


def test_decisions_survive_a_replay(tmp_path, monkeypatch):
    world = World(tmp_path, monkeypatch)
    world.receive(*(scripted_mail(name, f"{name}?") for name in ("accepted", "corrected", "deleted", "skipped")))
    world.run("poll")
    with world.open() as installation:
        rows = {each.row.cells["Subject"]: each for each in flagged_rows(installation)}
        rows["accepted"].accept()
        rows["corrected"].correct(FIELDS["Direction"], "out")
        rows["corrected"].correct(FIELDS["Amount"], "7")
        rows["deleted"].delete()
    world.category = "travel"
    world.run("replay")
    assert sorted(cells(world.tables.tables["finance"], "Subject", "Spend", "Category", "Needs_Review")) == [
        ("accepted", "5.00", "office", False),
        ("corrected", "7.00", "travel", True),
        ("skipped", "5.00", "travel", True),
    ]


@pytest.mark.parametrize(
    ("row", "corrections", "spend"),
    [
        ({}, {"Amount": "3"}, "3.00"),
        ({}, {"Amount": ""}, None),
        ({}, {"Direction": "IN"}, None),
        ({}, {"Kind": "statement"}, None),
        ({}, {"Kind": "refund", "Direction": "in", "Amount": "4"}, "-4.00"),
        ({}, {"Spend": ""}, None),
        ({}, {"Spend": "5", "Reference": "A-1"}, "5.00"),
        ({"Spend": None}, {}, "10.00"),
        ({"Spend": None, "Duplicate_Of": "other-1"}, {"Amount": "3"}, None),
        ({"Spend": None, "Duplicate_Of": "other-1"}, {"Duplicate_Of": ""}, "10.00"),
        ({"Amount": "ten or so"}, {"Kind": "invoice"}, "10.00"),
    ],
)
def test_spend_follows_the_corrected_row(installation, row, corrections, spend):
    table = add(installation, "finance", paid("10.00", **DOUBT) | row)
    (flagged,) = flagged_rows(installation)
    for name, text in corrections.items():
        flagged.correct(FIELDS[name], text)
    flagged.accept()
    assert cells(table, "Spend", "Needs_Review") == [(spend, False)]


def test_what_cannot_be_written_changes_nothing(installation):
    table = add(installation, "finance", paid("10.00", Key="own-1", **DOUBT))
    (flagged,) = flagged_rows(installation)
    for name, text in [("Amount", "-3"), ("Duplicate_Of", "own-1"), ("Duplicate_Of", "unknown-1")]:
        with pytest.raises(RefusedError):
            flagged.correct(FIELDS[name], text)
    table.update({1: {"Amount": "999.00"}})
    with pytest.raises(RowChangedError):
        flagged.accept()
    table.refuses = lambda cells: True
    with pytest.raises(RefusedError, match="refused the row"):
        flagged.accept()
    assert cells(table, "Amount", "Duplicate_Of", "Needs_Review") == [("999.00", None, True)]


@pytest.mark.parametrize(
    ("name", "texts", "cell"),
    [
        ("Amount", ["1234.5", "1,234.50", "1.234,50", "1 234,50", "1'234.50", "€1234.50", "1234,50 EUR"], "1234.50"),
        ("Currency", ["gbp", "£"], "GBP"),
        ("Date", [" 2025-03-04 "], "2025-03-04"),
        ("When", ["2025-03-04 09:30", "2025-03-04T10:30+01:00"], "2025-03-04T09:30:00Z"),
        ("Done", ["Yes", "y"], True),
        ("Phone", ["+44 (20) 7946-0000"], "+44 (20) 7946-0000"),
        ("Links", ["https://a.example  http://b.example"], "https://a.example\nhttp://b.example"),
    ],
)
def test_values_are_taken_as_people_type_them(name, texts, cell):
    assert [typed_cell(FIELDS[name], text, "EUR") for text in texts] == [cell] * len(texts)


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("Amount", ["1,250", "1.250", "NaN", "1e5", "1.2.3", "12 50", "£5", "9" * 40]),
        ("Currency", ["$", "pounds"]),
        ("Date", ["3/4/25", "2025-02-30"]),
        ("Kind", ["bill"]),
        ("Email", ["ada", "ada@"]),
        ("Phone", ["call me"]),
        ("Link", ["javascript:x", "shop.example"]),
        ("Contact", ["x" * 1001]),
    ],
)
def test_values_that_are_wrong_or_ambiguous_are_refused(name, texts):
    for text in texts:
        with pytest.raises(RefusedError):
            typed_cell(FIELDS[name], text, "EUR")
