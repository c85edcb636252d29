"""The `inboxos` command: its subcommands, and the one place where an error becomes a message and an exit status."""

import gc
import io
import os
import signal
import sqlite3
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from types import FrameType
from typing import Annotated, NoReturn

import typer

from inboxos.cli import evaluate, export, health, login, pipelines, report, review, search, show
from inboxos.cli.invocation import Invocation
from inboxos.cli.terminal import printable
from inboxos.errors import InboxError

app = typer.Typer(
    help="Turn a mailbox into tables that can be trusted.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
COMMANDS: dict[str, Callable[..., None]] = {
    "import": pipelines.import_,
    "poll": pipelines.poll,
    "process": pipelines.process,
    "status": health.status,
    "search": search.search,
    "show": show.show,
    "export": export.export,
    "report": report.report,
    "review": review.review,
    "replay": pipelines.replay,
    "failures": health.failures,
    "retry": health.retry,
    "verify": health.verify,
    "setup": health.setup,
    "doctor": health.doctor,
    "login": login.login,
    "eval": evaluate.evaluate,
}
for name, command in COMMANDS.items():
    app.command(name)(command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"inboxos {version('inboxos')}")
        raise typer.Exit


@app.callback()
def _begin(
    context: typer.Context,
    env_file: Annotated[Path | None, typer.Option(help="Read settings from this file instead of ./.env.")] = None,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    context.obj = Invocation(context, env_file)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    signals: list[int] = []

    def interrupt(number: int, _: FrameType | None) -> None:
        signals.append(number)
        if len(signals) > 1:  # The first one is still checkpointing. Leaving now is as safe as any crash.
            os._exit(128 + number)
        raise KeyboardInterrupt

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Mail comes in any script, whatever a cron's locale is.
    gc.set_threshold(50_000)  # A batch makes many objects and few cycles.
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, interrupt)
    try:
        app(arguments, prog_name="inboxos")
    except InboxError as error:
        _leave(error.exit_status, str(error))
    except (OSError, sqlite3.OperationalError) as error:
        _leave(1, f"A local file could not be used: {error}. Check the disk's free space and permissions.")
    except sqlite3.DatabaseError as error:
        _leave(1, f"A local cache is damaged: {error}. Delete the cache folder in INBOXOS_HOME; it is made again.")
    except (SystemExit, KeyboardInterrupt):
        if not signals:
            raise
    _leave(128 + signals[0], "Interrupted. Nothing is lost; the next run goes on from here.")


def _leave(status: int, message: str) -> NoReturn:
    sys.stdout.flush()
    print(printable(message), file=sys.stderr, flush=True)
    os._exit(status)  # A normal exit would wait for threads that still hang on a service.
