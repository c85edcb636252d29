"""Each row's documents, taken from its archived mail and written beside the sheet."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path

from inboxos.attachments import kinds
from inboxos.commands.export.page import mail_page
from inboxos.commands.period import day_of
from inboxos.common import Installation
from inboxos.errors import MailError
from inboxos.process.read import opener_of
from inboxos.rows import Cells, Column, FieldType, mail_key_of
from inboxos.search.ahead import ahead
from inboxos.store.record import Record
from inboxos.store.results import Result

FILE, OTHER_FILES = Column("File", FieldType.LINE), Column("Other_Files", FieldType.TEXT)
PAGE = 200

# An attached page or mail could load or run things when opened, so its text goes on our own page instead.
_COPIED = (kinds.PDF, kinds.XML, kinds.DOCX, kinds.XLSX, kinds.ODT, kinds.ODS, *kinds.PICTURES)
_EXTENSIONS = {kind: extension for extension, kind in reversed(kinds.EXTENSIONS.items()) if kind in _COPIED}
_NAMING = ("Counterparty", "Contact", "Merchant", "Source", "From")

_Sourced = tuple[Cells, Record | None, Result | None]


def with_documents(installation: Installation, module: str, rows: Iterable[Cells], folder: Path) -> Iterator[Cells]:
    """The rows, with the names of the files that were written for them in two more columns."""

    def fetch(sourced: _Sourced) -> tuple[Cells, list[tuple[str, bytes]]]:
        row, record, result = sourced
        try:
            return row, _documents(installation, module, str(row["Key"]), record, result) if record else []
        except MailError as error:
            installation.reporter.event("warning", message=f"Row {row['Key']} has no document. {error.reason}")
            return row, []

    threads = installation.sandbox.size + 1
    fetched = ahead(fetch, _sourced(installation, iter(rows)), lambda each: each[1].size if each[1] else 0, threads)
    for done, (row, documents) in enumerate(fetched, 1):
        names = []
        for number, (extension, data) in enumerate(documents, 1):
            path = folder / f"{_stem(row)}{f'_{number}' * (number > 1)}{extension}"
            path.touch(0o600)
            path.write_bytes(data)
            names.append(path.name)
        installation.reporter.progress("Exporting", done, None)
        yield row | {FILE.name: names[0] if names else None, OTHER_FILES.name: "\n".join(names[1:]) or None}


def _sourced(installation: Installation, rows: Iterator[Cells]) -> Iterator[_Sourced]:
    ledger = installation.ledger.view()
    while page := list(islice(rows, PAGE)):
        keys = [mail_key_of(str(row["Key"] or "")) for row in page]
        records = ledger.get(keys)
        results = installation.results.load(records.values())
        yield from ((row, records.get(key), results.get(key)) for row, key in zip(page, keys, strict=True))


def _documents(
    installation: Installation, module: str, key: str, record: Record, result: Result | None
) -> list[tuple[str, bytes]]:
    """What the row was read from, then the mail's PDFs that belong to no other row."""
    items, files = (result.items.get(module, {}), result.files) if result else ({}, [])
    part = items[key].part if key in items else "body"
    taken = {item.part for item in items.values()}
    own = [file.sha256 for file in files if file.sha256 == part and file.media_type in _COPIED]
    spare = [file.sha256 for file in files if file.media_type == kinds.PDF and file.sha256 not in taken]
    data, opener = installation.archive.get(record), opener_of(installation)
    unpacked = {file.sha256: file for file in opener.files(data)} if own or spare else {}
    copies = (unpacked[each] for each in dict.fromkeys(own + spare) if each in unpacked)
    documents = [(_EXTENSIONS.get(file.media_type, ""), file.data) for file in copies]
    if not (own and part in unpacked):
        # A PDF beside a receipt in the body may be only the terms of sale, so it cannot stand in for the mail.
        received = datetime.fromisoformat(record.received) if record.received else None
        documents.append((".html", mail_page(opener.open(data, received=received), part)))
    return documents


def _stem(row: Cells) -> str:
    key = str(row["Key"])
    party = next((str(row[name]).partition("<")[0] for name in _NAMING if row.get(name)), "")
    pieces = (
        day_of(row) or "undated",
        party,
        row.get("Reference") or "",
        key[:12] + key.removeprefix(mail_key_of(key)),
    )
    short = (re.sub(r"\W+", "-", str(each)).encode()[:48].decode(errors="ignore").strip("-") for each in pieces)
    return "_".join(filter(None, short))
