"""A file's text, through one registry of readers."""

import re
from collections.abc import Callable
from dataclasses import replace

from inboxos.attachments import formats, kinds, office
from inboxos.attachments.archives import UnreadableError
from inboxos.attachments.formats import MAX_TEXT
from inboxos.attachments.model import File, FileText, Ocr
from inboxos.attachments.scans import read_picture
from inboxos.mail.lines import without_invisible

Reader = Callable[[bytes, Ocr | None], FileText]


def _read_pdf(data: bytes, ocr: Ocr | None) -> FileText:
    from inboxos.attachments.pdf import read_pdf  # Loads PDFium.

    return read_pdf(data, ocr)


def _without_ocr(read: Callable[[bytes], FileText]) -> Reader:
    return lambda data, ocr: read(data)


# Keyed on the media type, which `kinds.media_type_of` takes from a file's content and extension.
_READERS: dict[str, Reader] = {
    kinds.PDF: _read_pdf,
    **dict.fromkeys(kinds.PICTURES, read_picture),
    kinds.DOCX: _without_ocr(office.read_docx),
    **dict.fromkeys((kinds.XLSX, kinds.XLS, kinds.ODS), _without_ocr(office.read_spreadsheet)),
    kinds.HTML: _without_ocr(formats.read_html),
    kinds.XML: _without_ocr(formats.read_xml),
    kinds.CSV: _without_ocr(formats.read_csv),
    kinds.CALENDAR: _without_ocr(formats.read_calendar),
    kinds.RTF: _without_ocr(formats.read_rtf),
    kinds.MAIL: _without_ocr(formats.read_mail),
    kinds.MSG: _without_ocr(formats.read_msg),
    kinds.TNEF: _without_ocr(formats.read_winmail),
    **dict.fromkeys(("text/*", "application/json"), _without_ocr(formats.read_plain)),
}


def has_text(file: File) -> bool:
    """Whether there is a reader for the file."""
    return _reader(file) is not None


def read_text(file: File, ocr: Ocr | None) -> FileText:
    """A file that cannot be read gets a note, never an error. Without `ocr`, `needs_ocr` tells if it would help."""
    reader = _reader(file)
    if not reader:
        return FileText(note="no reader for this kind of file")
    try:
        content = reader(file.data, ocr)
    except UnreadableError as error:
        return FileText(note=str(error))
    except (ImportError, MemoryError):  # Faults of the machine must not be stored as the file's text.
        raise
    except Exception:  # Each library has its own errors for damage, and not all are documented.
        return FileText(note="damaged")
    text = without_invisible(content.text).strip().encode()
    if len(text) > MAX_TEXT:
        cut = text[:MAX_TEXT].decode(errors="ignore")
        whole_words = re.sub(r"\s\S{1,100}\Z", "", cut)  # Half a figure would be a wrong one.
        return replace(content, text=whole_words, note=f"only the first {MAX_TEXT // 1024} KiB of text were kept")
    return replace(content, text=text.decode(), note=content.note or ("" if text or file.container else "no text"))


def _reader(file: File) -> Reader | None:
    return _READERS.get(file.media_type) or _READERS.get(file.media_type.partition("/")[0] + "/*")
