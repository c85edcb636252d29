"""Lists a folder in bounded windows, and downloads its mail around any that the server cannot give."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from time import monotonic

from inboxos.errors import ServiceError, TransientError
from inboxos.sources.base import BATCH_BYTES
from inboxos.sources.imap.connection import Connection
from inboxos.sources.imap.position import Span, View, merged
from inboxos.sources.imap.replies import Fetched, fetched

WINDOW = 1000  # Mails listed at once. Some servers take no more in one command (RFC 9738).
UIDS_PER_COMMAND = 700  # At 11 bytes each, they fit the 8,192 that a command should keep to (RFC 7162).
MOST_FAILURES = 25  # In a row. More than that, or this many seconds with no mail, points at the server.
PATIENCE = 240.0


@dataclass
class Haul:
    """What became of the UIDs asked for. Those in none of these were not tried."""

    mails: dict[int, Fetched] = field(default_factory=dict)
    failed: list[int] = field(default_factory=list)
    gone: list[int] = field(default_factory=list)
    stopped_by: ServiceError | None = None


class Downloader:
    def __init__(self, connection: Connection, view: View) -> None:
        self._connection, self._view = connection, view
        self._items = "UID FLAGS INTERNALDATE " + ("X-GM-LABELS " if connection.gmail else "") + "BODY.PEEK[]"
        self._landmarks: list[int] | None = None
        self._failures = 0
        self.stuck = False

    def windows(self, span: Span) -> Iterator[tuple[Span, list[tuple[int, int]]]]:
        """Spans that make up this one, each with the UID and size of its mails. All newest first."""
        first, last = span
        wide = min(last - first + 1, self._view.count) > WINDOW
        for floor in [*(uid for uid in (self._every_window() if wide else ()) if first < uid <= last), first]:
            yield (floor, last), self._sizes(floor, last) if self._view.count else []
            last = floor - 1

    def download(self, uids: list[int]) -> Haul:
        haul = Haul()
        try:
            self._fill(haul, uids)
        except ServiceError as error:
            haul.stopped_by = error
        return haul

    def _fill(self, haul: Haul, uids: list[int]) -> None:
        """What does not come is asked for in ever smaller groups, until the fault is down to one mail."""
        groups, last_success = _chunks(sorted(uids), UIDS_PER_COMMAND), monotonic()
        while groups and not self.stuck:
            group = groups.pop()
            came = self._fetch(group)
            haul.mails |= came
            rest = [uid for uid in group if uid not in came]
            if came:
                self._failures, last_success = 0, monotonic()
            if len(group) > 1:
                cut = 1 if came else len(rest) // 2  # A server that stops does so at the faulty mail.
                groups += [part for part in (rest[cut:], rest[:cut]) if part]
            elif rest and self._connection.search(self._view, rest[0], rest[0]):
                haul.failed += rest
                self._failures += 1
            else:
                haul.gone += rest
            self.stuck = self._failures >= MOST_FAILURES or monotonic() - last_success > PATIENCE

    def _fetch(self, uids: list[int]) -> dict[int, Fetched]:
        spans = merged((uid, uid) for uid in uids)
        wanted = ",".join(str(first) if first == last else f"{first}:{last}" for first, last in spans)
        replies, trouble = self._connection.fetch(self._view, wanted, self._items)
        # One lost connection is no proof against a mail.
        if len(uids) == 1 and isinstance(trouble, TransientError) and not fetched(replies.get(uids[0], {})):
            replies, _ = self._connection.fetch(self._view, wanted, self._items)
        return {uid: mail for uid in uids if (mail := fetched(replies.get(uid, {})))}

    def _sizes(self, first: int, last: int) -> list[tuple[int, int]]:
        # SEARCH says what exists, since FETCH can leave out a damaged mail. One of unknown size is fetched alone.
        uids = sorted(self._connection.search(self._view, first, last))
        sizes: dict[int, int] = {}
        rest = uids if len(uids) > 1 else []
        for attempt in range(MOST_FAILURES):
            if not rest:
                break
            replies, trouble = self._connection.fetch(self._view, f"{rest[0]}:{rest[-1]}", "UID RFC822.SIZE")
            sizes |= {uid: n for uid, items in replies.items() if isinstance(n := items.get(b"RFC822.SIZE"), int)}
            rest = [uid for uid in rest if uid not in sizes][1:] if trouble and (replies or attempt < 2) else []
        return [(uid, sizes.get(uid) or BATCH_BYTES) for uid in reversed(uids)]

    def _every_window(self) -> list[int]:
        """The UID of every WINDOW-th mail, newest first. However sparse UIDs are, these bound a listing."""
        if self._landmarks is None:
            numbers = _chunks(list(range(self._view.count - WINDOW + 1, 1, -WINDOW)), UIDS_PER_COMMAND)
            uids = {uid for some in numbers for uid in self._connection.uids_at(self._view, some)}
            self._landmarks = sorted(uids, reverse=True)
        return self._landmarks


def _chunks(numbers: list[int], size: int) -> list[list[int]]:
    return [numbers[start : start + size] for start in range(0, len(numbers), size)]
