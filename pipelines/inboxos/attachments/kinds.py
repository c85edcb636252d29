"""What a file is. Its content decides; its name and declared type only settle what content cannot."""

import re
import zipfile
from io import BytesIO
from pathlib import PurePosixPath

from inboxos.mail import tnef
from inboxos.mail.charsets import decode_text
from inboxos.mail.signed import is_encrypted, is_signed

PDF, ZIP, TAR, XML, RTF = (f"application/{kind}" for kind in ("pdf", "zip", "x-tar", "xml", "rtf"))
GZIP, BZIP2, XZ = "application/gzip", "application/x-bzip2", "application/x-xz"
TEXT, HTML, CSV, CALENDAR = "text/plain", "text/html", "text/csv", "text/calendar"
MAIL, MSG, TNEF = "message/rfc822", "application/vnd.ms-outlook", "application/vnd.ms-tnef"
PKCS7, UNKNOWN = "application/pkcs7-mime", "application/octet-stream"
DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
PPTX = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
DOC, XLS = "application/msword", "application/vnd.ms-excel"
ODT, ODS = "application/vnd.oasis.opendocument.text", "application/vnd.oasis.opendocument.spreadsheet"
PICTURES = ("image/png", "image/jpeg", "image/tiff", "image/gif", "image/bmp", "image/webp")

MAX_ENTRIES = 50_000  # Listing an archive costs memory for each.

# The first extension of a type is the one given to a file with no name.
EXTENSIONS = {
    ".pdf": PDF,
    ".zip": ZIP,
    ".tar": TAR,
    ".gz": GZIP,
    ".tgz": GZIP,
    ".bz2": BZIP2,
    ".xz": XZ,
    ".txt": TEXT,
    ".md": TEXT,
    ".log": TEXT,
    ".html": HTML,
    ".htm": HTML,
    ".csv": CSV,
    ".tsv": CSV,
    ".xml": XML,
    ".json": "application/json",
    ".ics": CALENDAR,
    ".vcf": "text/vcard",
    ".rtf": RTF,
    ".eml": MAIL,
    ".msg": MSG,
    ".tnef": TNEF,
    ".p7m": PKCS7,
    ".p7s": "application/pkcs7-signature",
    ".docx": DOCX,
    ".xlsx": XLSX,
    ".pptx": PPTX,
    ".doc": DOC,
    ".xls": XLS,
    ".odt": ODT,
    ".ods": ODS,
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".bmp": "image/bmp",
    ".tif": "image/tiff",
    ".tiff": "image/tiff",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}

_OLE = bytes.fromhex("d0cf11e0a1b11ae1")
_OLE_STREAMS = {"__substg1.0_": MSG, "WordDocument": DOC, "Workbook": XLS}
_ZIP_MEMBERS = {"word/document.xml": DOCX, "xl/workbook.xml": XLSX, "ppt/presentation.xml": PPTX}
_SELF_NAMED_ZIP = re.compile(rb"(?s).{30}mimetype(application/[a-z0-9.+-]{1,80})PK")
_SIGNATURES = [
    (re.compile(pattern, re.DOTALL), media_type)
    for pattern, media_type in (
        (rb".{257}ustar[\x00 ]", TAR),
        (rb"\x1f\x8b\x08", GZIP),
        (rb"BZh[1-9]1AY&SY", BZIP2),
        (rb"\xfd7zXZ\x00", XZ),
        (rb"7z\xbc\xaf\x27\x1c", "application/x-7z-compressed"),
        (rb"Rar!\x1a\x07", "application/vnd.rar"),
        (re.escape(tnef.SIGNATURE), TNEF),
        (rb"\x89PNG\r\n", "image/png"),
        (rb"\xff\xd8\xff", "image/jpeg"),
        (rb"GIF8[79]a", "image/gif"),
        (rb"II\*\x00|MM\x00\*", "image/tiff"),
        (rb"BM.{4}\x00{4}", "image/bmp"),
        (rb"RIFF.{4}WEBP", "image/webp"),
        (rb".{4}ftyp(?:hei[cx]|mif1)", "image/heic"),
        (rb"\{\\rtf", RTF),
        (rb"\s*%PDF-", PDF),
    )
]
_PROLOGUE = r"(?:<\?[^<>]*>\s*|<!--[^<>]*>\s*)*"
_OPENINGS = [
    (re.compile(pattern, re.IGNORECASE), media_type)
    for pattern, media_type in (
        (_PROLOGUE + r"<(?:!doctype\s+html|html|head|body|meta|table|div)[\s>]", HTML),
        (_PROLOGUE + r"<(?:!doctype\s+)?svg[\s>]", "image/svg+xml"),
        (r"<\?xml\s|<[\w:.-]+\s+xmlns", XML),
        (r"begin:vcalendar", CALENDAR),
        (r"begin:vcard", "text/vcard"),
    )
]
_LATE_PDF = re.compile(rb"%PDF-\d\.\d\s*[\r\n]")  # Readers allow up to a kilobyte of anything before it.
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_MAIL_FIELD = re.compile(r"(?im)^(from|received|message-id|mime-version):")


def media_type_of(name: str, data: bytes, declared: str = "") -> str:
    declared = declared.partition(";")[0].strip().lower()
    claimed = EXTENSIONS.get(PurePosixPath(name.lower()).suffix) or declared or UNKNOWN
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zip_type(data, claimed)
    if data.startswith(_OLE):
        found = (kind for stream, kind in _OLE_STREAMS.items() if stream.encode("utf-16-le") in data)
        return next(found, claimed)
    if is_signed(data) or is_encrypted(data):
        return PKCS7
    for signature, media_type in _SIGNATURES:
        if signature.match(data, 0, 1024):
            return media_type
    if declared == MAIL:
        return MAIL
    if claimed != MAIL and _LATE_PDF.search(data, 0, 1024):
        return PDF
    return _text_type(decode_text(data[:8192]).lstrip(), claimed)


def open_zip(data: bytes) -> zipfile.ZipFile:
    if data.count(b"PK\x01\x02") > MAX_ENTRIES:
        raise zipfile.BadZipFile("too many entries")
    return zipfile.ZipFile(BytesIO(data))


def _zip_type(data: bytes, claimed: str) -> str:
    if named := _SELF_NAMED_ZIP.match(data):
        return named[1].decode()
    try:
        names = set(open_zip(data).namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OverflowError):
        return claimed if claimed in _ZIP_MEMBERS.values() else ZIP
    found = (kind for member, kind in _ZIP_MEMBERS.items() if member in names)
    return next(found, claimed if claimed in _ZIP_MEMBERS.values() and "[Content_Types].xml" in names else ZIP)


def _text_type(start: str, claimed: str) -> str:
    if not start or _CONTROL.search(start):
        return UNKNOWN if start and claimed.startswith("text/") else claimed
    for opening, media_type in _OPENINGS:
        if opening.match(start):
            return media_type
    if claimed != UNKNOWN:
        return XML if claimed == "text/xml" else claimed
    fields = set(_MAIL_FIELD.findall(start.replace("\r", "").partition("\n\n")[0].lower()))
    return MAIL if len(fields) > 1 else TEXT
