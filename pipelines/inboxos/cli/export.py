"""`inboxos export`."""

import sys
from io import BytesIO
from pathlib import Path
from typing import Annotated, Any

import typer

from inboxos.cli.gaps import tell_if_empty, tell_of_missing_rows
from inboxos.cli.options import After, Before
from inboxos.cli.terminal import printable
from inboxos.errors import UsageError

Year = Annotated[int | None, typer.Option(min=1000, max=9999, metavar="YYYY", help="Only this year.")]


def export(
    context: typer.Context,
    module: Annotated[str, typer.Argument(help="A module, such as finance, or `mail` for the archive.")],
    format: Annotated[
        str | None, typer.Option(help="jsonl, csv or xlsx; for mail, jsonl or mbox. Default: the file's extension.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file, not to stdout.")] = None,
    with_documents: Annotated[
        bool, typer.Option("--with-documents", help="Make -o a folder, with the sheet and each row's PDF or mail.")
    ] = False,
    year: Year = None,
    after: After = None,
    before: Before = None,
) -> None:
    """Write out a table as it is now, or the archived mail."""
    from inboxos.commands.export.job import export
    from inboxos.commands.period import Period

    installation, period = context.obj.installation(), Period(year=year, after=after, before=before)
    on_terminal = not output and sys.stdout.isatty()
    if on_terminal and str(format).lower() in ("xlsx", "mbox"):
        raise UsageError(f"{format} is not for a terminal. Name a file with -o.")
    stream = _Terminal() if on_terminal else sys.stdout.buffer
    count = export(installation, module, output or stream, format=format, period=period, with_documents=with_documents)
    installation.reporter.clear()
    stream.flush()  # Here a reader that has left, such as `head`, ends the command quietly.
    if output:
        noun = "mail" if module == "mail" else "row"
        print(printable(f"Wrote {count:,} {noun}{'s' * (count != 1)} to {output}."), file=sys.stderr)
    if module == "mail":
        tell_if_empty(installation)
    else:
        tell_of_missing_rows(installation, module)


class _Terminal(BytesIO):
    """Takes whole lines of UTF-8."""

    def write(self, data: Any) -> int:
        return sys.stdout.write(printable(str(data, "utf-8-sig")))
