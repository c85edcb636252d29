"""Modules, rows and documents for the tests of destinations."""

import dataclasses
import hashlib
from datetime import UTC, datetime

from inboxos.deliver.base import Document
from inboxos.modules import load_prompts
from inboxos.rows import canonical

MODULES = load_prompts().modules
FINANCE = MODULES["finance"]


def key(number):
    return f"{number:032x}-1"


def row(number, **cells):
    """A whole finance row."""
    return canonical(FINANCE.columns, {"Key": key(number), "Message_ID": f"{number}@example.com", **cells})


def without(module, *names):
    return dataclasses.replace(module, fields=tuple(field for field in module.fields if field.name not in names))


def document(data=b"%PDF-1.4 an invoice", **changes):
    usual = Document(
        name="invoice.pdf",
        media_type="application/pdf",
        data=data,
        sha256=hashlib.sha256(data).hexdigest(),
        modules=("finance",),
        sender="Shop <billing@shop.example>",
        subject="Your invoice",
        received=datetime(2025, 3, 4, 9, 30, tzinfo=UTC),
    )
    return dataclasses.replace(usual, **changes)
