"""Groups what a source finds into batches."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from typing import Protocol

from inboxos.sources.base import BATCH_BYTES, Batch, Cursor, PassedOver, RawMail, Source

Items = Generator[RawMail | PassedOver, None, None]
Mark = tuple[Cursor, int, int | None]  # The cursor, and progress as done and total.

_MOST_PASSED_OVER = 1000


class ImportSource(Source, Protocol):
    def remaining_bytes(self, after: Cursor | None) -> int:
        """About how many bytes of mail are still to come after this cursor, once unpacked."""


def batched(items: Items, mark: Callable[[], Mark], after: Cursor | None, size: int) -> Iterator[Batch]:
    """`mark` must describe the source up to and including the item last yielded."""
    mails: list[RawMail] = []
    passed_over: list[PassedOver] = []
    weight = 0
    with closing(items):
        for item in items:
            if isinstance(item, RawMail):
                mails.append(item)
                weight += len(item.data)
            else:
                passed_over.append(item)
            if len(mails) >= size or weight >= BATCH_BYTES or len(passed_over) >= _MOST_PASSED_OVER:
                after, done, total = mark()
                yield Batch(mails=mails, cursor=after, done=done, total=total, passed_over=passed_over)
                mails, passed_over, weight = [], [], 0
    cursor, done, total = mark()
    if mails or passed_over or cursor != (after or {}):
        yield Batch(mails=mails, cursor=cursor, done=done, total=total, passed_over=passed_over)
