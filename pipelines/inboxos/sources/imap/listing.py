"""The mails in a span of UIDs, newest first, listed a bounded window at a time."""

from itertools import chain

from inboxos.sources.base import BATCH_BYTES
from inboxos.sources.imap.connection import NUMBERS_PER_COMMAND, Connection
from inboxos.sources.imap.position import Span, View

WINDOW = 1000  # Mails listed at once. Some servers take no more in one command (RFC 9738).
SIZE_ATTEMPTS = 3  # Fruitless ones, for each window.


class Listing:
    def __init__(self, connection: Connection, view: View, span: Span) -> None:
        self._connection, self._view = connection, view
        self._first, self._last = span  # What has not been taken.
        self._floor = self._last + 1 if view.count else self._first  # Listed down to here.
        self._listed: list[tuple[int, int]] = []
        wide = min(self._last - self._first + 1, view.count) > WINDOW
        self._floors = chain(self._landmarks() if wide else (), [self._first])

    @property
    def finished(self) -> bool:
        return self._last < self._first

    def upcoming(self, count: int) -> list[tuple[int, int]]:
        """The UID and size of the next mails."""
        while len(self._listed) < min(count, WINDOW) and self._floor > self._first:
            floor = next(self._floors)
            self._listed += self._sizes(floor, self._floor - 1)
            self._floor = floor
        return self._listed[:count]

    def take(self, count: int) -> Span:
        """Move past this many upcoming mails. They are the only ones in the span that is returned."""
        del self._listed[:count]
        span = (self._listed[0][0] + 1 if self._listed else self._floor, self._last)
        self._last = span[0] - 1
        return span

    def _landmarks(self) -> list[int]:
        """The UID of every WINDOW-th mail. However sparse UIDs are, no more than a window lies between two."""
        numbers = range(self._view.count - WINDOW + 1, 1, -WINDOW)
        uids: set[int] = set()
        for start in range(0, len(numbers), NUMBERS_PER_COMMAND):
            uids.update(self._connection.uids_at(self._view, numbers[start : start + NUMBERS_PER_COMMAND]))
        return sorted((uid for uid in uids if self._first < uid <= self._last), reverse=True)

    def _sizes(self, first: int, last: int) -> list[tuple[int, int]]:
        # SEARCH says what exists, since FETCH can leave out a damaged mail. One of unknown size is fetched alone.
        uids = sorted(self._connection.search(self._view, first, last))
        sizes: dict[int, int] = {}
        rest, attempts = uids if len(uids) > 1 else [], SIZE_ATTEMPTS
        while rest and attempts:
            replies, trouble = self._connection.fetch(self._view, f"{rest[0]}:{rest[-1]}", "UID RFC822.SIZE")
            sizes |= {uid: n for uid, items in replies.items() if isinstance(n := items.get(b"RFC822.SIZE"), int)}
            missing = [uid for uid in rest if uid not in sizes]
            attempts -= missing == rest
            rest = missing[1:] if trouble else []  # A server that stops does so at the faulty mail.
        return [(uid, sizes.get(uid) or BATCH_BYTES) for uid in reversed(uids)]
