"""The text of a scan or a photo of a document."""

from inboxos.attachments.model import FileText, Ocr
from inboxos.attachments.ocr import MAX_PAGES, OcrError, Recogniser
from inboxos.attachments.pictures import MAX_PIXELS, looks_like_document, open_picture

NOT_RECOGNISED = "may be a scan, and was read without tesseract"
TOO_MANY_PAGES = f"only the first {MAX_PAGES} scanned pages were read"


def read_picture(data: bytes, ocr: Ocr | None) -> FileText:
    from PIL import ImageOps, ImageSequence

    try:
        picture = open_picture(data)
    except ValueError as error:
        return FileText(note=str(error))
    if not looks_like_document(data):
        return FileText(note="does not look like a document")
    if not ocr:
        return FileText(note=NOT_RECOGNISED, needs_ocr=True)
    recogniser, pages, note = Recogniser(ocr), list[str](), ""
    for page in ImageSequence.Iterator(picture) if picture.format == "TIFF" else [picture]:
        if len(pages) == MAX_PAGES or page.width * page.height > MAX_PIXELS:
            note = TOO_MANY_PAGES if len(pages) == MAX_PAGES else "a page is too large"
            break
        try:
            pages.append(recogniser.read(ImageOps.exif_transpose(page)))
        except OcrError as error:
            return FileText(text="\n\n".join(pages), note=str(error), ocr=bool(pages), needs_ocr=True)
    return FileText(text="\n\n".join(pages), note=note, ocr=True)
