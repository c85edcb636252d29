"""The raw mail: one .eml per key, never changed."""

import hashlib
import re
from collections.abc import Iterator, Mapping

from inboxos.errors import MailError
from inboxos.store.base import Store
from inboxos.store.record import Record

# Users keep files of their own under eml/ too.
_OURS = re.compile(r"eml/(\d{4}/\d\d/\d\d|undated)/[0-9a-f]{32}\.eml")


def eml_name(key: str, date: str | None) -> str:
    """`date` is the Date header as a time in UTC."""
    return f"eml/{date[:10].replace('-', '/') if date else 'undated'}/{key}.eml"


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


class Archive:
    def __init__(self, store: Store) -> None:
        self._store = store

    def put_all(self, mails: Mapping[str, bytes], expected: Mapping[str, str]) -> dict[str, tuple[str, int]]:
        """Archive mails by name, and return the checksum and size of the copy that the archive holds of each.

        The first copy of a mail stays, unless it is damaged. `expected` has the checksums that the ledger knows.
        """
        kept = dict(mails)
        for name in self._store.create_all(mails):
            stored = self._store.get(name) or b""
            if checksum(stored) == expected[name] if name in expected else _is_copy(stored, mails[name]):
                kept[name] = stored
            else:
                self._store.put(name, mails[name])
        return {name: (checksum(data), len(data)) for name, data in kept.items()}

    def get(self, record: Record) -> bytes:
        data = self._store.get(record.eml)
        if data is None or checksum(data) != record.checksum:
            kind = "missing" if data is None else "damaged"
            raise MailError(
                "read", kind, f"{record.eml} is {kind}. Restore it, or import its source again with --restart."
            )
        return data

    def names(self) -> Iterator[str]:
        return filter(_OURS.fullmatch, self._store.names("eml/"))


def _is_copy(stored: bytes, data: bytes) -> bool:
    from inboxos.mail.identity import identify

    return stored == data or identify(stored).key == identify(data).key
