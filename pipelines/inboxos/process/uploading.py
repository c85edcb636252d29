"""Gives each of a mail's files to the document service, once per hash."""

import threading
from datetime import datetime

from inboxos.attachments.model import File
from inboxos.deliver.base import Document
from inboxos.errors import RefusedError
from inboxos.process.read import opener_of
from inboxos.run import Run
from inboxos.store.by_hash import Uploads
from inboxos.store.record import DOCUMENTS, Record
from inboxos.store.results import FileEntry, Result


class Uploader:
    """Safe to use from several threads."""

    def __init__(self, run: Run) -> None:
        self._run, self._installation = run, run.installation
        self._documents = run.installation.documents
        self._uploads = Uploads(run.installation.store, self._documents.id)
        self._opener = opener_of(run.installation)
        self._turns = [threading.Lock() for _ in range(64)]  # Two mails of one batch may hold the same file.

    def upload(self, record: Record, result: Result) -> tuple[dict[str, str], int]:
        """The links by hash, and how many files were sent. Raises MailError, or ServiceError for an outage."""
        links, sent = {}, 0
        files: dict[str, File] | None = None
        for entry in self._documents_of(result):
            with self._turns[hash(entry.sha256) % len(self._turns)]:
                link = self._uploads.get(entry.sha256)
                if link is None or DOCUMENTS in result.forced:
                    if files is None:
                        unpacked = self._opener.files(self._installation.archive.get(record))
                        files = {file.sha256: file for file in reversed(unpacked)}
                    link = self._send(files[entry.sha256], link, record, result) if entry.sha256 in files else None
                    sent += link is not None
            if link:
                links[entry.sha256] = link
        return links, sent

    def _documents_of(self, result: Result) -> list[FileEntry]:
        if self._installation.settings.keep_containers:
            return result.files
        # A container stands for itself when nothing, or not everything, came out of it.
        parents = {file.parent for file in result.files}
        return [file for file in result.files if file.sha256 not in parents or file.note]

    def _send(self, file: File, link: str | None, record: Record, result: Result) -> str | None:
        document = Document(
            name=file.name,
            media_type=file.media_type,
            data=file.data,
            sha256=file.sha256,
            modules=tuple(name for name, items in result.items.items() if items),
            sender=str(result.envelope["From"] or ""),
            subject=str(result.envelope["Subject"] or ""),
            received=datetime.fromisoformat(record.received) if record.received else None,
            link=link,
        )
        try:
            link = self._documents.upload(document)
        except RefusedError as error:
            self._run.event("document_refused", key=record.key, file=file.sha256[:12], reason=str(error))
            return None
        self._uploads.put(file.sha256, link)
        return link
