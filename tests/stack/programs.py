"""Installs real programs into a cache outside the checkout, and runs them on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

CACHE = Path(os.environ.get("INBOXOS_TEST_CACHE") or Path.home() / ".cache/inboxos-tests")


def built_once(name, build):
    """The cache folder `name`, filled by `build(folder)` the first time."""
    folder, finished = CACHE / name, CACHE / f"{name}.finished"
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / f"{name}.lock"):
        if not finished.exists():
            shutil.rmtree(folder, ignore_errors=True)
            build(folder)
            finished.touch()
    return folder


def from_conda(name, *packages):
    """The bin folder of an environment with these conda-forge packages."""

    def create(folder):
        assert shutil.which("micromamba"), "the stack tests install their servers with micromamba; put it on PATH"
        subprocess.run(["micromamba", "create", "-q", "-y", "-p", folder, "-c", "conda-forge", *packages], check=True)

    return built_once(name, create) / "bin"


def from_debian(program, *packages):
    """The path of a program, installed from these Debian packages if it is missing."""
    search = os.environ["PATH"] + ":/usr/sbin"
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "apt.lock"):
        if not shutil.which(program, path=search):
            env = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
            subprocess.run(["apt-get", "update", "-q"], check=True, env=env)
            subprocess.run(["apt-get", "install", "-qy", "--no-install-recommends", *packages], check=True, env=env)
    return shutil.which(program, path=search)


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@contextmanager
def running(command, *, ready, log, env=None, cwd=None, patience=120):
    """Run a server until the block ends. It is ready once `ready()` returns something true without raising."""
    with Path(log).open("ab") as output:
        process = subprocess.Popen(
            list(map(str, command)),
            env={**os.environ, **(env or {})},
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        deadline = time.monotonic() + patience
        while not _answers(ready):
            assert process.poll() is None and time.monotonic() < deadline, Path(log).read_text(errors="replace")[-3000:]
            time.sleep(0.1)
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _answers(ready):
    try:
        return ready()
    except Exception:
        return False
