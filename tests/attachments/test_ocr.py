import sys
from io import BytesIO

import pytest
from PIL import Image, ImageOps

from inboxos.attachments import ocr as ocr_module
from inboxos.attachments.model import Ocr
from inboxos.attachments.ocr import check_ocr, find_ocr
from inboxos.attachments.text import read_text
from tests.attachments.files import content_of, files_in, make_photo, saved
from tests.stack.programs import from_debian
from tests.support.documents import make_scan

LINES = ["Fernleaf Supplies", "Invoice number: 20417", "Paper and envelopes\t10.00", "Total due\tEUR 12.50"]


@pytest.fixture(scope="module")
def tesseract():
    return find_ocr(from_debian("tesseract", "tesseract-ocr", "tesseract-ocr-eng"), "eng")


def scan():
    return Image.open(BytesIO(make_scan(LINES)))


def fake_tesseract(folder, code):
    program = folder / "tesseract"
    program.write_text(f"#!{sys.executable}\n{code}\n")
    program.chmod(0o700)
    return str(program)


@pytest.mark.parametrize("file_format", ["PNG", "PDF"])
def test_scan_read_without_tesseract_says_that_it_needs_it(file_format):
    [file] = files_in({"a": make_scan(LINES, file_format)})
    assert read_text(file, None).needs_ocr


def test_screenshot_in_dark_mode_is_a_document():
    assert read_text(files_in({"a": saved(ImageOps.invert(scan()))})[0], None).needs_ocr


def test_no_ocr_is_spent_on_a_photo():
    [file] = files_in({"a.jpg": make_photo()})
    assert not read_text(file, None).needs_ocr
    assert read_text(file, Ocr("never-run", "eng")).note == "does not look like a document"


def test_picture_with_too_many_pixels_is_not_decoded():
    assert content_of("a.png", saved(Image.new("1", (10_000, 10_000)))).note == "too many pixels"


@pytest.mark.parametrize(
    ("code", "note"), [("exit(1)", "tesseract failed"), ("import time; time.sleep(60)", "tesseract ran out of time")]
)
def test_failing_tesseract_leaves_the_scan_to_be_read_again(code, note, tmp_path, monkeypatch):
    monkeypatch.setattr(ocr_module, "MAX_SECONDS", 0.3 if "sleep" in code else 60)
    content = content_of("a.png", make_scan(LINES), Ocr(fake_tesseract(tmp_path, code), "eng"))
    assert (content.note, content.needs_ocr) == (note, True)


def test_missing_program_or_language_is_named(tmp_path):
    program = fake_tesseract(tmp_path, r"print('List of languages (3):\neng\nfra\nosd')")
    assert find_ocr(program, None) == Ocr(program, "eng")
    assert find_ocr(program, "fra, eng") == Ocr(program, "fra+eng")
    missing_language, missing_program = check_ocr(program, "eng+deu"), check_ocr(str(tmp_path / "none"), None)
    assert not missing_language.ok and "no data for deu" in missing_language.detail
    assert not missing_program.ok and "TESSERACT_BIN" in missing_program.detail


def transparent():
    ink = Image.new("RGBA", scan().size)
    ink.putalpha(ImageOps.invert(scan()))
    return saved(ink)


def turned_by_the_camera():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(scan().rotate(90, expand=True), "JPEG", exif=exif)


SCANS = {
    "picture": lambda: make_scan(LINES),
    "pdf": lambda: make_scan(LINES, "PDF"),
    "crooked": lambda: saved(scan().rotate(1, Image.Resampling.BICUBIC, fillcolor=255)),
    "upside down": lambda: saved(scan().rotate(180)),
    "transparent": transparent,
    "turned by the camera": turned_by_the_camera,
}


@pytest.mark.stack
@pytest.mark.parametrize("kind", SCANS)
def test_scan_gives_the_lines_of_its_pdf(tesseract, kind):
    content = content_of("a", SCANS[kind](), tesseract)
    assert (content.text, content.ocr, content.needs_ocr) == ("\n".join(LINES), True, False)


@pytest.mark.stack
@pytest.mark.parametrize("file_format", ["TIFF", "PDF"])
def test_only_the_first_scanned_pages_are_read(tesseract, file_format):
    page = scan().crop((100, 100, 1600, 420))
    content = content_of(
        "a", saved(page, file_format, save_all=True, append_images=[page] * 11, resolution=200), tesseract
    )
    assert (content.text.count("Total due"), content.note) == (10, "only the first 10 scanned pages were read")


@pytest.mark.stack
@pytest.mark.parametrize(("name", "words"), [("testOCR.pdf", "Happy New Year 2003"), ("testOCR.png", "some words")])
def test_public_scans_give_their_text(tesseract, shared, name, words):
    assert words in content_of(name, (shared / "mail/documents" / name).read_bytes(), tesseract).text
