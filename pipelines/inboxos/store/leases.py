"""Whether a run is still alive. The ledger says which mails it holds; its lease says whether that still counts."""

import fcntl
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import orjson

from inboxos.errors import ServiceError
from inboxos.store.base import Store
from inboxos.store.folder import make_private

LIFETIME = 180.0  # Also how far the clocks of two runners may differ, less RENEWAL.
RENEWAL = 45.0


class Leases:
    def __init__(self, store: Store, lock_folder: Path) -> None:
        self._store, self._locks = store, lock_folder

    @contextmanager
    def hold(self, run: str) -> Iterator[None]:
        """Keep the run's lease alive until the block ends."""
        ended = threading.Event()
        renewer = threading.Thread(target=self._keep_renewing, args=(run, ended), daemon=True)
        path = make_private(self._locks) / run
        path.touch(0o600)
        with path.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            try:
                self._renew(run)
                renewer.start()
                yield
            finally:
                ended.set()
                with suppress(ServiceError):
                    self._forget(run)

    def is_alive(self, run: str) -> bool:
        try:
            with (self._locks / run).open() as lock:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            alive = False  # It ran on this machine, and its lock died with it.
        except (BlockingIOError, FileNotFoundError):
            data = self._store.get(_name(run))
            if data is None:
                return False
            alive = orjson.loads(data)["expires"] > time.time()
        if not alive:
            self._forget(run)
        return alive

    def alive(self) -> list[str]:
        runs = (name.removeprefix("leases/").removesuffix(".json") for name in self._store.names("leases/"))
        return [run for run in runs if self.is_alive(run)]

    def _keep_renewing(self, run: str, ended: threading.Event) -> None:
        while not ended.wait(RENEWAL):
            with suppress(ServiceError):
                self._renew(run)

    def _renew(self, run: str) -> None:
        self._store.put(_name(run), orjson.dumps({"expires": time.time() + LIFETIME}))

    def _forget(self, run: str) -> None:
        self._store.delete(_name(run))
        (self._locks / run).unlink(missing_ok=True)


def _name(run: str) -> str:
    return f"leases/{run}.json"
