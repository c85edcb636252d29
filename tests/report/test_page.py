import stat
from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from inboxos.modules import load_prompts
from tests.report.pages import Page, add, paid, written
from tests.support.cli import ROOT, inboxos
from tests.support.memory import MemoryTables

TYPED = ["", " ", "n/a", "-0", "1e9", "NaN", "12,50", "9999-12-31", "0001-01-01", "2026-03-11", "invoice", "</script>"]


def test_report_of_the_example_mailbox_through_the_cli(tmp_path):
    inboxos("import", ROOT / "examples/inbox.mbox")
    assert "Wrote" in inboxos("report", "-o", "all.html").stdout
    totals = {code: years["All"]["whole"]["total"] for code, years in Page(tmp_path / "all.html").spending.items()}
    assert totals == {"GBP": "2910.52", "EUR": "541.20"}
    assert stat.S_IMODE((tmp_path / "all.html").stat().st_mode) == 0o600
    inboxos("report", "--year", "2025")
    assert Page(tmp_path / "inboxos-report.html").data["years"] == ["2025", "All"]


def test_a_place_that_cannot_be_written_is_named():
    assert "Choose another folder" in inboxos("report", "-o", "nowhere/report.html", status=2).stderr


def test_with_no_mail_every_section_says_so(installation, home):
    text = written(installation).text
    for words in ("There is no mail yet", "No spending has been found", "No bill in your mail", "No row needs review"):
        assert words in text
    assert not home.exists()


def test_modules_may_be_off_changed_or_new(installation, tmp_path):
    heads = {
        "promotions": "enabled: false",
        "finance": "description: money\nfields: {Sum: amount, Kind: flag}",
        "parcels": "description: parcels\nfields: {Carrier: line}",
    }
    for name, head in heads.items():
        (tmp_path / f"inboxos-extract-{name}.md").write_text(f"---\n{head}\n---\nRead it.")
    installation.prompts = load_prompts(tmp_path)
    add(installation, "finance", {"Sum": "5.00", "Kind": True})
    add(installation, "parcels", {"Carrier": "Swift", "Needs_Review": True, "Evidence": "by Swift"})
    page = written(installation)
    assert "The promotions module is switched off." in page.text
    assert "The finance module has no Spend or Currency field." in page.text
    assert page.listed("flagged", "Carrier", "Evidence") == [("Swift", "by Swift")]


def test_markup_in_a_cell_stays_in_its_cell(installation):
    text = "</script><!--<img src=x>{{ 7 * 7 }}"
    add(installation, "crm", {"Contact": text, "Next_Step": text})
    add(installation, "finance", paid("1.00", Currency=text))
    page = written(installation)
    assert page.listed("steps", "Contact") == [(text,)]
    assert "<img" not in page.html.lower()
    assert page.html.count("</script>") == 2


@settings(max_examples=6)
@given(random=st.randoms(use_true_random=True))
def test_whatever_was_typed_no_row_is_lost(installation, random):
    installation.tables = MemoryTables()
    for name, module in installation.prompts.modules.items():
        rows = ({column.name: random.choice(TYPED) for column in module.columns} for _ in range(30))
        add(installation, name, *rows)
    assert len(written(installation).rows) == 120


def test_unfinished_work_is_told_at_the_top(tmp_path):
    (tmp_path / "one.eml").write_text(f"From: a@b.example\nSubject: Hi\nDate: {date(2025, 1, 1):%d %b %Y} 09:00\n\nHi")
    inboxos("import", "one.eml", "--archive-only")
    inboxos("report")
    text = Page(tmp_path / "inboxos-report.html").text
    assert "Some mail is not in these figures yet" in text
    assert "1 mail waits to be read" in text
