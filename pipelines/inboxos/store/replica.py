"""The ledger's entries folded into a local SQLite file, for queries. A cache: runs on one machine share it."""

import sqlite3
from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import orjson

from inboxos.store.record import Record, Selection

VERSION = 1  # Of the tables below. It is in the names of the file and of snapshots, so a change only rebuilds them.
_SCHEMA = """
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS head (one INTEGER PRIMARY KEY, number INTEGER, data TEXT);
CREATE TABLE IF NOT EXISTS mails (
    id INTEGER PRIMARY KEY, key TEXT UNIQUE, entry INTEGER, state TEXT, live INTEGER, received TEXT,
    queued INTEGER, holder TEXT, data TEXT
);
CREATE INDEX IF NOT EXISTS backlog ON mails (live, received) WHERE state = 'waiting';
CREATE INDEX IF NOT EXISTS ages ON mails (queued) WHERE state = 'waiting';
CREATE INDEX IF NOT EXISTS held ON mails (holder) WHERE holder != '';
CREATE INDEX IF NOT EXISTS changes ON mails (entry);
CREATE TABLE IF NOT EXISTS owners (address TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS marks (mark TEXT, row TEXT, key TEXT, PRIMARY KEY (mark, row)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS marks_by_key ON marks (key);
COMMIT;
"""
_AMONG = "IN (SELECT value FROM json_each(?))"
_BY_PACK = "min(id) OVER (PARTITION BY json_extract(data, '$.result')), id"
_PAGE = 1000


