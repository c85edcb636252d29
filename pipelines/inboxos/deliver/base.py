"""What every table and document service is to the pipeline.

Adapters only move rows. What to write is decided in `plan`, once for all of them. An outage is a ServiceError.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from inboxos.modules import Module
from inboxos.reporting import Finding
from inboxos.rows import Cells


@dataclass(frozen=True, slots=True)
class StoredRow:
    id: int  # Given by the table. A later row has a higher one than any that exists.
    cells: Cells  # The module's columns, in canonical form.
    annotated: bool = False  # It has something in a column that is not the module's.


class Table(Protocol):
    """One module's table. Nothing keeps `Key` unique. Any number of rows may be passed to any method."""

    @property
    def id(self) -> str:
        """Names this very table: one that was dropped and made again has another id. No `/` in it."""

    def find(self, keys: Sequence[str]) -> list[StoredRow]:
        """Every row whose Key is one of these."""

    def find_keyless(self, message_ids: Sequence[str]) -> list[StoredRow]:
        """Every row with no Key whose Message_ID, with or without angle brackets, is one of these."""

    def create(self, rows: Sequence[Cells]) -> dict[str, str]:
        """Add rows. Returns the reason for each Key that was refused; the others are stored."""

    def update(self, changes: Mapping[int, Cells]) -> dict[int, str]:
        """Set just these cells. Returns the reason for each id that was refused. A row that is gone is left out."""

    def delete(self, ids: Sequence[int]) -> None:
        """Remove those of these rows that still exist."""

    def rows(self) -> Iterator[StoredRow]:
        """The whole table by rising id, a page in memory at a time."""

    def count(self) -> int: ...


class Tables(Protocol):
    def find(self, module: Module) -> Table | None:
        """The module's table if it has one. Changes nothing; a column that the table lacks reads as empty."""

    def open(self, modules: Sequence[Module]) -> dict[str, Table]:
        """Tables that are ready for writing, with every column, by module. One that must wait for `setup` is absent."""

    def setup(self, modules: Sequence[Module]) -> list[str]:
        """Create missing tables, columns and views, and say what was created. Safe to repeat."""

    def check(self, modules: Sequence[Module]) -> list[Finding]: ...


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    name: str
    media_type: str
    data: bytes
    sha256: str
    modules: tuple[str, ...]  # Those in which its mail has rows.
    sender: str
    subject: str
    received: datetime | None
    link: str | None = None  # Where it was put before, when it is to be brought back.


class Documents(Protocol):
    @property
    def id(self) -> str:
        """Names this destination: "store", or "papra-" and the organization. No `/` in it."""

    @property
    def wants_all(self) -> bool:
        """Whether it takes the files of mail that has no rows, too."""

    def upload(self, document: Document) -> str:
        """Keep the document and return its link; the same link if it is there already. May raise RefusedError."""

    def check(self) -> list[Finding]: ...
