"""Worker processes with limits on time and memory, so that no mail can hang or kill the run that parses it."""

import gc
import os
import queue
import resource
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from inboxos.errors import InboxError, MailError, ServiceError

T = TypeVar("T")

MEMORY = 3 << 30
SECONDS = 30  # Of CPU time, so that a busy machine fails no mail.
_WALL_PER_CPU = 10


class Sandbox:
    """Safe to use from several threads. Workers start when they are first needed."""

    def __init__(self, workers: int | None = None) -> None:
        self.size = workers or min(os.cpu_count() or 1, 4)
        self._idle: queue.LifoQueue[_Worker | None] = queue.LifoQueue()
        self._started: set[_Worker] = set()
        self._closed = threading.Event()
        for _ in range(self.size):
            self._idle.put(None)

    def run(self, function: Callable[..., T], *arguments: object, seconds: float = SECONDS) -> T:
        """Call a module-level function in a worker. Whatever goes wrong there is a MailError."""
        worker = self._idle.get()
        try:
            if self._closed.is_set():
                raise ServiceError("The run is ending.")
            if worker is None or worker.process.poll() is not None:
                self._started.discard(worker)
                self._started.add(worker := _Worker())
            answer: T = worker.call(function, arguments, seconds)
            return answer
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        self._closed.set()
        for worker in list(self._started):
            worker.kill()


class _Worker:
    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            # Not multiprocessing: it would import the caller's main script again, or fork a process that has threads.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,  # Parsers quote what they choke on.
                env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
                start_new_session=True,
            )
        self._pipe = Connection(ours.detach())
        try:
            self._pipe.recv()
        except (EOFError, OSError):
            raise ServiceError("A worker process could not start. Check the installation and free memory.") from None

    def call(self, function: Callable[..., Any], arguments: tuple[object, ...], seconds: float) -> Any:
        try:
            self._pipe.send((function, arguments, seconds))
            answered = self._pipe.poll(seconds * _WALL_PER_CPU)
            reply = self._pipe.recv() if answered else None
        except (EOFError, OSError):
            answered, reply = True, None
        if reply is None:
            self.kill()
            if not answered or self.process.returncode == -signal.SIGPROF:
                raise MailError("read", "timeout", f"Reading it took more than {seconds:g} seconds.")
            raise MailError("read", "crash", f"The process that read it died with status {self.process.returncode}.")
        answer, error = reply
        if error:
            raise error
        return answer

    def kill(self) -> None:
        if self.process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


def blame_mail(step: str, error: Exception) -> InboxError:
    """An unforeseen error as the failure of one mail. Its message may quote the mail, so only its place is kept."""
    if isinstance(error, InboxError):
        return error
    if isinstance(error, ImportError):
        return ServiceError(f"The installation is incomplete: {error}. Install InboxOS again.")
    if isinstance(error, MemoryError):
        return MailError(step, "memory", f"It needs more than {MEMORY >> 30} GiB of memory.")
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    place = f" in {trace.tb_frame.f_globals.get('__name__')}, line {trace.tb_lineno}" if trace else ""
    return MailError(step, "error", f"{type(error).__name__}{place}.")


def _serve() -> None:
    pipe = Connection(os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    # A signal to the whole service is for the run to handle. A worker that died of it would cost a mail a try.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # macOS, or a limit that is lower already.
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    gc.set_threshold(50_000)  # Parsing makes many objects and few cycles.
    pipe.send("ready")
    while True:
        function, arguments, seconds = pipe.recv()
        signal.setitimer(signal.ITIMER_PROF, seconds)  # Unhandled, this ends the process even inside a C library.
        try:
            pipe.send((function(*arguments), None))
        except Exception as error:
            pipe.send((None, blame_mail("read", error)))
        signal.setitimer(signal.ITIMER_PROF, 0)


if __name__ == "__main__":
    _serve()
