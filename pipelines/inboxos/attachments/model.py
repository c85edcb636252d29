"""A file found in a mail, and what could be read from it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class File:
    """A real attachment, or a file found inside one. Logos, pixels and signatures are not files."""

    name: str  # Never empty, and no path.
    media_type: str  # Judged by content.
    data: bytes
    sha256: str
    parent: str | None = None  # The SHA-256 of the file that holds it; None for the mail itself.
    relation: str = "attachment of"  # Or "extracted from".
    container: bool = False  # Its children are listed after it.
    note: str = ""  # Why it was not opened, or not wholly.


@dataclass(frozen=True, slots=True, kw_only=True)
class FileText:
    """What one file says. It depends on the file's bytes alone, so it is stored once per hash."""

    text: str = ""  # A table row is one line, with a tab between cells.
    xml: str = ""  # A machine-readable document: the file itself, or the e-invoice embedded in a PDF.
    note: str = ""  # Why there is no text, or not all of it.
    ocr: bool = False  # The text was recognised from a picture.
    needs_ocr: bool = False  # It may be a scan, and tesseract was not there to read it.


@dataclass(frozen=True, slots=True)
class Attachment:
    file: File
    content: FileText


@dataclass(frozen=True, slots=True)
class Ocr:
    """An installed tesseract."""

    program: str
    languages: str
