"""Archived mail as an mbox that imports again to the same keys."""

import re
import time
from collections.abc import Iterable, Iterator
from datetime import datetime
from io import BytesIO
from typing import BinaryIO

from inboxos.common import Installation
from inboxos.mail.headers import gmail_labels
from inboxos.mail.identity import identify
from inboxos.mail.mime import Splitter
from inboxos.search.ahead import REQUESTS, ahead
from inboxos.sources.envelope import header_text
from inboxos.sources.mbox_stream import Scanner
from inboxos.store.record import Record

_FROM = re.compile(rb"\n(>*From )")
_LEAD = re.compile(rb"(?:\xef\xbb\xbf)?[\r\n]*(?:>*From (?![ \t]*:).*\n)?")
# The first frames a mail in the mbox that it came from, and would mislead in this one. The second is written anew.
_STALE = re.compile(rb"(?im)^(?:content-length|x-gmail-labels):.*\n(?:[ \t].*\n)*")
_UNDATED = "Thu Jan  0 00:00:00 1970"  # The line needs a date, and a real one would be taken for the mail's own.
_NEXT = b"From -\nSubject: next\n\n"


def write_mbox(file: BinaryIO, installation: Installation, records: Iterable[Record]) -> None:
    archive = installation.archive
    threads = REQUESTS if installation.bucket else 1
    for record, data in ahead(lambda each: (each, archive.get(each)), records, lambda each: each.size, threads):
        entry = next((each for each in _entries(record, data) if _keeps_key(each, record.key)), None)
        if entry is None:
            message = f"An mbox cannot hold mail {record.key} exactly. It is in the file, but will get another key."
            installation.reporter.event("warning", message=message)
        file.write(entry or _entry(_separator(record), _labelled(data, record.labels)))


def _entries(record: Record, data: bytes) -> Iterator[bytes]:
    """Ways to write the mail, the best first. A key can rest on every byte, so not all of them keep it."""
    separator, headers = _separator(record), Splitter().mail(data).headers
    if gmail_labels(headers) == tuple(record.labels) and not headers.get(b"content-length"):
        yield _entry(separator, data)
    for form in (_labelled(data, record.labels), data):
        yield _entry(separator, form)
        yield _entry(separator, form) + b"\n"  # Keeps a mail that was cut short from swallowing the next.
    yield _entry(separator + b">" + separator, data)  # Lets what has no header at all count as a mail.


def _separator(record: Record) -> bytes:
    """With Takeout's "@xxx", an import does not take the file's name for a label."""
    day = time.asctime(datetime.fromisoformat(record.received).timetuple()) if record.received else _UNDATED
    return f"From {record.key}@xxx {day}\n".encode()


def _labelled(data: bytes, labels: list[str]) -> bytes:
    mail = Splitter().mail(data)
    head = _LEAD.sub(b"", mail.source[: mail.start], count=1)
    quoted = ('"' + label.replace('"', '""') + '"' if re.search('[,"]', label) else label for label in labels)
    field = f"X-Gmail-Labels: {header_text(' '.join(','.join(quoted).splitlines()))}\n".encode()
    if head.endswith(b"\r\n"):
        field = field.replace(b"\n", b"\r\n")
    return field + (_STALE.sub(b"", head) or b"\n") + mail.source[mail.start :]


def _entry(separator: bytes, data: bytes) -> bytes:
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")  # Classic Mac OS.
    quoted = _FROM.sub(rb"\n>\1", b"\n" + data)
    return b"".join((separator, memoryview(quoted)[1:], b"\n" if data.endswith(b"\n") else b"\n\n"))


def _keeps_key(entry: bytes, key: str) -> bool:
    """Asks the importer itself, with another mail following."""
    first, *rest = Scanner(BytesIO(entry + _NEXT).read).spans()
    return len(rest) == 1 and first.data is not None and identify(first.data).key == key
