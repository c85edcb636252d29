"""All that is known of one mail."""

from functools import partial
from typing import Any

from inboxos.commands.keys import find_record
from inboxos.commands.search import open_index
from inboxos.common import Installation
from inboxos.errors import MailError, UsageError
from inboxos.mail.parse import parse_mail
from inboxos.process.read import opener_of
from inboxos.rows import row_key, storable
from inboxos.store.record import DONE, Record
from inboxos.store.results import Result

MOST_NAMED = 10


def show_mail(installation: Installation, name: str) -> dict[str, Any]:
    """The mail with this key, unique start of a key, row key or Message-ID, with its files and rows."""
    record = _find(installation, name)
    result = installation.results.load([record]).get(record.key)
    return {
        "key": record.key,
        "received": record.received,
        "labels": record.labels,
        "outcome": record.outcome if record.state == DONE else record.state,
        "failure": record.failure or None,
        "eml": record.eml,
        "seen": record.seen,
        **_content(installation, record, result),
        "rows": _rows(installation, record, result) if result else [],
    }


def _find(installation: Installation, name: str) -> Record:
    message_id = storable(name).strip().removeprefix("<").removesuffix(">")
    try:
        return find_record(installation, name)
    except UsageError:
        if not (message_id and (keys := _keys_of(installation, message_id))):
            raise
    if len(keys) > 1:
        raise UsageError(f"Several mails have that Message-ID. Give one of their keys: {', '.join(keys)}")
    return find_record(installation, keys[0])


def _keys_of(installation: Installation, message_id: str) -> list[str]:
    with open_index(installation) as index:
        return index.with_message_id(message_id, MOST_NAMED)


def _content(installation: Installation, record: Record, result: Result | None) -> dict[str, Any]:
    """A mail that cannot be read is the very one that someone will want to look at, so the rest is still shown."""
    try:
        data = installation.archive.get(record)
        mail = installation.sandbox.run(partial(parse_mail, with_data=False), data)
        files = result.files if result else opener_of(installation).files(data)
    except MailError as error:
        empty = dict.fromkeys(("message_id", "subject", "text"))
        return empty | {"from": record.sender, "to": [], "files": [], "unreadable": error.reason}
    links = result.links if result else {}
    return {
        "message_id": mail.message_id or None,
        "subject": mail.subject or None,
        "text": mail.text or None,
        "from": str(mail.sender) or None,
        "to": list(map(str, mail.recipients)),
        "files": [
            {name: getattr(file, name) or None for name in ("name", "media_type", "sha256", "parent", "note")}
            | {"link": links.get(file.sha256)}
            for file in files
        ],
        "unreadable": "It is encrypted." if mail.encrypted else None,
    }


def _rows(installation: Installation, record: Record, result: Result) -> list[dict[str, Any]]:
    """`cells` is None for a row that was read from the mail and is not in the table."""
    rows = []
    for name, origins in result.origins.items():
        module = installation.prompts.modules.get(name)
        table = installation.tables.find(module) if module and origins else None
        keys = [row_key(record.key, number) for number in range(1, len(origins) + 1)]
        stored = {row.cells["Key"]: row.cells for row in reversed(table.find(keys))} if table else {}
        items = result.items.get(name, {})
        for key in keys:
            if cells := stored.get(key) or (key in items and items[key].cells):
                rows.append(
                    {
                        "module": name,
                        "key": key,
                        "reader": cells.get("Method"),
                        "model": result.model if cells.get("Method") == "model" else None,
                        "prompt_version": record.stamps.get(name),
                        "cells": stored.get(key),
                    }
                )
    return rows
