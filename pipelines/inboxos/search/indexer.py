"""Turns the ledger's records into the index's entries. Workers parse while the caller writes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from itertools import chain, islice

from inboxos.errors import MailError
from inboxos.sandbox import Sandbox
from inboxos.search.ahead import REQUESTS, ahead
from inboxos.search.entry import Entry, Facets, Heading, Words
from inboxos.search.folding import fold
from inboxos.search.query import tag
from inboxos.search.reading import MISSING, Job, read_all
from inboxos.search.shelf import Shelf
from inboxos.store.record import DOCUMENTS, OTHER_FILES, Record
from inboxos.store.results import Result

PAGE = 1000
BATCH_BYTES = 4 << 20
SECONDS = 10
_LEAST_SIZE = 40_000  # Keeps a batch to about a hundred mails.
_FILES_SIZE = 200_000  # Allows for the text of a mail's files, which its own size says little about.

_Batch = list[tuple[Record, str | None]]  # Each with the version that the index has.


class Indexer:
    def __init__(self, shelf: Shelf, sandbox: Sandbox) -> None:
        self._shelf, self._sandbox = shelf, sandbox

    def entries(self, records: Iterable[Record], versions: Callable[[list[str]], Mapping[str, str]]) -> Iterator[Entry]:
        threads = REQUESTS if self._shelf.remote else self._sandbox.size + 1
        batches = _batches(iter(records), versions)
        return chain.from_iterable(
            ahead(self._entries, batches, lambda batch: sum(_size(each) for each, _ in batch), threads)
        )

    def _entries(self, batch: _Batch) -> list[Entry]:
        results = self._shelf.results_of([record for record, _ in batch])
        entries, unread = [], []
        for record, known in batch:
            result = results.get(record.key)
            entry = Entry(record.key, _version(record, result), _facets(record, result), None)
            if entry.version == known:
                entries.append(entry)
                continue
            try:
                unread.append((entry, record, self._job(record, result)))
            except MailError:
                entries.append(_bare(entry, record, version=""))
        with suppress(MailError):
            contents = self._sandbox.run(read_all, [job for *_, job in unread], seconds=SECONDS) if unread else []
            return entries + [each._replace(content=new) for (each, *_), new in zip(unread, contents, strict=True)]
        return entries + [self._alone(*each) for each in unread]

    def _job(self, record: Record, result: Result | None) -> Job:
        load = self._shelf.loader(record)
        if not result:
            return Job(load)
        names = "\n".join(file.name for file in result.files)
        return Job(load, names, "\n".join(text for _, text in self._shelf.file_texts(result)))

    def _alone(self, entry: Entry, record: Record, job: Job) -> Entry:
        """A mail that defeats the parser is still found by its headers, or at least by its sender."""
        for whole in (True, False):
            try:
                return entry._replace(content=self._sandbox.run(read_all, [job], whole, seconds=SECONDS)[0])
            except MailError as error:
                if error.kind == MISSING:
                    return _bare(entry, record, version="")
        return _bare(entry, record, entry.version)


def _batches(records: Iterator[Record], versions: Callable[[list[str]], Mapping[str, str]]) -> Iterator[_Batch]:
    while page := list(islice(records, PAGE)):
        known = versions([record.key for record in page])
        batch: _Batch = []
        size = 0
        for record in page:
            batch.append((record, known.get(record.key)))
            if (size := size + _size(record)) >= BATCH_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch


def _size(record: Record) -> int:
    has_files = DOCUMENTS in record.targets or OTHER_FILES in record.targets
    return max(record.size, _FILES_SIZE if has_files else _LEAST_SIZE)


def _version(record: Record, result: Result | None) -> str:
    if not result or not result.files:
        return "mail"
    return sha256(repr((result.files, record.stamps.get("ocr"))).encode()).hexdigest()[:12]


def _facets(record: Record, result: Result | None) -> Facets:
    modules = [name for name, items in result.items.items() if items] if result else []
    return Facets(
        record.received, "".join(map(tag, record.labels)), "".join(map(tag, modules)), bool(result and result.files)
    )


def _bare(entry: Entry, record: Record, version: str) -> Entry:
    return entry._replace(version=version, content=(Heading(sender=record.sender), Words(sender=fold(record.sender))))
