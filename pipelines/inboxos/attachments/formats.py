"""The text of the formats that are text themselves."""

import csv
import re
from collections.abc import Iterable
from io import StringIO
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from inboxos.attachments.model import FileText
from inboxos.attachments.outlook import msg_to_eml
from inboxos.mail.charsets import decode_text
from inboxos.mail.html import html_to_text
from inboxos.mail.lines import one_line
from inboxos.mail.parse import MAX_BODY, decode_html, parse_mail
from inboxos.mail.rtf import rtf_text
from inboxos.mail.tnef import read_tnef

MAX_TEXT = 200 * 1024  # Bytes of UTF-8 kept for one file. A reader may stop once it has more.
MAX_XML = 16 * 2**20

_ENOUGH = 8 * MAX_TEXT  # Bytes that surely hold more than MAX_TEXT of text.
_XML_ENCODING = re.compile(rb"\s*<\?xml[^>]*encoding=[\"']([\w.-]+)")
_CALENDAR_FIELD = re.compile(
    r'(?im)^(summary|description|location|dtstart|dtend|due|organizer|attendee|url|status|rrule)((?:"[^"\n]*"|[^:"\n])*):(.*)'
)
_CALENDAR_LABELS = {"dtstart": "Start", "dtend": "End", "rrule": "Repeats"}


def joined(lines: Iterable[str]) -> str:
    """The lines that are not empty, until there are more than can be kept."""
    kept, size = [], 0
    for line in filter(str.strip, lines):
        kept.append(line)
        size += len(line) + 1
        if size > MAX_TEXT + 1:
            break
    return "\n".join(kept)


def table_row(cells: Iterable[str]) -> str:
    return "\t".join(map(one_line, cells)).rstrip("\t")


def read_plain(data: bytes) -> FileText:
    return FileText(text=decode_text(data[:_ENOUGH]).replace("\r\n", "\n").replace("\r", "\n"))


def read_html(data: bytes) -> FileText:
    return FileText(text=html_to_text(decode_html(data[:MAX_BODY]))[0], note=_size_note(data))


def read_rtf(data: bytes) -> FileText:
    return FileText(text=rtf_text(data[:MAX_BODY]), note=_size_note(data))


def _size_note(data: bytes) -> str:
    return f"only the first {MAX_BODY >> 20} MiB were read" if len(data) > MAX_BODY else ""


def read_csv(data: bytes) -> FileText:
    text = read_plain(data).text.replace("\0", "")
    lines = re.sub(r'"[^"]*"', "", text[:20_000]).split("\n")[:20]
    # A comma comes last, since it is also the decimal mark wherever another delimiter is used.
    delimiter = max("\t;|,", key=lambda mark: sum(mark in line for line in lines))
    try:
        return FileText(text=joined(map(table_row, csv.reader(StringIO(text), delimiter=delimiter))))
    except csv.Error:
        return FileText(text=text)


def read_calendar(data: bytes) -> FileText:
    text = read_plain(re.sub(rb"\r?\n[ \t]", b"", data[:_ENOUGH])).text
    text = re.sub(r"(?ims)^BEGIN:(VTIMEZONE|VALARM)$.*?(?:^END:\1$|\Z)", "", text)
    return FileText(text=joined(_calendar_line(*field) for field in _CALENDAR_FIELD.findall(text)))


def _calendar_line(name: str, parameters: str, value: str) -> str:
    value = re.sub(r"\\(.)", lambda escape: "\n" if escape[1] in "nN" else escape[1], value)
    if time := re.fullmatch(r"(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)\d\d(Z?))?", value):
        value = "-".join(time.group(1, 2, 3)) + (f" {time[4]}:{time[5]}" if time[4] else "") + " UTC" * bool(time[6])
    remark = re.search(r'(?i);(?:cn|tzid)="?([^;"]+)', parameters)
    label = _CALENDAR_LABELS.get(name.lower(), name.capitalize())
    return f"{label}: {re.sub('(?i)^mailto:', '', value)}" + (f" ({remark[1]})" if remark else "")


def read_xml(data: bytes) -> FileText:
    if len(data) > MAX_XML:
        return FileText(note="too large")
    declared = _XML_ENCODING.match(data, 0, 200)
    xml = decode_text(data, declared[1].decode() if declared else "").strip()
    target = _XmlLines()
    parser = XMLParser(target=target)
    try:
        parser.feed(xml)
        parser.close()
        return FileText(text=joined(target.lines), xml=xml)
    except DefusedXmlException:
        return FileText(note="declares XML entities")
    except ParseError:
        return FileText(note="damaged")


class _XmlLines:
    """Makes a line of each element that has text or attributes: its name, then its values."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._name, self._attributes = "", ""
        self._pieces: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.end(tag)
        self._name = tag.rpartition("}")[2]
        self._attributes = " ".join(value for name, value in attributes.items() if "}" not in name)

    def data(self, text: str) -> None:
        self._pieces.append(text)

    def end(self, tag: str) -> None:
        text = "".join(self._pieces).strip()
        is_embedded_file = self._name.endswith("BinaryObject")
        if (text or self._attributes) and not is_embedded_file and len(self.lines) <= MAX_TEXT:
            self.lines.append(one_line(f"{self._name}{':' * bool(self._name)} {text} {self._attributes}"))
        self._name, self._attributes, self._pieces = "", "", []


def read_mail(data: bytes) -> FileText:
    mail = parse_mail(data, with_data=False)
    fields = {"From": str(mail.sender), "Date": mail.headers.get("date"), "Subject": mail.subject}
    head = "".join(f"{name}: {value}\n" for name, value in fields.items() if value)
    return FileText(text=f"{head}\n{mail.text}", note="encrypted" * mail.encrypted)


def read_msg(data: bytes) -> FileText:
    return read_mail(msg_to_eml(data))


def read_winmail(data: bytes) -> FileText:
    """An RTF body is left out, being listed as a file of its own."""
    tnef = read_tnef(data)
    return FileText(text=html_to_text(tnef.html)[0] if tnef.html else tnef.plain)
