"""The ledger owns every mail's state. The backlog and `status` are read from it.

    from           by         to        when
    (unknown)      add        waiting   it is archived
    (unknown)      add        done      it was found in Drafts, Trash or the like; its outcome is `skipped`
    done, skipped  add        waiting   it is seen in an ordinary folder
    done, failed   add        waiting   --since-uid or --start-offset asks for it again
    any            queue      waiting   replay, retry or --all-folders
    waiting        claim      waiting   a run holds it, for as long as that run's lease lasts
    waiting        finish     done      its result is saved; its rows and documents are now owed
    waiting        finish     waiting   --module left some of its modules for later
    not failed     deliver    the same  a destination has taken what was owed
    not failed     fail       the same  a try failed
    not failed     fail       failed    the third try failed
    any            release    the same  its run leaves; an outage ends here, and costs no try

Only the run that holds a mail may finish, deliver or fail it. A run that outlived its lease changes nothing.
"""

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import orjson

from inboxos.errors import MailError
from inboxos.store.base import Store
from inboxos.store.journal import Changes, Head, Journal
from inboxos.store.record import DONE, FAILED, SKIPPED, WAITING, Record
from inboxos.store.replica import Replica

TRIES = 3
MOST_SOURCES = 20  # In which one mail is remembered as seen.


@dataclass(slots=True, kw_only=True)
class Arrival:
    """One sight of a mail in a source."""

    key: str
    eml: str
    received: str | None
    sender: str
    owner: str
    labels: list[str]
    source: str
    place: str
    live: bool
    set_aside: bool
    again: bool
    checksum: str = ""  # Of the archived copy; empty when the ledger knew the mail and the archive was not touched.
    size: int = 0


@dataclass(frozen=True, kw_only=True)
class Finished:
    """What the ledger keeps of a saved result."""

    again: str  # The request that the reading answers.
    result: str
    outcome: str
    todo: list[str]
    stamps: dict[str, str]
    marks: dict[str, list[str]]
    targets: list[str]


@dataclass(frozen=True, kw_only=True)
class Delivered:
    result: str
    sent: dict[str, str]
    revision: int  # The mail's revision when its rows were worked out.


