import csv
import hashlib
import json
from datetime import date, datetime
from io import BytesIO, StringIO
from pathlib import Path

import openpyxl
import pytest

from inboxos import Installation, MailError, Period, Reporter, UsageError, export, import_mail, load_settings
from inboxos.commands.export import workbook
from inboxos.commands.export.rows import mail_rows
from inboxos.commands.export.text_formats import write_csv, write_jsonl
from inboxos.rows import Column, FieldType
from tests.support.cli import inboxos
from tests.support.documents import make_pdf
from tests.support.mails import make_mail, make_receipt


def as_csv(kind, cell):
    write_csv(file := BytesIO(), [Column("Größe", kind)], [{"Größe": cell}])
    assert file.getvalue().startswith("\ufeffGröße\r\n".encode())
    return list(csv.reader(StringIO(file.getvalue().decode(), newline="")))[1][0]


def as_xlsx(kind, *cells):
    workbook.write_xlsx(file := BytesIO(), "sheet", [Column("A", kind)], [{"A": cell} for cell in cells])
    return openpyxl.load_workbook(file).active["A2"]


def archived(installation):
    return {record.key: (record.labels, record.received) for record in installation.ledger.view().records()}


def imported_again(installation, tmp_path):
    export(installation, "mail", tmp_path / "out.mbox")
    with Installation(load_settings(inboxos_home=tmp_path / "second")) as second:
        import_mail(second, [tmp_path / "out.mbox"], archive_only=True)
        return archived(second)


@pytest.mark.parametrize(
    ("period", "row", "held"),
    [
        (Period(), {}, True),
        (Period(year=2025), {"Received": None}, False),
        (Period(year=2025), {"Date": "2024-12-31", "Received": "2025-01-02T00:00:00Z"}, False),
        (Period(year=2025), {"Date": None, "Received": "2025-01-02T00:00:00Z"}, True),
        (Period(year=2025), {"Date": "last week", "Received": "2025-01-02T00:00:00Z"}, True),
        (Period(after=date(2025, 3, 4)), {"Date": "2025-03-04"}, True),
        (Period(before=date(2025, 3, 4)), {"Date": "2025-03-04"}, False),
        (Period(year=2025, after=date(2024, 1, 1)), {"Date": "2024-06-01"}, False),
    ],
)
def test_a_row_is_in_a_period_by_its_date_or_else_its_arrival(period, row, held):
    assert period.holds(row) is held


@pytest.mark.parametrize(
    ("kind", "cell", "written"),
    [
        ("line", "=1+1", "'=1+1"),
        ("line", " @SUM(A1)", "' @SUM(A1)"),
        ("line", "-5", "'-5"),
        ("line", "a;=1+1", "a;'=1+1"),
        ("text", "a\n+SUM(A1)\n- milk", "a\n'+SUM(A1)\n- milk"),
        ("line", 'Café, "Zürich"\x1b', 'Café, "Zürich"\ufffd'),
        ("phone", "+44 20 7946 0000", "'+44 20 7946 0000"),
        ("amount", "-10.50", "-10.50"),
        ("amount", "-1+1", "'-1+1"),
        ("reference", "000417", "'000417"),
        ("reference", "12345678901234567890", "'12345678901234567890"),
        ("reference", "2025-03", "'2025-03"),
        ("reference", "3391", "3391"),
        ("date", "2025-03-04", "2025-03-04"),
        ("time", "2025-03-04T09:30:00Z", "2025-03-04 09:30:00"),
        ("flag", False, "FALSE"),
        ("line", None, ""),
    ],
)
def test_csv_has_no_formula_and_loses_no_digit(kind, cell, written):
    assert as_csv(FieldType(kind), cell) == written


