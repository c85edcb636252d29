"""The ledger's storage: numbered entries, each created by a conditional PUT, so that all runs agree on their order.

An entry holds the fields that changed, by mail key, and a head: its number, a random id and the totals after it.
`ledger/head.json` copies a recent head, so the totals cost two requests however large the archive. Snapshots of the
replica spare a new machine from reading every entry. Entries are never deleted; the other two can always be made again.
"""

import gzip
import re
import secrets
import shutil
import tempfile
import zlib
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from io import BytesIO
from pathlib import Path
from typing import Any

import orjson

from inboxos.once import once
from inboxos.store.base import Store
from inboxos.store.folder import make_private
from inboxos.store.packing import pack, unpack
from inboxos.store.record import WAITING, Record
from inboxos.store.replica import VERSION, Replica

Changes = dict[str, dict[str, Any]]
"""New values of a Record's fields, by mail key."""

HEAD = "ledger/head.json"
SNAPSHOTS = f"ledger/snapshots/{VERSION}/"
HEAD_EVERY = 16
SNAPSHOT_EVERY = 100


@dataclass(frozen=True, kw_only=True)
class Head:
    number: int = 0
    id: str = ""
    changes: int = 0  # In all entries so far: what it would cost to replay them.
    totals: dict[str, int] = field(default_factory=dict)
    waiting_since: int | None = None

    def owed(self, target: str, destination: str | None) -> int:
        """How many mails have not delivered this target to this destination."""
        return self.totals.get(f"has/{target}", 0) - self.totals.get(f"sent/{target}/{destination}", 0)


class Journal:
    def __init__(self, store: Store, replica_folder: Path) -> None:
        self._store, self._folder = store, replica_folder
        self._appended = False
        self._latest: Head | None = None

    def head(self) -> Head:
        """The latest head. This needs no replica."""
        if "_replica" in vars(self):
            return self._catch_up(self._replica)
        head = self._latest or self._hinted_head()
        while entry := self._entry(head.number + 1):
            head = Head(**entry["head"])
        self._latest = head
        return head

    def holds(self, number: int, entry_id: str) -> bool:
        """Whether that entry is in this ledger: a cache made from a store that was since replaced must be dropped."""
        entry = self._entry(number)
        return entry is not None and entry["head"]["id"] == entry_id

    def current(self) -> Replica:
        """The replica, with every entry applied."""
        self._catch_up(self._replica)
        return self._replica

    def append(self, decide: Callable[[Replica], Changes]) -> Changes:
        """Enter what `decide` makes of the latest state. If another run's entry comes first, it decides again."""
        replica = self._replica
        while True:
            # The head is read first: if the state moves on under `decide`, the next number is taken and we start over.
            head = self._catch_up(replica)
            changes = decide(replica)
            if not changes:
                return changes
            following = asdict(_following(head, replica.get(changes), changes, replica.oldest_waiting()))
            name, data = _entry_name(head.number + 1), pack({"head": following, "changes": changes})
            if self._store.create(name, data) or self._store.get(name) == data:
                replica.apply(following, changes)
                self._appended = True
                if following["number"] % HEAD_EVERY == 0:
                    self._store.put(HEAD, orjson.dumps(following))
                return changes

    def checkpoint(self) -> None:
        """Make the next run's start cheap."""
        if not self._appended:
            return
        self._appended = False
        replica = self._replica
        head = self._catch_up(replica)
        self._store.put(HEAD, orjson.dumps(asdict(replace(head, waiting_since=replica.oldest_waiting()))))
        snapshots = self._snapshots()
        number, changes = max(snapshots, default=(0, 0))
        mails = sum(head.totals.get(state, 0) for state in ("waiting", "done", "failed"))
        # The larger the snapshot, the more entries are worth replaying instead.
        many_entries = head.number - number >= max(SNAPSHOT_EVERY, mails // 2000)
        if many_entries or head.changes - changes >= max(20_000, mails // 4):
            self._store.put(f"{SNAPSHOTS}{head.number:012}-{head.changes}.sqlite.gz", self._snapshot(replica))
            for older in sorted(snapshots)[:-1]:
                self._store.delete(snapshots[older])

    def close(self) -> None:
        if "_replica" in vars(self):
            vars(self).pop("_replica").close()

    @once
    def _replica(self) -> Replica:
        replica = Replica(make_private(self._folder) / f"ledger-{VERSION}.sqlite")
        known, hinted = _head_of(replica), self._hinted_head()
        if known.number and known.id != hinted.id and not self.holds(known.number, known.id):
            replica.clear()
            known = Head()
        if not known.number or hinted.number - known.number > SNAPSHOT_EVERY:
            self._restore(replica, known.number)
        reached = self._catch_up(replica).number
        if reached < hinted.number:
            unpack(None, _entry_name(reached + 1))  # Writing into the gap would fork the ledger.
        return replica

    def _catch_up(self, replica: Replica) -> Head:
        while entry := self._entry((head := _head_of(replica)).number + 1):
            replica.apply(entry["head"], entry["changes"])
        return head

    def _entry(self, number: int) -> Any:
        data = self._store.get(name := _entry_name(number))
        return None if data is None else unpack(data, name)

    def _hinted_head(self) -> Head:
        try:
            return Head(**orjson.loads(self._store.get(HEAD) or b"{}"))
        except ValueError:
            return Head()

    def _snapshots(self) -> dict[tuple[int, int], str]:
        found = (re.fullmatch(r".*/(\d+)-(\d+)\.sqlite\.gz", name) for name in self._store.names(SNAPSHOTS))
        return {(int(match[1]), int(match[2])): match[0] for match in found if match}

    def _snapshot(self, replica: Replica) -> bytes:
        packed = BytesIO()
        with tempfile.TemporaryDirectory(dir=self._folder) as scratch:
            replica.copy_to(path := Path(scratch, "snapshot"))
            with path.open("rb") as plain, gzip.open(packed, "wb", compresslevel=1) as output:
                shutil.copyfileobj(plain, output)
        return packed.getvalue()

    def _restore(self, replica: Replica, known: int) -> None:
        snapshots: Mapping[tuple[int, int], str] = self._snapshots()
        if not snapshots or max(snapshots)[0] <= known or not (data := self._store.get(snapshots[max(snapshots)])):
            return
        # A damaged snapshot only makes the start slower.
        with tempfile.TemporaryDirectory(dir=self._folder) as scratch, suppress(gzip.BadGzipFile, EOFError, zlib.error):
            with gzip.open(BytesIO(data)) as packed, (path := Path(scratch, "snapshot")).open("wb") as plain:
                shutil.copyfileobj(packed, plain)
            replica.copy_from(path)


def _entry_name(number: int) -> str:
    return f"ledger/entries/{number // 1000:06}/{number:09}.json.gz"


def _head_of(replica: Replica) -> Head:
    return Head(**replica.head() or {})


def _following(head: Head, before: Mapping[str, Record], changes: Changes, waiting_since: int | None) -> Head:
    after = [replace(before[key], **new) if key in before else Record(key=key, **new) for key, new in changes.items()]
    totals = Counter(head.totals)
    totals.subtract(tally for record in before.values() for tally in record.tallies())
    totals.update(tally for record in after for tally in record.tallies())
    since = waiting_since or next((record.queued for record in after if record.state == WAITING), None)
    return Head(
        number=head.number + 1,
        id=secrets.token_hex(8),
        changes=head.changes + len(changes),
        totals=dict(+totals),
        waiting_since=since if totals[WAITING] else None,
    )
