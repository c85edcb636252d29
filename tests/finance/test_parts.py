"""Which parts of a mail make which rows."""

import io
import pickle
import zipfile
from email import message_from_bytes, policy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inboxos.attachments.model import Attachment
from inboxos.attachments.ocr import find_ocr
from inboxos.attachments.text import read_text
from inboxos.extract.finance.reader import finish, read_finance
from tests.stack.programs import from_debian
from tests.support.documents import make_pdf, make_scan
from tests.support.finance import SHOP, draft_of, page, row_of, rows_of, summary
from tests.support.mails import make_mail
from tests.support.reading import make_content, make_context

INVOICE = """Brindle Print Ltd
Invoice 00731
Date: 3 February 2025
Due date: 5 March 2025
Bill to:
Harbour Studio
Posters  £100.00
Subtotal  £100.00
VAT 20%  £20.00
Total  £120.00"""
ROW = "invoice | out | Brindle Print | 120.00 | GBP | 2025-02-03 | 00731"
SECOND = INVOICE.replace("00731", "00732").replace("3 Feb", "9 Feb")
RECEIPT = "Thank you for your order.\nOrder number: A-1001\nOrder total: €24.00"
FORWARDED = "receipt | out | Fernleaf | 24.00 | EUR | 2025-02-10 | A-1001"
OWNER = {"From": "Robin <robin@studio.example>", "To": "Kim Vale <kim@books.example>"}


def test_an_invoice_fills_every_cell():
    row = row_of(pages=[page(INVOICE)])
    assert [row[name] for name in ("Spend", "Tax", "Due_Date", "Items")] == ["120.00", "20.00", "2025-03-05", "Posters"]
    assert 'Amount: "Total £120.00" (document.pdf)' in row["Evidence"].split("\n")


def test_a_file_with_a_sum_to_pay_is_not_missed_for_its_unknown_title():
    row = row_of(pages=[page("Brindle Print Ltd\nRECKONING\nPosters  £100.00\nAmount payable  £100.00")])
    assert (row["Amount"], row["Needs_Review"]) == ("100.00", True)


def test_the_subject_tells_the_issuer_from_the_customer():
    text = "TAX INVOICE\nHarbour Works Ltd\nInvoice 17  Brindle Print\nPosters  £100.00\nTotal  £100.00"
    row = row_of("Invoice 17 from Brindle Print for Harbour Works Ltd", pages=[page(text)], From="post@relay.example")
    assert row["Counterparty"] == "Brindle Print"


def test_a_pdf_gives_the_same_row_inside_a_zip():
    pdf, packed = make_pdf(INVOICE.replace("  ", "\t").split("\n")), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("a.pdf", pdf)
    assert summary(row_of(files={"a.pdf": pdf})) == summary(row_of(files={"a.zip": packed.getvalue()})) == ROW


def test_a_scan_is_trusted_only_if_it_adds_up():
    assert summary(row_of(pages=[page(INVOICE, ocr=True)])) == ROW
    assert row_of(pages=[page(INVOICE.replace("£120", "£720"), ocr=True)])["Needs_Review"]
    assert row_of(pages=[page(INVOICE.replace("Subtotal", "").replace("£100.00", ""), ocr=True)])["Needs_Review"]


@pytest.mark.parametrize(
    "head",
    [
        f"--- Forwarded message ---\nFrom: {SHOP}\nDate: Mon, 10 Feb 2025 at 09:12\nSubject: Your order\nTo: me",
        f"Begin forwarded message:\n\n> From: {SHOP}\n> Subject: Your order\n> Date: 10 February 2025 at 09:12:01 GMT",
        "Von: Fernleaf [mailto:orders@fernleaf.example]\n"
        "Gesendet: Montag, 10. Februar 2025 09:12\nAn: Robin\nBetreff: Your order",
    ],
)
def test_the_shop_is_the_counterparty_of_a_receipt_forwarded_inline(head):
    assert (
        summary(row_of("Fwd: Your order", f"It cost a total of €99.00!\n\n{head}\n\n{RECEIPT}", **OWNER)) == FORWARDED
    )


def test_the_shop_is_the_counterparty_of_a_receipt_forwarded_as_a_file():
    inner = make_mail("Your order", RECEIPT, From=SHOP, Date="Mon, 10 Feb 2025 09:12:00 +0000")
    mail = message_from_bytes(make_mail("Fwd: Your order", "For the books.", **OWNER), policy=policy.default)
    mail.add_attachment(message_from_bytes(inner, policy=policy.default))
    [item] = finish(read_finance(make_content(mail.as_bytes()), make_context()))
    assert summary(item.cells) == FORWARDED


def test_an_invoice_that_the_owner_issued_is_money_in():
    row = row_of("Invoice 00731", pages=[page(INVOICE.replace("Brindle Print", "Studio"))], **OWNER)
    assert (summary(row), row["Spend"]) == ("invoice | in | Harbour Studio | 120.00 | GBP | 2025-02-03 | 00731", None)


def test_an_invoice_that_the_owner_passes_on_stays_money_out():
    assert summary(row_of("Fwd: Invoice", pages=[page(INVOICE)], **OWNER)) == ROW
    assert summary(row_of("For the books", pages=[page(INVOICE.replace("Harbour Studio", "Robin"))], **OWNER)) == ROW