@pytest.mark.parametrize(
    ("kind", "cell", "value"),
    [
        ("amount", "-10.50", -10.5),
        ("amount", "12345678901234567.89", "12345678901234567.89"),
        ("amount", "NaN", "NaN"),
        ("date", "2025-03-04", datetime.fromisoformat("2025-03-04")),
        ("date", "1850-01-01", "1850-01-01"),
        ("date", "soon", "soon"),
        ("time", "2025-03-04T09:30:00Z", datetime.fromisoformat("2025-03-04T09:30")),
        ("flag", True, True),
        ("reference", "000417", "000417"),
        ("line", "=1+1", "=1+1"),
        ("line", "{=1+1}", "{=1+1}"),
        ("line", "<r><f>1+1</r>", "<r><f>1+1</r>"),
    ],
)
def test_xlsx_cells_are_typed_and_text_stays_text(kind, cell, value):
    found = as_xlsx(FieldType(kind), cell)
    assert (found.value, type(found.value)) == (value, type(value))
    assert found.data_type != "f"


def test_what_excel_cannot_hold_is_refused_not_cut(monkeypatch):
    with pytest.raises(UsageError, match="32,767"):
        as_xlsx(FieldType.TEXT, "😀" * 20_000)
    monkeypatch.setattr(workbook, "MOST_ROWS", 2)
    with pytest.raises(UsageError, match="holds 2 rows"):
        as_xlsx(FieldType.TEXT, "a", "b", "c")


def test_a_json_line_is_one_line_for_every_reader():
    write_jsonl(file := BytesIO(), [row := {"Subject": "é\u2028\x85\x9b\n"}])
    assert [json.loads(line) for line in file.getvalue().decode().splitlines()] == [row]


def test_a_failed_export_leaves_the_old_file(installation, add, home, tmp_path):
    add(make_mail("lost"))
    (folder := tmp_path / "out").mkdir()
    assert export(installation, "mail", folder / "all.mbox") == 1
    before = (folder / "all.mbox").read_bytes()
    next(home.glob("store/eml/**/*.eml")).unlink()
    with pytest.raises(MailError, match="missing"):
        export(installation, "mail", folder / "all.mbox")
    assert [(each.read_bytes(), each.stat().st_mode & 0o777) for each in folder.iterdir()] == [(before, 0o600)]


@pytest.mark.parametrize(
    ("module", "name", "options", "message"),
    [
        ("finanse", "a.csv", {}, "no module"),
        ("finance", "a.xls", {}, "--format jsonl or csv or xlsx"),
        ("mail", "a.csv", {}, "--format jsonl or mbox"),
        ("mail", "out", {"with_documents": True}, "needs a module"),
        ("finance", "nowhere/a.csv", {}, "Choose another folder"),
        ("finance", "", {"format": "csv"}, "is a folder"),
        ("finance", "..", {"with_documents": True}, "not an empty folder"),
    ],
)
def test_a_wrong_request_says_what_to_give(installation, tmp_path, module, name, options, message):
    with pytest.raises(UsageError, match=message):
        export(installation, module, tmp_path / name, **options)


def test_mail_lines_name_files_but_not_pictures_that_the_body_shows(installation, add):
    mail = make_mail("files", html='<img src="cid:logo">', files={"logo.png": b"x", "Köln.pdf": b"y"})
    add(mail.replace(b"Content-Type: image/png\n", b"Content-Type: image/png\nContent-ID: <logo>\n"))
    (row,) = mail_rows(installation)
    assert (row["Attachments"], row["Labels"], row["Outcome"]) == (["Köln.pdf"], ["inbox"], "waiting")
    assert list(mail_rows(installation, Period(year=2024))) == []


