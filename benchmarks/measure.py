"""Running and timing whole commands."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from inboxos.settings import setting_names
from tests.stack.programs import from_debian
from tests.support.cli import COMMAND


@dataclass(frozen=True)
class Timed:
    seconds: float
    megabytes: float  # The peak memory of the largest process.
    output: str

    @property
    def summary(self):
        return json.loads(self.output.splitlines()[-1])


def run(*command, env=None):
    clean = {name: value for name, value in os.environ.items() if name not in setting_names()}
    with tempfile.TemporaryDirectory() as folder:
        measured = [from_debian("time", "time"), "-f", "%M", "-o", "peak", *map(str, command)]
        started = time.perf_counter()
        done = subprocess.run(measured, env=clean | (env or {}), cwd=folder, capture_output=True, text=True)
        seconds = time.perf_counter() - started
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
        return Timed(seconds, int(Path(folder, "peak").read_text()) / 1024, done.stdout)


def inboxos(home, *arguments, env=None):
    return run(*COMMAND, *arguments, env={"INBOXOS_HOME": str(home), **(env or {})})


def medians(contenders, rounds=3):
    """The median seconds of each. They take turns, and each is given the number of the round."""
    times = {name: [] for name in contenders}
    for number in range(rounds):
        for name, contender in contenders.items():
            os.sync()  # Nobody pays for flushing what another wrote.
            times[name].append(contender(number))
    return {name: statistics.median(each) for name, each in times.items()}


def compare(seconds, peer, mails):
    for name, each in seconds.items():
        show(name, f"{each:.2f} s, {mails / each:,.1f} mails/s, {seconds[peer] / each:.2f}x {peer}")


def show(name, figures):
    print(f"  {name:<44}{figures}", flush=True)
