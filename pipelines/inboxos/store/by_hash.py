"""What is done once per file hash: reading its text, and uploading it."""

from inboxos.attachments.model import FileText
from inboxos.errors import DamagedError
from inboxos.store.base import Store
from inboxos.store.packing import pack, unpack


class Texts:
    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, sha256: str) -> FileText | None:
        data = self._store.get(name := self._name(sha256))
        try:
            return FileText(**unpack(data, name))
        except DamagedError:
            return None  # Missing or damaged: it is made again.

    def put(self, sha256: str, text: FileText) -> None:
        self._store.put(self._name(sha256), pack(text))

    def _name(self, sha256: str) -> str:
        return f"text/{sha256[:2]}/{sha256}.json.gz"


class Uploads:
    """The link of each file that a destination was given. It is never given that file again, so a deletion holds."""

    def __init__(self, store: Store, destination: str) -> None:
        self._store, self._destination = store, destination

    def get(self, sha256: str) -> str | None:
        data = self._store.get(self._name(sha256))
        return None if data is None else data.decode()

    def put(self, sha256: str, link: str) -> None:
        self._store.put(self._name(sha256), link.encode())

    def _name(self, sha256: str) -> str:
        return f"state/uploads/{self._destination}/{sha256[:2]}/{sha256}"
