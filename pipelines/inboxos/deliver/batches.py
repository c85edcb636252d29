"""Sending rows in batches, so that one refused row does not hold back the others."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from inboxos.deliver.base import Table
from inboxos.errors import RefusedError
from inboxos.rows import Cells

T = TypeVar("T")


def batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def write_all(items: Sequence[T], write: Callable[[Sequence[T]], None], size: int) -> list[tuple[T, str]]:
    """Write every item that `write` accepts, and return the others, each with the reason.

    `write` stores a whole batch, or nothing and raises RefusedError. A refused batch is tried again in halves.
    """
    refused = []
    for batch in batches(items, size):
        try:
            write(batch)
        except RefusedError as error:
            refused += write_all(batch, write, (len(batch) + 1) // 2) if len(batch) > 1 else [(batch[0], str(error))]
    return refused


def create_all(
    table: Table, rows: Sequence[Cells], insert: Callable[[Sequence[Cells]], None], size: int
) -> dict[str, str]:
    """Insert rows, and return the reason for each Key that was refused."""
    refused = {str(row.get("Key")): reason for row, reason in write_all(rows, insert, size)}
    # A unique Key turns away a row that another run has just stored, which is no refusal.
    stored = {row.cells["Key"] for row in table.find(list(refused))}
    return {key: reason for key, reason in refused.items() if key not in stored}
