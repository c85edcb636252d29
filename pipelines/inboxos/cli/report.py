"""`inboxos report`."""

from pathlib import Path
from typing import Annotated

import typer

from inboxos.cli.export import Year
from inboxos.cli.options import After, Before
from inboxos.cli.terminal import printable


def report(
    context: typer.Context,
    output: Annotated[Path, typer.Option("--output", "-o", help="Write to this file.")] = Path("inboxos-report.html"),
    year: Year = None,
    after: After = None,
    before: Before = None,
) -> None:
    """Write one HTML page: spending, bills, offers, replies and health."""
    from inboxos.commands.period import Period
    from inboxos.commands.report.page import report

    report(context.obj.installation(), output, period=Period(year=year, after=after, before=before))
    if output.is_file():  # Down a pipe, the page is all that may be written.
        print(printable(f"Wrote {output}. Open it in a browser."))
