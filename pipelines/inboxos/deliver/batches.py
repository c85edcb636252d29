"""Sending rows in batches, so that one refused row does not hold back the others."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from inboxos.errors import RefusedError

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
