"""What was read from each mail and what was delivered of it, in packs that are written once and never changed."""

import secrets
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from inboxos.errors import DamagedError, MailError
from inboxos.rows import Cells, Item, Written
from inboxos.store.base import Store
from inboxos.store.packing import pack, unpack
from inboxos.store.record import Record


@dataclass(frozen=True, kw_only=True)
class FileEntry:
    name: str
    media_type: str
    sha256: str
    parent: str | None
    relation: str
    container: bool
    note: str


@dataclass(kw_only=True)
class Result:
    """The field names are a stored format."""

    envelope: Cells  # Message_ID, From, Subject, Received and Eml.
    modules: list[str]  # Those that the mail was routed to.
    files: list[FileEntry] = field(default_factory=list)
    model: str | None = None
    items: dict[str, dict[str, Item]] = field(default_factory=dict)  # By module and row key.
    origins: dict[str, list[list[str | None]]] = field(default_factory=dict)  # The part and reference of each number.
    links: dict[str, str] = field(default_factory=dict)  # To documents, by hash.
    written: dict[str, dict[str, Written]] = field(default_factory=dict)  # By table id and row key.
    forced: list[str] = field(default_factory=list)  # Targets whose next delivery overrides people's edits.


class Results:
    def __init__(self, store: Store) -> None:
        self._store = store

    def save(self, results: Mapping[str, Result]) -> str:
        """Write one pack, and return its name. It counts once the ledger points to it."""
        name = f"{time.strftime('%Y%m%d', time.gmtime())}/{secrets.token_hex(8)}"
        self._store.put(_name(name), pack(results))
        return name

    def load(self, records: Iterable[Record]) -> dict[str, Result]:
        """The results of those mails that have one, at one request per pack."""
        found, lost = self.salvage(records)
        for error in lost.values():
            raise DamagedError(error.reason)
        return found

    def salvage(self, records: Iterable[Record]) -> tuple[dict[str, Result], dict[str, MailError]]:
        """The results that can be loaded, and an error for each mail whose pack is missing or damaged."""
        keys_by_pack: dict[str, list[str]] = {}
        for record in records:
            if record.result:
                keys_by_pack.setdefault(_name(record.result), []).append(record.key)
        found, lost = {}, {}
        for name, keys in keys_by_pack.items():
            try:
                results = unpack(self._store.get(name), name)
                found.update({key: _result(results[key]) for key in keys})
            except DamagedError as error:
                advice = "Failing that, `inboxos replay --force` with the mail's key reads it anew."
                lost.update(dict.fromkeys(keys, MailError("read", "lost result", f"{error} {advice}")))
        return found, lost


def _name(pack_name: str) -> str:
    return f"results/{pack_name}.json.gz"


def _result(data: dict[str, Any]) -> Result:
    result = Result(**data)
    result.files = [FileEntry(**file) for file in data["files"]]
    result.items = {
        module: {key: Item(**item | {"marks": tuple(item["marks"])}) for key, item in items.items()}
        for module, items in data["items"].items()
    }
    result.written = {
        table: {key: Written(**written) for key, written in rows.items()} for table, rows in data["written"].items()
    }
    return result
