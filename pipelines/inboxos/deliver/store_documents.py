"""Documents kept in the store, under names that a person can browse."""

import re
from collections.abc import Callable

from inboxos.deliver.base import Document
from inboxos.reporting import Finding


class StoreDocuments:
    id = "store"
    wants_all = False

    def __init__(self, put: Callable[[str, bytes], None]) -> None:
        self._put = put

    def upload(self, document: Document) -> str:
        day = document.received.date().isoformat() if document.received else "undated"
        stem, dot, extension = document.name.rpartition(".")
        if not dot or not re.fullmatch(r"[A-Za-z0-9]{1,8}", extension):
            stem, dot, extension = document.name, "", ""
        words = re.sub(r"\W+", "-", stem).encode()[:120].decode(errors="ignore").strip("-")
        name = f"documents/{day.partition('-')[0]}/{day}_{words}_{document.sha256[:12]}{dot}{extension.lower()}"
        self._put(name := document.link or name, document.data)
        return name

    def check(self) -> list[Finding]:
        return [Finding("Documents", True, "Kept in the store, under documents/.")]