@pytest.mark.parametrize("pages", [[page(INVOICE), page(SECOND, "b.pdf")], [page(f"{INVOICE}\n{SECOND}")]])
def test_several_invoices_are_several_rows(pages):
    rows = rows_of("Your invoices", "Total due: £240.00", pages=pages)
    assert [summary(row) for row in rows] == [ROW, ROW.replace("00731", "00732").replace("02-03", "02-09")]


def test_the_total_is_read_from_the_body_when_only_a_ticket_is_attached():
    ticket = page("Ticket\nOrder number: A-1001\nTotal  €12.00\nDate: 9 May 2025", "ticket.pdf")
    assert summary(row_of("Your order", f"2 adults at €12.00\n{RECEIPT}", pages=[ticket])) == FORWARDED.replace(
        "02-10", "03-04"
    )


def test_a_body_that_contradicts_its_file_is_flagged():
    row = row_of("Invoice 00731", "Amount due: £210.00", pages=[page(INVOICE)])
    assert (row["Amount"], row["Review_Reason"]) == ("120.00", "Its parts give different totals: 120.00 and 210.00.")


def test_an_invoice_that_cannot_be_read_gets_a_flagged_row():
    row = row_of(pages=[page("", "Invoice-4.pdf", note="protected by a password")])
    assert (row["Amount"], row["Needs_Review"]) == (None, True)
    assert "password" in row["Review_Reason"]


@pytest.mark.parametrize(
    ("subject", "body", "pages"),
    [
        ("Re: Your order", "Thanks!\n\nOn 3 March 2025, Fernleaf wrote:\n> " + RECEIPT.replace("\n", "\n> "), []),
        ("RE: Invoice 00731", "Isn't the total of £120.00 too high?", []),
        ("Invoice", "I think the total was about £120.00, but let me check.", []),
        ("Lunch", "I paid $12.00 for lunch, so you owe me $6.00.", []),
        ("20% off your next order", "Lamp  €40.00\nShade  €10.00\nTotal  €50.00\nShop now", []),
        ("You left something in your cart", "Lamp  €40.00\nSubtotal  €40.00\nTotal  €40.00", []),
        ("Posters", "See attached.", [page(INVOICE.replace("Invoice", "Quotation"))]),
        ("Posters", "See attached.", [page(INVOICE.replace("Invoice", "Pro forma invoice"))]),
        ("Plans", "See attached.", [page("Budget 2025\nRent  £900.00\nTravel  £100.00\nTotal  £1,000.00")]),
        ("Energy bill passes the Senate", "The bill comes to a total of $4,000.00 for each household.", []),
        ("Your order has shipped", RECEIPT, []),
    ],
)
def test_what_only_speaks_of_money_gives_no_trusted_amount_and_no_spend(subject, body, pages):
    assert [row for row in rows_of(subject, body, pages=pages) if not row["Needs_Review"] or row["Spend"]] == []


def test_a_draft_survives_the_way_out_of_a_worker_process():
    draft = draft_of(pages=[page(INVOICE)])
    assert finish(pickle.loads(pickle.dumps(draft))) == finish(draft)


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from([*f"{INVOICE} {RECEIPT} 0.00 -5,00 ( ) # 7/10/14 $ KWD".split(), "\n", "\t"]), max_size=60)
)
def test_any_jumble_gives_only_amounts_that_it_holds(words):
    text = " ".join(words)
    for row in rows_of("Invoice", text, pages=[page(text)]):
        assert row["Amount"] is None or row["Amount"].partition(".")[0] in text


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("Invoice 00731", "We got invoice 00731 for £120.00 today. Please approve it."),
        ("The weekend", "Hotel  £200.00\nTrain  £80.00\nSubtotal  £280.00\nTotal  £280.00"),
    ],
)
def test_what_a_person_writes_about_money_is_not_trusted(subject, body):
    assert all(row["Needs_Review"] for row in rows_of(subject, body, From="Kim Vale <kim.vale@books.example>"))


@pytest.mark.parametrize("line", ["Purchase order  Terms", "Your quote 55", "Refund  £0.00"])
def test_an_invoice_that_mentions_another_kind_of_paper_is_an_invoice(line):
    assert summary(row_of(pages=[page(INVOICE.replace("Invoice", f"{line}\nInvoice"))])) == ROW


@pytest.mark.stack
def test_a_scanned_invoice_gives_the_same_row_as_its_pdf():
    content = make_content(make_mail(files={"scan.png": make_scan(INVOICE.replace("  ", "\t").split("\n"))}))
    ocr = find_ocr(from_debian("tesseract", "tesseract-ocr", "tesseract-ocr-eng"), "eng")
    scans = [Attachment(each.file, read_text(each.file, ocr)) for each in content.attachments]
    assert summary(row_of(pages=scans)) == ROW


def test_a_card_alert_names_the_merchant():
    body = "A charge of £63.18 at HARLOW FEED & SUPPLY has been authorised on your card ending in 4402."
    assert row_of("Transaction alert", body)["Counterparty"] == "Harlow Feed & Supply"


def test_a_forward_with_italian_headers_is_read_as_the_shops_own_mail():
    head = "Da: Dominetto <staff@dominetto.example>\nA: robin@studio.example\nOggetto: Conferma pagamento ordine M4418"
    row = row_of("I: pagamento", f"{head}\n\nEuro 25,00 + IVA = Euro 30,50", From="Marco Villa <m.villa@posta.example>")
    assert (row["Counterparty"], row["Amount"]) == ("Dominetto", "30.50")