class Replica:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._db = _connect(path)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            path.unlink()
            self._db = _connect(path)

    def close(self) -> None:
        self._db.close()

    def head(self) -> dict[str, Any] | None:
        """The head of the last entry that was applied."""
        row = self._db.execute("SELECT data FROM head").fetchone()
        return orjson.loads(row[0]) if row else None

    def apply(self, head: Mapping[str, Any], changes: Mapping[str, Mapping[str, Any]]) -> None:
        """Apply the next entry, unless another run on this machine was quicker."""
        number = head["number"]
        with self._writing():
            if self._db.execute("SELECT coalesce(max(number), 0) FROM head").fetchone()[0] != number - 1:
                return
            known = dict(self._db.execute(f"SELECT key, data FROM mails WHERE key {_AMONG}", [_json(changes)]))
            mails = {key: {**orjson.loads(known.get(key, "{}")), **change} for key, change in changes.items()}
            self._db.executemany(
                """INSERT INTO mails VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, CAST(? AS TEXT)) ON CONFLICT (key) DO UPDATE SET
                (entry, state, live, queued, holder, data) =
                (excluded.entry, excluded.state, excluded.live, excluded.queued, excluded.holder, excluded.data)""",
                (_columns(key, number, mail) for key, mail in mails.items()),
            )
            owners = {change["owner"] for change in changes.values() if change.get("owner")}
            self._db.executemany("INSERT OR IGNORE INTO owners VALUES (?)", zip(owners))
            marked = {key: change["marks"] for key, change in changes.items() if "marks" in change}
            self._db.executemany("DELETE FROM marks WHERE key = ?", zip(marked))
            self._db.executemany(
                "INSERT OR IGNORE INTO marks VALUES (?, ?, ?)",
                ((mark, row, key) for key, rows in marked.items() for row, marks in rows.items() for mark in marks),
            )
            self._db.execute("REPLACE INTO head VALUES (1, ?, ?)", (number, orjson.dumps(head)))

    def clear(self) -> None:
        with self._writing():
            for table in ("head", "mails", "owners", "marks"):
                self._db.execute(f"DELETE FROM {table}")

    def copy_to(self, path: Path) -> None:
        self._db.execute("VACUUM INTO ?", [str(path)])

    def copy_from(self, path: Path) -> None:
        with closing(sqlite3.connect(path)) as other:
            other.backup(self._db)

    def get(self, keys: Iterable[str]) -> dict[str, Record]:
        return {record.key: record for record in self._select(f"key {_AMONG}", _json(keys))}

    def with_prefix(self, prefix: str, limit: int) -> list[Record]:
        return self._select("key >= ? AND key < ? LIMIT ?", prefix, prefix + "~", limit)

    def records(self, *, state: str | None = None) -> Iterator[Record]:
        """Mails in the order in which they were archived."""
        return self._pages("?1 IS NULL OR state = ?1", state, order="id")

    def by_pack(self, *, changed_after: int = 0) -> Iterator[Record]:
        """Mails in an order in which each pack of results is needed once."""
        return self._pages("entry > ?", changed_after, order=_BY_PACK)

    def owed(self, destinations: Mapping[str, str]) -> Iterator[Record]:
        where = """state != 'failed' AND EXISTS (
            SELECT 1 FROM json_each(data, '$.targets') AS target
            JOIN json_each(?) AS wanted ON wanted.key = target.value
            WHERE json_extract(data, '$.sent."' || wanted.key || '"') IS NOT wanted.value)"""
        return self._pages(where, orjson.dumps(destinations).decode(), order=_BY_PACK)

    def waiting(self, selection: Selection, busy: Collection[str], limit: int) -> list[Record]:
        """The front of the backlog, without the mail that `busy` runs hold."""
        where, values = [f"state = 'waiting' AND live = ? AND holder NOT {_AMONG}"], [_json(busy)]
        if selection.after:
            where.append("received >= ?")
            values.append(selection.after.isoformat())
        if selection.before:
            where.append("received < ?")
            values.append(selection.before.isoformat())
        if selection.replays:
            where.append("json_extract(data, '$.again') != ''")
        if selection.modules:
            where.append(
                "(coalesce(json_array_length(data, '$.todo'), 0) = 0"
                f" OR EXISTS (SELECT 1 FROM json_each(data, '$.todo') WHERE value {_AMONG}))"
            )
            values.append(_json(selection.modules))
        found: list[Record] = []
        for live in (True, False):
            order = f"ORDER BY received {'DESC' if live or selection.newest_first else 'ASC'} LIMIT ?"
            found += self._select(f"{' AND '.join(where)} {order}", live, *values, limit - len(found))
        return found

    def oldest_waiting(self) -> int | None:
        since: int | None = self._db.execute("SELECT min(queued) FROM mails WHERE state = 'waiting'").fetchone()[0]
        return since

    def holders(self) -> list[str]:
        return [holder for (holder,) in self._db.execute("SELECT DISTINCT holder FROM mails WHERE holder != ''")]

    def held_by(self, holder: str) -> list[Record]:
        return self._select("holder != '' AND holder = ?", holder)

    def owners(self) -> frozenset[str]:
        return frozenset(address for (address,) in self._db.execute("SELECT address FROM owners"))

    def linked(self, marks: Iterable[str]) -> list[tuple[str | None, str, str]]:
        """The time, row and mail key of all that shares one of these marks, at any remove."""
        query = """
            WITH RECURSIVE reached (mark) AS (
                SELECT value FROM json_each(?)
                UNION
                SELECT other.mark FROM reached JOIN marks AS one USING (mark)
                JOIN marks AS other ON other.key = one.key AND other.row = one.row
            )
            SELECT DISTINCT received, row, key
            FROM reached CROSS JOIN marks USING (mark) CROSS JOIN mails USING (key)"""
        return self._db.execute(query, [_json(marks)]).fetchall()

    def _select(self, where: str, *values: object) -> list[Record]:
        rows = self._db.execute(f"SELECT key, data FROM mails WHERE {where}", values)
        return [Record(key=key, **orjson.loads(data)) for key, data in rows]

    def _pages(self, where: str, *values: object, order: str) -> Iterator[Record]:
        """The mails that match at the start. No statement stays open, so the caller may write as it goes."""
        found = self._db.execute(f"SELECT id FROM mails WHERE {where} ORDER BY {order}", values)
        ids = array("q", (each for (each,) in found))
        query = "SELECT mails.key, data FROM json_each(?) AS page JOIN mails ON mails.id = page.value ORDER BY page.key"
        for start in range(0, len(ids), _PAGE):
            rows = self._db.execute(query, [orjson.dumps(ids[start : start + _PAGE].tolist()).decode()]).fetchall()
            yield from (Record(key=key, **orjson.loads(data)) for key, data in rows)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield


def _connect(path: Path) -> sqlite3.Connection:
    if not path.exists():  # Closing any handle on an open database would drop this process's locks on it.
        path.touch(0o600)
    db = sqlite3.connect(path, timeout=120, isolation_level=None, check_same_thread=False)
    if db.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
        db.executescript(f"PRAGMA synchronous = OFF; {_SCHEMA}")  # There is nothing to lose yet.
        # Changing the mode does not wait for other runs as writes do. Either mode works; the next run tries again.
        with suppress(sqlite3.OperationalError):
            db.execute("PRAGMA journal_mode = WAL")
    db.execute("PRAGMA synchronous = NORMAL")
    return db


def _columns(key: str, entry: int, mail: dict[str, Any]) -> tuple[object, ...]:
    get = mail.get
    state, live = get("state", "waiting"), get("live", False)
    return key, entry, state, live, get("received"), get("queued", 0), get("holder", ""), orjson.dumps(mail)


def _json(values: Iterable[str]) -> str:
    return orjson.dumps(list(values)).decode()
