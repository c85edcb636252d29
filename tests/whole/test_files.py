"""Attachments, all the way to rows."""

import io
import zipfile
from email import message_from_bytes, policy
from pathlib import Path

import pytest

import inboxos
from inboxos.process import opening
from inboxos.settings import load_settings
from tests.stack.programs import from_debian
from tests.support.documents import make_pdf, make_scan
from tests.support.mails import make_mail

INVOICE = [
    "Fernleaf Supplies Ltd",
    "Invoice number: 20417",
    "Invoice date: 4 March 2025",
    "Net amount\tEUR 100.00",
    "VAT 20%\tEUR 20.00",
    "Total\tEUR 120.00",
]
ROW = {
    "Counterparty": "Fernleaf Supplies",
    "Amount": "120.00",
    "Currency": "EUR",
    "Date": "2025-03-04",
    "Reference": "20417",
}


def finance_rows(installation):
    return [{name: row[name] for name in ROW} for row in inboxos.table_rows(installation, "finance")]


def with_files(files):
    return make_mail("Invoice", "Please find the invoice attached.", files=files, From="accounts@fernleaf.example")


def endless_pdf():
    """Each of forty forms draws the next one twice."""
    form = b"<</Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</X %d 0 R>>>>/Length 11>>stream\n/X Do /X Do\nendstream"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]/Contents 4 0 R/Resources<</XObject<</X 5 0 R>>>>>>",
        *(form % number for number in range(5, 45)),
    ]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % each for each in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>"


def test_a_pdf_that_hangs_its_parser_is_noted_and_the_rest_of_its_mail_is_read(monkeypatch):
    monkeypatch.setattr(opening, "FILE_SECONDS", 1.5)
    Path("a.eml").write_bytes(with_files({"endless.pdf": endless_pdf(), "invoice.pdf": make_pdf(INVOICE)}))
    with inboxos.Installation() as installation:
        assert inboxos.import_mail(installation, ["a.eml"])["failed"] == 0
        rows = {row["Amount"]: row["Needs_Review"] for row in inboxos.table_rows(installation, "finance")}
        assert rows == {"120.00": False, None: True}  # The unread file may be an invoice too.
        (result,) = installation.results.load(installation.ledger.view().records()).values()
    assert ["could not be read" in file.note for file in result.files] == [True, False]


@pytest.mark.stack
def test_an_invoice_gives_the_same_row_however_it_comes_and_counts_once():
    from_debian("tesseract", "tesseract-ocr")
    pdf, zipped = make_pdf(INVOICE), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as package:
        package.writestr("2025/invoice.pdf", pdf)
    forward = message_from_bytes(make_mail("Fwd: Invoice", "For the books."), policy=policy.default)
    forward.add_attachment(message_from_bytes(with_files({"invoice.pdf": pdf}), policy=policy.default))
    mails = [with_files({"a.pdf": pdf}), with_files({"a.zip": zipped.getvalue()}), forward.as_bytes()]
    Path("in").mkdir()
    for number, mail in enumerate([*mails, with_files({"scan.png": make_scan(INVOICE)})]):
        Path(f"in/{number}.eml").write_bytes(mail)

    with inboxos.Installation(load_settings(tesseract_bin="not-installed")) as installation:
        inboxos.import_mail(installation, ["in"])
        assert finance_rows(installation).count(ROW) == 3
    with inboxos.Installation() as installation:
        assert inboxos.replay(installation, stale=True)["processed"] == 1
        assert finance_rows(installation) == [ROW] * 4
        assert [row["Spend"] for row in inboxos.table_rows(installation, "finance") if row["Spend"]] == ["120.00"]


@pytest.mark.stack
def test_all_the_public_mail_is_read_and_a_second_import_adds_nothing(shared):
    from_debian("readpst", "pst-utils")
    with inboxos.Installation() as installation:
        first = inboxos.import_mail(installation, [shared / "mail"])
        assert (first["seen"], first["archived"], first["waiting"], first["failed"]) == (2950, 2934, 0, 0)
        assert inboxos.import_mail(installation, [shared / "mail"])["seen"] == 0
        assert inboxos.import_mail(installation, [shared / "mail"], restart=True)["archived"] == 0
