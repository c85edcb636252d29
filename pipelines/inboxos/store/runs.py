"""The summary and log of each run."""

from typing import Any

import orjson

from inboxos.store.base import Store

RECENT = "runs/recent.json"  # For `status`, which must not list a folder that grows. Racing runs may miss each other.
KEPT_RECENT = 10


def save_run(store: Store, summary: dict[str, Any], log: list[dict[str, Any]]) -> None:
    day = summary["started"][:10].replace("-", "/")
    store.put(f"runs/{day}/{summary['run']}.json", orjson.dumps({**summary, "log": log}))
    store.put(RECENT, orjson.dumps([summary, *recent_runs(store)][:KEPT_RECENT]))


def recent_runs(store: Store) -> list[dict[str, Any]]:
    """The latest summaries, newest first."""
    try:
        return list(orjson.loads(store.get(RECENT) or b"[]"))
    except ValueError:
        return []
