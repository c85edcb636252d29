"""How far each source has been read. Racing runs may set a cursor back, which only repeats work."""

import hashlib
from typing import Any

import orjson

from inboxos.store.base import Store


class Cursors:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._last: tuple[str, bytes | None] | None = None

    def get(self, source: str, *, live: bool) -> dict[str, Any] | None:
        data = self._store.get(name := _name(source, live))
        self._last = name, data
        try:
            cursor: dict[str, Any] = orjson.loads(data or b"")["cursor"]
        except ValueError:
            return None  # Missing or damaged: reading the source again is always safe.
        return cursor

    def set(self, source: str, cursor: dict[str, Any], *, live: bool) -> None:
        entry = _name(source, live), orjson.dumps({"source": source, "cursor": cursor})
        if entry != self._last:
            self._store.put(*entry)
            self._last = entry


def _name(source: str, live: bool) -> str:
    return f"state/{'live' if live else 'historical'}/{hashlib.sha256(source.encode()).hexdigest()[:24]}.json"