class Ledger:
    def __init__(self, store: Store, replica_folder: Path) -> None:
        self._store = store
        self.journal = Journal(store, replica_folder)

    def head(self) -> Head:
        return self.journal.head()

    def view(self) -> Replica:
        """The state of every mail as of now, for queries."""
        return self.journal.current()

    def add(self, arrivals: Collection[Arrival]) -> int:
        """Enter archived mail, and return how much of it was new."""
        now = int(time.time())

        def decide(replica: Replica) -> Changes:
            known = replica.get(arrival.key for arrival in arrivals)
            changes: Changes = {}
            for arrival in arrivals:
                key = arrival.key
                if key in changes:
                    known[key] = replace(known.get(key) or Record(key=key), **changes[key])
                change = _seen_again(known[key], arrival, now) if key in known else _first_seen(arrival, now)
                if change:
                    changes[key] = changes[key] | change if key in changes else change
            return changes

        return sum("eml" in change for change in self._requeueing(decide).values())

    def queue(self, keys: Collection[str], *, again: str = "") -> None:
        """Make these mails wait, with fresh tries. Without `again`, one that has a result is not read anew."""
        now = int(time.time())
        self._requeueing(
            lambda replica: {key: _queued(record, now, again) for key, record in replica.get(keys).items()}
        )

    def claim(self, run: str, choose: Callable[[Replica], Iterable[Record]]) -> list[Record]:
        """Hold the mails that `choose` picks. It must pass over those whose holders still have a lease."""
        claimed = self.journal.append(lambda replica: {record.key: {"holder": run} for record in choose(replica)})
        records = self.journal.current().get(claimed) if claimed else {}
        return [records[key] for key in claimed]

    def finish(self, run: str, finished: Mapping[str, Finished]) -> list[Record]:
        """Enter saved results, and return the mails that now have something to deliver. Those are still held."""

        def decide(replica: Replica) -> Changes:
            changes: Changes = {}
            moved_marks: set[str] = set()
            for record in _held(replica, run, finished):
                news = finished[record.key]
                again = "" if record.again == news.again else record.again  # Asked for while it was being read.
                fields = {**vars(news), "state": WAITING if news.todo or again else DONE, "again": again, "sent": {}}
                changes[record.key] = _differences(record, fields | {"holder": run if news.targets else ""})
                if news.marks != record.marks:
                    moved_marks.update(*news.marks.values(), *record.marks.values())
            # Which of these rows are duplicates may have changed, so they are owed again.
            for record in replica.get(key for _, _, key in replica.linked(moved_marks) if key not in changes).values():
                modules = {row.partition("/")[0] for row in record.marks}
                sent = {target: place for target, place in record.sent.items() if target not in modules}
                changes[record.key] = {"sent": sent, "revision": record.revision + 1}
            return changes

        self.journal.append(decide)
        return list(_held(self.view(), run, finished))

    def repoint(self, run: str, result: str, keys: Collection[str]) -> set[str]:
        """Enter a newer pack for results that are about to be delivered. Returns the mails that are still ours."""
        return set(
            self.journal.append(lambda replica: {each.key: {"result": result} for each in _held(replica, run, keys)})
        )

    def deliver(self, run: str, delivered: Mapping[str, Delivered], *, keep: Collection[str] = ()) -> None:
        """Enter what each destination now has, and let go of the mails, except those to `keep`."""

        def change(record: Record) -> dict[str, Any]:
            news = delivered[record.key]
            sent = news.sent if news.revision == record.revision else {}
            return _differences(record, {"result": news.result, "sent": sent, "holder": run * (record.key in keep)})

        self.journal.append(lambda replica: {each.key: change(each) for each in _held(replica, run, delivered)})

    def fail(self, run: str, errors: Mapping[str, MailError]) -> list[str]:
        """Count a try against each mail, and return those that were thereby dead-lettered."""

        def decide(replica: Replica) -> Changes:
            changes: Changes = {}
            for record in _held(replica, run, errors):
                error, tries = errors[record.key], record.tries + 1
                failure = {"step": error.step, "kind": error.kind, "reason": error.reason}
                changes[record.key] = {"holder": "", "tries": tries, "failure": failure}
                if tries >= TRIES:
                    changes[record.key]["state"] = FAILED
                    letter = {"key": record.key, "eml": record.eml, **failure, "tries": tries}
                    self._store.put(_dead_letter(record.key), orjson.dumps(letter))
            return changes

        return [key for key, change in self.journal.append(decide).items() if "state" in change] if errors else []

    def release(self, run: str, keys: Collection[str] | None = None) -> None:
        """Let go of these mails, or of all that the run holds."""

        def decide(replica: Replica) -> Changes:
            held = replica.held_by(run) if keys is None else _held(replica, run, keys)
            return {record.key: {"holder": ""} for record in held}

        self.journal.append(decide)

    def _requeueing(self, decide: Callable[[Replica], Changes]) -> Changes:
        changes = self.journal.append(decide)
        for key, change in changes.items():
            if change.get("failure") == {}:
                self._store.delete(_dead_letter(key))
        return changes


def _dead_letter(key: str) -> str:
    return f"eml/dead-letter/{key}.json"


def _held(replica: Replica, run: str, keys: Iterable[str]) -> Iterator[Record]:
    return (record for record in replica.get(keys).values() if record.holder == run)


def _differences(record: Record, fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if getattr(record, name) != value}


def _first_seen(arrival: Arrival, now: int) -> dict[str, Any]:
    fields = {
        "eml": arrival.eml,
        "checksum": arrival.checksum,
        "size": arrival.size,
        "received": arrival.received,
        "sender": arrival.sender,
        "owner": arrival.owner,
        "labels": arrival.labels,
        "seen": {arrival.source: arrival.place},
        "live": arrival.live,
        **({"state": DONE, "outcome": SKIPPED} if arrival.set_aside else {"queued": now}),
    }
    return {name: value for name, value in fields.items() if value}


def _seen_again(record: Record, arrival: Arrival, now: int) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "labels": list(dict.fromkeys([*record.labels, *arrival.labels])),
        "owner": record.owner or arrival.owner,
        "live": record.live or (arrival.live and record.state == WAITING),
    }
    if arrival.source not in record.seen and len(record.seen) < MOST_SOURCES:
        fields["seen"] = {**record.seen, arrival.source: arrival.place}
    if arrival.checksum:
        fields |= {"checksum": arrival.checksum, "size": arrival.size}
    if not arrival.set_aside and (record.outcome == SKIPPED or (arrival.again and record.state != WAITING)):
        fields |= _queued(record, now, "replay" if arrival.again else "") | {"live": arrival.live}
    return _differences(record, fields)


def _queued(record: Record, now: int, again: str) -> dict[str, Any]:
    fields: dict[str, Any] = {"state": WAITING, "queued": now, "tries": 0, "failure": {}}
    if record.outcome == SKIPPED:
        fields["outcome"] = ""
    if again:
        # A long replay must not stand before newly arrived mail.
        fields |= {"again": again, "todo": [], "live": False}
    return _differences(record, fields)
