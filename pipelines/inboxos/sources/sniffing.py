"""What a file is, judged by its first bytes."""

import re
from enum import Enum, auto
from itertools import islice

BOM = b"\xef\xbb\xbf"


class Kind(Enum):
    MAIL = auto()
    MBOX = auto()
    EMLX = auto()
    OLE = auto()  # An Outlook .msg, or an old Office document.
    PST = auto()
    ZIP = auto()
    TAR = auto()
    GZIP = auto()
    BZIP2 = auto()
    XZ = auto()
    EMPTY = auto()
    OTHER = auto()


_MAGIC = {
    b"\x1f\x8b\x08": Kind.GZIP,
    b"BZh": Kind.BZIP2,
    b"\xfd7zXZ\0": Kind.XZ,
    b"!BDN": Kind.PST,
    b"\xd0\xcf\x11\xe0": Kind.OLE,
    b"PK\x05\x06": Kind.ZIP,
}
# Office files are zips too. This is the name of the first member.
_OFFICE = re.compile(rb"\[Content_Types\]\.xml|_rels/|docProps/|word/|xl/|ppt/|customXml/|mimetypeapplication/")
_ZIPPED_FORMAT = re.compile(r"\.(?:(?:doc|xls|ppt)[xm]|od[tsp]|pages|numbers|key|epub|xpi|jar|apk|whl)$", re.IGNORECASE)
_LEAD = re.compile(rb"(?:\xef\xbb\xbf)?(?:[ \t]*\r?\n){0,1000}")
_EMLX = re.compile(rb"\d{1,10} *\r?\n")
_FIELD = re.compile(rb"[A-Za-z0-9][!#-9;=?-~]*[ \t]*:(?!//)")
BLANK_LINE = re.compile(rb"\n\r?\n")
_MAIL_FIELD = re.compile(
    rb"^(?:from|to|cc|subject|date|message-id|received|return-path|delivered-to|mime-version|content-type"
    rb"|x-gm-thrid|x-gmail-labels|x-mozilla-status|dkim-signature|arc-seal)[ \t]*:",
    re.IGNORECASE | re.MULTILINE,
)
_FROM_LINE = re.compile(rb"From ([^\r\n]{0,998})\r*(?:\n|\Z)")
_NEXT_LINE = re.compile(_FIELD.pattern + rb"|>?From ")
_DATED = re.compile(
    rb"\s(?:(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec),? +\d{1,4}|\d{4}-\d\d-\d\d)[ T,]+(?:\d{4} )?"
    rb"\d\d?:\d\d(?::\d\d| (?:\S+ )?\d{4})|\d\d:\d\d:\d\d (?:\S+ )?\d{4}\s*$"
)


def kind_of(head: bytes, name: str = "") -> Kind:
    """The name only settles what the bytes leave open."""
    if head[257:262] == b"ustar":
        return Kind.TAR
    if head.startswith(b"PK\x03\x04"):
        return Kind.OTHER if _OFFICE.match(head, 30) or _ZIPPED_FORMAT.search(name) else Kind.ZIP
    for magic, kind in _MAGIC.items():
        if head.startswith(magic):
            return kind
    start = lead_of(head)
    if start == len(head):
        return Kind.EMPTY
    if _mail_fields(head, start) > 1:  # A note or a YAML file may well have one.
        return Kind.MBOX if name.lower().endswith(".mbox") else Kind.MAIL
    line = _FROM_LINE.match(head, start)
    if line and (_DATED.search(line[1]) or _mail_fields(head, line.end())):
        return Kind.MBOX
    count = _EMLX.match(head, start)
    return Kind.EMLX if count and _mail_fields(head, count.end()) else Kind.OTHER


def lead_of(head: bytes | bytearray) -> int:
    """How many bytes of BOM and blank lines an editor has put first."""
    lead = _LEAD.match(head)
    return lead.end() if lead else 0


def is_separator(data: bytearray, at: int) -> bool:
    """Whether the line at `at` is "From " with a date or at most one word, followed by a header line."""
    line = _FROM_LINE.match(data, at)
    if not line:
        return False
    if _DATED.search(line[1]) or line[1].strip() == b"-":
        # With no whole line after it, the file was cut just as this mail began.
        return bool(_NEXT_LINE.match(data, line.end())) or data.find(b"\n", line.end()) < 0
    # "From Paris" above "Gate: 12" is prose, so one word alone needs a header that only mail has.
    return len(line[1].split()) <= 1 and _mail_fields(data, line.end()) > 0


def _mail_fields(data: bytes | bytearray, at: int) -> int:
    """How many of the headers that start at `at` are known from mail: none, one, or two for any more."""
    if not _FIELD.match(data, at):
        return 0
    header = data[at : at + 8192]
    blank = BLANK_LINE.search(header)
    return sum(1 for _ in islice(_MAIL_FIELD.finditer(header, 0, blank.start() if blank else len(header)), 2))
