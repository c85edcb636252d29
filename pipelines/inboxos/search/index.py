"""The index's SQLite file. A cache: runs on one machine share it, and one of them writes at a time.

It keeps no mail's text, only where each word stands. Before SQLite 3.43 such an index cannot forget a row. So a mail
whose words change is entered again under a new id, and its old words, which no mail then points to, are never hits.
"""

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import orjson

from inboxos.search.entry import Entry, Heading
from inboxos.search.query import Phrase, Query

VERSION = 1  # Of the tables below and of folding. It is in the file's name, so a change only rebuilds the index.
_SCHEMA = """
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS position (one INTEGER PRIMARY KEY, done INTEGER, number INTEGER, id TEXT);
CREATE TABLE IF NOT EXISTS mails (
    id INTEGER PRIMARY KEY, key TEXT UNIQUE, version TEXT, received TEXT, labels TEXT, modules TEXT, has_files INTEGER,
    message_id TEXT, sender TEXT, subject TEXT, attachments TEXT, whole INTEGER
);
CREATE INDEX IF NOT EXISTS missing ON mails (key) WHERE version = '';
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (subject, sender, details, text, content = '', tokenize = 'ascii');
INSERT INTO words (words, rank) VALUES ('hashsize', 16000000), ('automerge', 8);
COMMIT;
PRAGMA journal_mode = WAL;
"""
MOST_RANKED = 25_000  # Words that match more mails than this say little of any, and scoring them all takes long.
_RANK = "bm25(words, 8, 4, 2, 1)"
_AMONG = "IN (SELECT value FROM json_each(?))"


class Position(NamedTuple):
    done: int = 0  # All that the ledger's entries up to this one tell of is in the index.
    number: int = 0  # The ledger's head when the last catching up began.
    id: str = ""


class Index:
    def __init__(self, path: Path) -> None:
        if not path.exists():
            path.touch(0o600)
        self._db = sqlite3.connect(path, timeout=120, isolation_level=None)

    def close(self) -> None:
        self._db.close()

    def position(self) -> Position | None:
        """None until `prepare` has been through."""
        if self._db.execute("PRAGMA journal_mode").fetchone()[0] != "wal":
            return None
        return Position(*self._db.execute("SELECT done, number, id FROM position").fetchone() or ())

    def prepare(self) -> Position:
        self._db.execute("PRAGMA synchronous = NORMAL")
        if position := self.position():
            return position
        self._db.executescript(_SCHEMA)
        return Position()

    def move(self, position: Position) -> None:
        self._db.execute("REPLACE INTO position VALUES (1, ?, ?, ?)", position)

    def clear(self) -> None:
        self._db.executescript(
            "BEGIN IMMEDIATE; DELETE FROM position; DELETE FROM mails;"
            "INSERT INTO words (words) VALUES ('delete-all'); COMMIT;"
        )

    def write(self, entries: Iterable[Entry]) -> int:
        """Enter all of these or none, and return how many there were."""
        new, changed = [], []
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            last = self._db.execute("SELECT coalesce(max(id), 0) FROM mails").fetchone()[0]
            for entry in entries:
                if entry.content:
                    heading, words = entry.content
                    self._db.execute(
                        "INSERT INTO words (rowid, subject, sender, details, text) VALUES (?, ?, ?, ?, ?)",
                        (last := last + 1, *words),
                    )
                    new.append((last, entry.key, entry.version, *entry.facets, *heading))
                else:
                    changed.append((*entry.facets, entry.key))
            # Last, since a write to another table can make FTS5 flush the words that it has gathered.
            self._db.executemany("REPLACE INTO mails VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", new)
            self._db.executemany(
                "UPDATE mails SET (received, labels, modules, has_files) = (?, ?, ?, ?) WHERE key = ?", changed
            )
        return len(new) + len(changed)

    def versions(self, keys: Collection[str]) -> dict[str, str]:
        return dict(self._db.execute(f"SELECT key, version FROM mails WHERE key {_AMONG}", [_json(keys)]))

    def missing(self) -> list[str]:
        """The mails that the archive could not give."""
        return [key for (key,) in self._db.execute("SELECT key FROM mails WHERE version = ''")]

    def headings(self, keys: Collection[str]) -> dict[str, Heading]:
        query = f"SELECT key, message_id, sender, subject, attachments, whole FROM mails WHERE key {_AMONG}"
        return {key: Heading(*rest) for key, *rest in self._db.execute(query, [_json(keys)])}

    def with_message_id(self, message_id: str, limit: int) -> list[str]:
        rows = self._db.execute("SELECT key FROM mails WHERE message_id = ? LIMIT ?", (message_id, limit))
        return [key for (key,) in rows]

    def find(self, query: Query, limit: int | None) -> Iterator[str]:
        """Keys, the best match first. Among equals, and where there is no ranking, the newest is first."""
        conditions = [
            *(("instr(labels, ?)", label) for label in query.labels),
            *(("instr(modules, ?)", module) for module in query.modules),
            *([("received >= ?", query.after.isoformat())] if query.after else []),
            *([("received < ?", query.before.isoformat())] if query.before else []),
            *([("(has_files OR attachments != ?)", "")] if query.has_attachment else []),
        ]
        source = "mails"
        if terms := [*map(_term, query.phrases), *(f"sender : {_term(sender)}" for sender in query.senders)]:
            source = "words CROSS JOIN mails ON id = words.rowid"
            conditions.append(("words MATCH ?", " ".join(dict.fromkeys(terms))))
        if not conditions:
            return iter(())
        where, values = zip(*dict.fromkeys(conditions), strict=True)
        matches = f"FROM {source} WHERE {' AND '.join(where)}"
        ranked = (
            query.phrases
            and not self._db.execute(f"SELECT 1 {matches} LIMIT 1 OFFSET {MOST_RANKED}", values).fetchall()
        )
        select = f"SELECT key {matches} ORDER BY {f'{_RANK}, ' if ranked else ''}received DESC LIMIT ?"
        return (key for (key,) in self._db.execute(select, (*values, -1 if limit is None else limit)))


def _term(phrase: Phrase) -> str:
    return f'"{" ".join(phrase.tokens)}"{"*" * phrase.prefix}'


def _json(keys: Collection[str]) -> str:
    return orjson.dumps(list(keys)).decode()
