"""Find a mail by the key that a person typed."""

from inboxos.common import Installation
from inboxos.errors import UsageError
from inboxos.rows import mail_key_of, storable
from inboxos.store.record import Record


def find_record(installation: Installation, key: str) -> Record:
    """`key` is a mail's key, a row's key, or enough of the start of one to be unique."""
    prefix = storable(mail_key_of(key.strip().lower()))
    found = installation.ledger.view().with_prefix(prefix, 2) if prefix else []
    if not found:
        raise UsageError(f"No mail has the key {key!r}. `inboxos search` and the tables' Key column give keys.")
    if len(found) > 1:
        raise UsageError(f"Several mails have a key that starts with {key!r}. Give more of it.")
    return found[0]
