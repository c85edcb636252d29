from datetime import date
from io import BytesIO

import openpyxl
import pypdfium2
import pytest
from reportlab.pdfgen.canvas import Canvas

from inboxos.attachments.text import has_text
from tests.attachments.files import content_of, files_in, make_zip
from tests.support.documents import make_pdf

LINES = ["Invoice number: A-17", "Paper, A4\t2\t10.00", "Total due\tEUR 12.50"]
LAUGHS = b'<?xml version="1.0"?><!DOCTYPE a [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]><a>&b;</a>'


def drawn(draw, **options):
    output = BytesIO()
    canvas = Canvas(output, **options)
    draw(canvas)
    canvas.save()
    return output.getvalue()


def make_docx(body):
    return make_zip({"word/document.xml": f'<document xmlns="urn:w"><body>{body}</body></document>'})


def test_pdf_keeps_visual_lines_whatever_the_drawing_order():
    [file] = files_in({"a.pdf": make_pdf(LINES)})
    assert content_of("a.pdf", file.data).text == "\n".join(LINES)
    assert has_text(file)


@pytest.mark.parametrize("angle", [0, 90, 180, 270])
def test_pdf_lines_survive_rotation_mixed_sizes_and_false_bold(angle):
    def draw(canvas):
        canvas.translate(300, 400)
        canvas.rotate(angle)
        canvas.drawString(-200, -20, "Thank you")
        canvas.drawString(-200, 0, "Total")
        canvas.setFontSize(20)
        canvas.drawRightString(200, 0, "12.50")
        canvas.drawRightString(200.3, 0, "12.50")

    assert content_of("a.pdf", drawn(draw)).text == "Total\t12.50\nThank you"


def test_pdf_form_gives_what_was_typed_into_it():
    def draw(canvas):
        canvas.drawString(60, 700, "Total")
        canvas.acroForm.textfield(name="total", value="12.50", x=300, y=695, height=18)

    assert content_of("a.pdf", drawn(draw)).text == "Total\t12.50"


def test_embedded_e_invoice_is_the_pdfs_xml():
    invoice = '<rsm:CrossIndustryInvoice xmlns:rsm="urn:x">Größe</rsm:CrossIndustryInvoice>'
    document, output = pypdfium2.PdfDocument(make_pdf(LINES)), BytesIO()
    for name, xml in {"a.xml": "<other/>", "factur-x.xml": invoice}.items():
        document.new_attachment(name).set_data(xml.encode())
    document.save(output)
    assert content_of("a.pdf", output.getvalue()).xml == invoice


def test_spreadsheet_rows_are_lines():
    book, output = openpyxl.Workbook(), BytesIO()
    book.active.append(["Due", date(2025, 3, 4), None, 0.1 + 0.2, 7])
    book.create_sheet("Empty")
    book.save(output)
    assert content_of("a", output.getvalue()).text == "Sheet\nDue\t2025-03-04\t\t0.3\t7"


def test_word_table_rows_are_lines_and_hidden_or_deleted_text_is_dropped():
    def paragraph(text):
        return f"<p><pPr><tabs><tab/></tabs></pPr><r><t>{text}</t></r></p>"

    row = f"<tr><tc>{paragraph('Total')}{paragraph('due')}</tc><tc>{paragraph('5.00')}</tc></tr>"
    unseen = "<p><r><rPr><vanish/></rPr><t>no</t></r><del><r><t>no</t></r></del><r><t>End</t></r></p>"
    assert content_of("a", make_docx(f"<tbl>{row}</tbl>{unseen}")).text == "Total due\t5.00\nEnd"


@pytest.mark.parametrize(
    ("name", "data", "text"),
    [
        ("a.txt", "Größe\r\n5".encode("utf-16"), "Größe\n5"),
        ("a.csv", b'\xef\xbb\xbfItem;Sum\r\n"A; b";1,50\r\n', "Item\tSum\nA; b\t1,50"),
        ("a.csv", b'Item,Sum\n"A;\nb","1,200.50"\n', "Item\tSum\nA; b\t1,200.50"),
        ("a.html", b"<meta charset=latin1><table><tr><td>Sum<td>\x805<td hidden>x", "Sum\t€5"),
        ("a.xml", b'<?xml version="1.0" encoding="latin1"?><a><Sum c="EUR">5</Sum><b>\xe4</b></a>', "Sum: 5 EUR\nb: ä"),
        ("a.rtf", rb"{\rtf1\ansi Gr\'fc\'dfe\par 5}", "Grüße\n5"),
        (
            "a.ics",
            b"BEGIN:VCALENDAR\r\nBEGIN:VTIMEZONE\r\nDTSTART:19700101T000000\r\nEND:VTIMEZONE\r\n"
            b"SUMMARY:Kick-off\\, ro\r\n om 2\r\nDTSTART;TZID=Europe/Berlin:20250304T093000\r\n",
            "Summary: Kick-off, room 2\nStart: 2025-03-04 09:30 (Europe/Berlin)",
        ),
    ],
)
def test_text_formats_are_read(name, data, text):
    assert content_of(name, data).text == text


@pytest.mark.parametrize(
    ("name", "data", "note"),
    [
        ("a.pdf", b"%PDF-1.4\nbroken", "damaged"),
        ("a.pdf", drawn(lambda canvas: canvas.drawString(9, 9, "x"), encrypt="secret"), "encrypted"),
        ("a.xlsx", make_zip({"xl/workbook.xml": b"<"}), "damaged"),
        ("a.docx", make_zip({"word/document.xml": LAUGHS}), "damaged"),
        ("a.xml", LAUGHS, "declares XML entities"),
        ("a.xml", b'<!DOCTYPE a [<!ENTITY e SYSTEM "other.txt">]><a>&e;</a>', "declares XML entities"),
        ("a.png", b"\x89PNG\r\n broken", "not a readable picture"),
        ("a.mp3", b"ID3\0\0", "no reader for this kind of file"),
    ],
    ids=range(8),
)
def test_unreadable_file_is_noted_and_is_no_error(name, data, note):
    content = content_of(name, data)
    assert (content.text, content.xml, content.note) == ("", "", note)


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.docx"])
def test_text_is_capped_at_a_whole_word_with_a_note(name):
    data = make_docx("<p><t>€1234.56</t></p>" * 30_000) if name == "a.docx" else "€1234.56\n".encode() * 30_000
    content = content_of(name, data)
    assert 199 * 1024 < len(content.text.encode()) <= 200 * 1024
    assert (set(content.text.split()), content.note) == ({"€1234.56"}, "only the first 200 KiB of text were kept")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("testEXCEL.xlsx", "\t15\t225\n"),
        ("testEXCEL_dateFormats.xlsx", "2018-09-20"),
        ("testPDF_rotated.pdf", "Apache Tika is a toolkit for detecting and extracting metadata"),
        ("testWORD_text_box.docx", "inside of a text box in the body"),
        ("testWORD_various.docx", "Row 1 Col 1\tRow 1 Col 2\tRow 1 Col 3\n"),
    ],
)
def test_public_documents_give_their_text_once(shared, name, words):
    assert content_of("a", (shared / "mail/documents" / name).read_bytes()).text.count(words) == 1
