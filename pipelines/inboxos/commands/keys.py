"""Find a mail by the key that a person typed."""

import re

from inboxos.common import Installation
from inboxos.errors import UsageError
from inboxos.store.record import Record

_KEY = re.compile(r"([0-9a-f]{1,32})(?:-\d+)?")


def find_record(installation: Installation, key: str) -> Record:
    """`key` is a mail's key, a row's key, or enough of the start of one to be unique."""
    typed = _KEY.fullmatch(key.strip().lower())
    found = installation.ledger.view().with_prefix(typed[1], 2) if typed else []
    if not found:
        raise UsageError("No mail has that key. `inboxos search` and the tables' Key column give keys.")
    if len(found) > 1:
        raise UsageError(f"Several mails have a key that starts with {key!r}. Give more of it.")
    return found[0]
