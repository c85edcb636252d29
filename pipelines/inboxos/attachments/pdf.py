"""A PDF's text, in the lines that a reader sees, and its embedded e-invoice."""

import math
import re
from collections import defaultdict
from contextlib import closing, suppress
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from inboxos.attachments.formats import MAX_TEXT, read_xml
from inboxos.attachments.layout import Word, visual_lines
from inboxos.attachments.model import FileText, Ocr
from inboxos.attachments.ocr import MAX_PAGES as MAX_SCANNED_PAGES
from inboxos.attachments.ocr import MAX_PIXELS, OcrError, Recogniser
from inboxos.attachments.scans import NOT_RECOGNISED, TOO_MANY_PAGES

MAX_PAGES = 500

_INVOICE_ROOT = re.compile(r"<(?:[\w.-]+:)?(?:CrossIndustry(?:Invoice|Document)|Invoice|CreditNote)[\s>]")
_STAMP_LENGTH = 120  # Scanners and fax servers put up to this much real text on a scanned page.
_LINE_END_HYPHENS = (0x2, 0xFFFE)


def read_pdf(data: bytes, ocr: Ocr | None) -> FileText:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        return FileText(note="encrypted" if locked else "damaged")
    with closing(document):
        pages, scanned, note = _text_layer(document)
        recognised, needs_ocr = False, bool(scanned) and not ocr
        if needs_ocr:
            note = NOT_RECOGNISED
        elif ocr and scanned:
            recogniser = Recogniser(ocr)
            note = TOO_MANY_PAGES if len(scanned) > MAX_SCANNED_PAGES else note
            try:
                for number in scanned[:MAX_SCANNED_PAGES]:
                    if len(text := recogniser.read(_picture(document[number]))) > len(pages[number]):
                        pages[number], recognised = text, True
            except OcrError as error:
                note, needs_ocr = str(error), True
        text = "\n\n".join(filter(None, pages))
        return FileText(text=text, xml=_invoice_xml(document), note=note, ocr=recognised, needs_ocr=needs_ocr)


def _text_layer(document: Any) -> tuple[list[str], list[int], str]:
    """The text of each page, the numbers of those that may be scans, and a note."""
    pages: list[str] = []
    scanned, size = [], 0
    note = f"only the first {MAX_PAGES} pages were read" if len(document) > MAX_PAGES else ""
    document.init_forms()
    for number in range(min(len(document), MAX_PAGES)):
        pages.append("")
        try:
            if document.formenv:  # What was typed into a form is no part of the page until then.
                with closing(document[number]) as page:
                    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
            with closing(document[number]) as page:
                pages[number] = _page_text(page)
                if _may_be_scan(page, pages[number]):
                    scanned.append(number)
        except pdfium.PdfiumError:
            note = "a page is damaged"
        size += len(pages[number])
        if size > MAX_TEXT:
            break
    return pages, scanned, note


def _page_text(page: Any) -> str:
    """Text that runs in another direction, as up a margin, follows the rest."""
    text_page = page.get_textpage()
    handle, box = text_page.raw, raw.FS_RECTF()
    directions: dict[int, list[Word]] = defaultdict(list)
    word, turns = None, 0
    for index in range(min(text_page.count_chars(), MAX_TEXT + 1)):
        code = raw.FPDFText_GetUnicode(handle, index)
        character = "-" if code in _LINE_END_HYPHENS else chr(min(code, 0x10FFFF))
        if code == 0 or character.isspace() or not raw.FPDFText_GetLooseCharBox(handle, index, box):
            word = None
            continue
        if not word:
            turns = round(raw.FPDFText_GetCharAngle(handle, index) / (math.pi / 2)) % 4
        left, right, top, bottom = box.left, box.right, -box.top, -box.bottom
        for _ in range(turns):
            left, right, top, bottom = top, bottom, -right, -left
        middle, height = (top + bottom) / 2, bottom - top
        reach = max(height, word.height) / 2 if word else 0
        if word and abs(middle - word.middle) <= reach and word.left - 2 * reach <= left <= word.right + reach:
            word.text += character
            word.left, word.right = min(word.left, left), max(word.right, right)
        else:
            word = Word(character, left, right, middle, height)
            directions[turns].append(word)
    return "\n".join(visual_lines(words) for words in sorted(directions.values(), key=len, reverse=True))


def _may_be_scan(page: Any, text: str) -> bool:
    if not text:  # A picture, or letters drawn as outlines.
        return bool(raw.FPDFPage_CountObjects(page) > 0)
    if len(text) > _STAMP_LENGTH:
        return False
    width, height = page.get_size()
    boxes = (picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return bool(sum((right - left) * (top - bottom) for left, bottom, right, top in boxes) > width * height / 4)


def _picture(page: Any) -> Any:
    width, height = page.get_size()
    scale = min(300 / 72, (MAX_PIXELS / max(width * height, 1)) ** 0.5)
    return page.render(scale=scale, grayscale=True).to_pil()


def _invoice_xml(document: Any) -> str:
    for index in range(min(document.count_attachments(), 20)):
        with suppress(pdfium.PdfiumError):
            attachment = document.get_attachment(index)
            if attachment.get_name().lower().endswith(".xml"):
                xml = read_xml(bytes(attachment.get_data())).xml
                if _INVOICE_ROOT.search(xml):
                    return xml
    return ""
