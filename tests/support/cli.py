"""The real CLI, in a process of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "inboxos"]


def inboxos(*arguments, status=0, env=None, stdin=None):
    """Run a command, and insist on its exit status and on no traceback."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env={**os.environ, **(env or {})},
        input=stdin,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


def json_lines(*arguments, **options):
    return [json.loads(line) for line in inboxos(*arguments, **options).stdout.split("\n") if line]


def summary(*arguments, **options):
    """The closing event of poll, import, process or replay."""
    return next(event for event in json_lines(*arguments, **options) if event["event"] == "summary")
