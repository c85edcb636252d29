"""A run as it goes: JSON events for programs, progress bars for people."""

import sys
import threading
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Self

from inboxos.cli.summary import summary_lines, write_step_summary
from inboxos.cli.terminal import print_columns, print_json, printable
from inboxos.reporting import Reporter
from inboxos.rows import format_time

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


class JsonEvents(Reporter):
    def __init__(self) -> None:
        self._turn = threading.Lock()

    def event(self, name: str, **fields: object) -> None:
        with self._turn:
            print_json({"event": name, "time": format_time(datetime.now(UTC)), **fields})
        if name == "summary":
            write_step_summary(fields)


class TerminalProgress(Reporter):
    def __init__(self) -> None:
        self._bars: Progress | None = None
        self._tasks: dict[str, TaskID] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def clear(self) -> None:
        if self._bars:
            self._bars.stop()
        self._bars, self._tasks = None, {}

    def progress(self, task: str, done: int, total: int | None) -> None:
        if not sys.stderr.isatty():
            return
        bars = self._bars = self._bars or _start_bars()
        if task not in self._tasks:
            self._tasks[task] = bars.add_task(task)
        bars.update(self._tasks[task], completed=done, total=total)

    def event(self, name: str, **fields: Any) -> None:
        if name == "summary":
            self.clear()
            print_columns(summary_lines(fields))
        elif line := _describe(name, fields):
            print(printable(line), file=sys.stdout if name in ("change", "would_read") else sys.stderr)


def _describe(name: str, fields: dict[str, Any]) -> str | None:
    match name:
        case "warning" | "note":
            return str(fields["message"])
        case "passed_over":
            return "Passed over {place}: {reason}".format_map(fields)
        case "would_read":
            return "Would read {source}: {mails} mails, {new} of them new".format_map(fields)
        case "document_refused":
            return "A file of mail {key} was not uploaded: {reason}".format_map(fields)
        case "mail_failed" if fields["dead_lettered"]:
            return "Mail {key} failed in step {step} ({kind}). See `inboxos failures`.".format_map(fields)
        case "change":
            cells = (f"\n    {column}: {old!r} -> {new!r}" for column, (old, new) in fields.get("cells", {}).items())
            return "Would {action} {module} row {key}".format_map(fields) + "".join(cells)
    return None


def _start_bars() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    bars = Progress(
        console=Console(stderr=True), transient=True, speed_estimate_period=600, redirect_stdout=sys.stdout.isatty()
    )
    bars.start()
    return bars
