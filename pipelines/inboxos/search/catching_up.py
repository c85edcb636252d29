"""Keeps the index level with the ledger. Safe to kill at any point, and to run in several processes at once."""

import fcntl
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from inboxos.errors import ServiceError
from inboxos.reporting import Reporter
from inboxos.search.index import VERSION, Index, Position
from inboxos.store.folder import make_private
from inboxos.store.ledger import Ledger
from inboxos.store.record import DONE, FAILED, WAITING, Record

if TYPE_CHECKING:
    from inboxos.search.indexer import Indexer

COMMIT_EVERY = 2500  # Mails. Each commit makes a segment that FTS5 must later merge.


@contextmanager
def current_index(
    folder: Path, ledger: Ledger, indexer: Callable[[], "Indexer"], reporter: Reporter
) -> Iterator[Index]:
    """The index, holding all that the ledger held when it was opened. A damaged one is made again."""
    path = make_private(folder) / f"search-{VERSION}.sqlite"

    def open_caught_up(stack: ExitStack) -> Index:
        index = stack.enter_context(closing(Index(path)))
        head = ledger.head()
        if index.position() != (head.number, head.number, head.id) or index.missing():
            with _turn(path.with_suffix(".lock")):
                _catch_up(index, ledger, indexer(), reporter)
        return index

    with ExitStack() as stack:
        try:
            with _dropped_if_damaged(path):
                index = open_caught_up(stack)
        except _DamagedIndexError:
            stack.close()
            index = open_caught_up(stack)
        with _dropped_if_damaged(path):
            yield index


def _catch_up(index: Index, ledger: Ledger, indexer: "Indexer", reporter: Reporter) -> None:
    position, head = index.prepare(), ledger.head()
    if position.number and position.id != head.id and not ledger.journal.holds(position.number, position.id):
        index.clear()
        position = Position()
    index.move(Position(position.done, head.number, head.id))
    view = ledger.view()
    missing = view.get(index.missing())
    changed: Iterable[Record] = (each for each in view.by_pack(changed_after=position.done) if each.key not in missing)
    entries = indexer.entries(chain(missing.values(), changed), index.versions)
    total = None if position.done else sum(head.totals.get(state, 0) for state in (WAITING, DONE, FAILED))
    done = 0
    while (written := index.write(islice(entries, COMMIT_EVERY))) == COMMIT_EVERY:
        reporter.progress("Indexing", done := done + written, total)
    index.move(Position(head.number, head.number, head.id))  # Last: a crash before this line only repeats work.
    reporter.clear()
    if count := len(index.missing()):
        reporter.event("warning", message=f"{count:,} archived mails are missing or damaged. Run `inboxos verify`.")


class _DamagedIndexError(ServiceError):
    pass


@contextmanager
def _dropped_if_damaged(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise
        for suffix in ("", "-wal", "-shm"):
            Path(f"{path}{suffix}").unlink(missing_ok=True)
        raise _DamagedIndexError("The search index was damaged. Run the command again to make it anew.") from None


@contextmanager
def _turn(path: Path) -> Iterator[None]:
    with os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600)) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
