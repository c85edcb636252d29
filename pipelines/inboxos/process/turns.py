"""Limits how many mails are with the model at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Turns:
    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._places, self._door = threading.Semaphore(at_once), threading.Lock()

    @contextmanager
    def take(self, *, alone: bool) -> Iterator[None]:
        places = self._at_once if alone else 1
        with self._door:
            for _ in range(places):
                self._places.acquire()
        try:
            yield
        finally:
            self._places.release(places)
