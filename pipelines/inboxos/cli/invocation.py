"""What all subcommands share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from inboxos.common import Installation


class Invocation:
    def __init__(self, context: typer.Context, env_file: Path | None) -> None:
        self._context, self._env_file = context, env_file

    def installation(self, **flags: object) -> "Installation":
        """For a command that prints its own answer. Progress shows on a terminal's stderr, and nowhere else."""
        return self._open({"dry_run": False, **flags}, events=False)

    def pipeline(self, **flags: object) -> "Installation":
        """For a run. A terminal gets progress bars and a summary; anything else gets one JSON event to a line."""
        return self._open(flags, events=not sys.stdout.isatty())

    def _open(self, flags: dict[str, object], *, events: bool) -> "Installation":
        from inboxos.cli.progress import JsonEvents, TerminalProgress
        from inboxos.common import Installation
        from inboxos.settings import load_settings

        reporter = JsonEvents() if events else self._context.with_resource(TerminalProgress())
        return self._context.with_resource(Installation(load_settings(self._env_file, **flags), reporter))