def test_an_mbox_imports_again_to_the_same_archived(installation, tmp_path):
    quoting = "From me Tue Mar  4 09:30:00 2025\nSubject: inner\n\n>From here\n"
    mails = [
        make_mail("quoting", quoting, Content_Length="3"),
        make_mail("labels", X_Gmail_Labels='Büro,"a, b"').replace(b"\n", b"\r\n"),
        make_mail("no line break").rstrip(),
        make_mail("classic").replace(b"\n", b"\r"),
        b"\xef\xbb\xbf" + make_mail("marked"),
        make_mail("cut").partition(b"Content-Type")[0]
        + b'Content-Type: multipart/mixed; boundary="b"\n\n--b\nContent-Type: message/rfc822\n',
        make_mail("undated", Date=None),
        make_mail("binary", files={"a.bin": bytes(range(256))}),
    ]
    (folder := tmp_path / "in" / "Rechnungen, älter").mkdir(parents=True)
    for number, mail in enumerate(mails):
        (folder / f"{number}.eml").write_bytes(mail)
    import_mail(installation, [tmp_path / "in"], archive_only=True)
    first = archived(installation)
    assert len(first) == len(mails) and all(labels for labels, _ in first.values())
    assert imported_again(installation, tmp_path) == first


def test_public_mail_keeps_its_keys_through_an_mbox(installation, shared, tmp_path):
    import_mail(installation, [shared / "mail/eml", shared / "mail/mbox/complex.mbox"], archive_only=True)
    assert imported_again(installation, tmp_path).keys() == archived(installation).keys()


def test_a_mail_that_an_mbox_cannot_hold_is_named(installation, tmp_path):
    class Listener(Reporter):
        def event(self, name, **fields):
            messages.append(fields["message"])

    head = b"From: a@sender.example\nSubject: raw\nContent-Type: image/png\nContent-Transfer-Encoding: binary\n\n"
    (tmp_path / "raw.eml").write_bytes(head + b"\0\1\2")
    import_mail(installation, [tmp_path / "raw.eml"], archive_only=True)
    installation.reporter, messages = Listener(), []
    assert len(imported_again(installation, tmp_path)) == 1
    assert [next(iter(archived(installation))) in message for message in messages] == [True]


def test_each_row_gets_its_own_pdf_and_those_of_no_other_row(installation, add, rows_from, tmp_path):
    files = {f"{name}.pdf": make_pdf([name]) for name in ("one", "two", "terms")}
    rows_from(*(hashlib.sha256(files[name]).hexdigest() for name in ("one.pdf", "two.pdf")), Counterparty="../A/B")
    add(make_mail("two invoices", files=files), process=True)
    folder = tmp_path / "for/accountant"
    assert export(installation, "finance", folder, with_documents=True) == 2
    _, *rows = openpyxl.load_workbook(folder / "finance.xlsx").active.rows
    assert [(folder / row[0].hyperlink.target).read_bytes() for row in rows] == [files["one.pdf"], files["two.pdf"]]
    assert [(folder / row[-1].value).read_bytes() for row in rows] == [files["terms.pdf"]] * 2
    assert rows[0][0].value.startswith("2025-03-04_A-B_")
    assert {each.stat().st_mode & 0o077 for each in (folder, *folder.iterdir())} == {0}


def test_a_row_with_no_pdf_gets_a_page_that_loads_and_runs_nothing(installation, add, rows_from, tmp_path):
    html = '<script>go()</script><img src="https://t.example/p"><table><tr><td>&lt;b&gt;Total<td>10.50</table>'
    attached = b'<html><body onload="go()"><p>Paid by card</p></body></html>'
    rows_from(hashlib.sha256(attached).hexdigest())
    add(make_mail("<script>", "", html=html, files={"receipt.html": attached}), process=True)
    export(installation, "finance", tmp_path / "out", format="csv", with_documents=True)
    (page,) = (each.read_text() for each in tmp_path.glob("out/*.html"))
    assert "<td>&lt;b&gt;Total</td><td>10.50</td>" in page and "Paid by card" in page
    assert not any(each in page for each in ("<script", "<img", "t.example/p", "go()"))


@pytest.mark.parametrize("command", [["export", "finance"], ["review"]])
def test_an_answer_from_unfinished_tables_says_so(command):
    assert "No mail has been archived" in inboxos(*command).stderr
    Path("receipt.eml").write_bytes(make_receipt(1))
    inboxos("import", "receipt.eml", "--archive-only")
    assert "Rows may be missing" in inboxos(*command).stderr
    inboxos("process")
    assert inboxos(*command, stdin="").stderr == ""
