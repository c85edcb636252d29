"""The version of the store's layout."""

import orjson

from inboxos.errors import ServiceError, UsageError
from inboxos.store.base import Store

NAME = "format.json"
VERSION = 1


def is_started(store: Store) -> bool:
    """Whether anything was ever stored here. A store that this version cannot read is refused."""
    data = store.get(NAME)
    if data is None:
        return False
    try:
        newer = orjson.loads(data)["inboxos"] > VERSION
    except (ValueError, KeyError, TypeError):
        raise ServiceError(
            f"{NAME} in {store.location} was not written by InboxOS. Choose another place, or set INBOXOS_PREFIX."
        ) from None
    if newer:
        raise UsageError(f"The store at {store.location} was written by a newer InboxOS. Upgrade this one.")
    return True


def start(store: Store) -> None:
    store.create(NAME, orjson.dumps({"inboxos": VERSION}))
