"""Work on archived mail that runs ahead of its reader, in threads and within a bound on memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

BYTES_AHEAD = 64 << 20
REQUESTS = 16  # At once, to a bucket.


def ahead(work: Callable[[T], R], items: Iterable[T], size: Callable[[T], int], threads: int) -> Iterator[R]:
    """Each item's result, in order."""
    pending: deque[tuple[Future[R], int]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for item in items:
            pending.append((pool.submit(work, item), size(item)))
            while len(pending) > 2 * threads or sum(each for _, each in pending) > BYTES_AHEAD:
                yield pending.popleft()[0].result()
        while pending:
            yield pending.popleft()[0].result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
