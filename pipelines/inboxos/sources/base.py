"""What every source is to the pipeline.

A *source* is one IMAP folder, file, folder or package. It yields *batches* of raw mail. Each batch carries a *cursor*:
JSON that says how far the source has been read once that batch is safe. Ingest stores the cursor last, and hands it
back on the next run. Yielding a mail again is harmless; moving a cursor past a mail that was not yielded loses it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Protocol

Cursor = dict[str, Any]

BATCH_BYTES = 32 << 20  # A batch ends here even if it has fewer mails than asked for.


@dataclass(frozen=True, slots=True, kw_only=True)
class RawMail:
    data: bytes
    place: str  # Where in the source: "UID 17", "byte 1024", a file's relative path.
    labels: tuple[str, ...] = ()  # The folders it was in. Names such as Trash set it aside.
    set_aside: bool = False  # The source knows it for a draft, junk or trash, whatever its labels are.
    received: datetime | None = None  # INTERNALDATE or the separator's date. Never the clock.
    again: bool = False  # The user asked for it (--since-uid, --start-offset): read it again even if it is done.


@dataclass(frozen=True, slots=True)
class PassedOver:
    """Something in a source that gave no mail."""

    place: str
    reason: str
    failed: bool = False  # It should have given mail, and is tried again next time. The run exits 1.


@dataclass(frozen=True, slots=True, kw_only=True)
class Batch:
    mails: list[RawMail]
    cursor: Cursor
    done: int = 0  # Progress through the source, in any unit.
    total: int | None = None
    passed_over: list[PassedOver] = field(default_factory=list)


class Source(Protocol):
    @property
    def name(self) -> str:
        """The same on every run and machine that means this source. It names the cursor, and `show` prints it."""

    @property
    def live(self) -> bool:
        """Whether its mail is newly arrived, and so goes first."""

    def batches(self, after: Cursor | None, size: int) -> Iterator[Batch]:
        """What is new since the cursor, `size` mails at most to a batch. The caller may stop after any batch."""


class State(Protocol):
    """Small durable values by name, for what a source must remember besides its cursor. The store is one."""

    def get(self, name: str) -> bytes | None: ...

    def put(self, name: str, data: bytes) -> None: ...
