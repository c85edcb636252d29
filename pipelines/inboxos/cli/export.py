"""`inboxos export`."""

from pathlib import Path
from typing import Annotated

import typer

from inboxos.cli.options import After, Before

Year = Annotated[int | None, typer.Option(min=1000, max=9999, metavar="YYYY", help="Only this year.")]


def export(
    context: typer.Context,
    module: Annotated[str, typer.Argument(help="A module, such as finance, or `mail` for the archive.")],
    format: Annotated[str | None, typer.Option(help="jsonl.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file.")] = None,
    year: Year = None,
    after: After = None,
    before: Before = None,
) -> None:
    """Write out a table as it is now, or the archived mail."""
    import orjson

    from inboxos.cli.terminal import print_json
    from inboxos.commands.export.output import private_file
    from inboxos.commands.export.rows import mail_rows, table_rows
    from inboxos.commands.period import Period

    installation, period = context.obj.installation(), Period(year=year, after=after, before=before)
    rows = mail_rows(installation, period) if module == "mail" else table_rows(installation, module, period)
    if output:
        with private_file(output) as file:
            file.writelines(orjson.dumps(row) + b"\n" for row in rows)
    else:
        for row in rows:
            print_json(row)
