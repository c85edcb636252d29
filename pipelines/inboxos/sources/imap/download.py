"""Downloads mail, around any that the server cannot give."""

from dataclasses import dataclass, field
from time import monotonic

from inboxos.errors import ServiceError, TransientError
from inboxos.sources.imap.connection import NUMBERS_PER_COMMAND, Connection
from inboxos.sources.imap.position import View, merged
from inboxos.sources.imap.replies import Fetched, fetched

MOST_FAILURES = 25  # In a row. That many, or this many seconds with no mail, points at the server.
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
        self._failures = 0
        self.stuck = False

    def ask_ahead(self, uids: list[int]) -> None:
        """Have the server start on what `download` will be given next."""
        if uids:
            self._connection.fetch_ahead(self._view, _uid_set(_groups(uids)[-1]), self._items)

    def download(self, uids: list[int]) -> Haul:
        haul = Haul()
        try:
            self._fill(haul, uids)
        except ServiceError as error:
            haul.stopped_by = error
        return haul

    def _fill(self, haul: Haul, uids: list[int]) -> None:
        """What does not come is asked for in ever smaller groups, until the fault is down to one mail."""
        groups, last_success = _groups(uids), monotonic()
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
        wanted = _uid_set(uids)
        replies, trouble = self._connection.fetch(self._view, wanted, self._items)
        # One lost connection is no proof against a mail.
        if len(uids) == 1 and isinstance(trouble, TransientError) and not fetched(replies.get(uids[0], {})):
            replies, _ = self._connection.fetch(self._view, wanted, self._items)
        return {uid: mail for uid in uids if (mail := fetched(replies.get(uid, {})))}


def _groups(uids: list[int]) -> list[list[int]]:
    uids = sorted(uids)
    return [uids[start : start + NUMBERS_PER_COMMAND] for start in range(0, len(uids), NUMBERS_PER_COMMAND)]


def _uid_set(uids: list[int]) -> str:
    spans = merged((uid, uid) for uid in uids)
    return ",".join(str(first) if first == last else f"{first}:{last}" for first, last in spans)
