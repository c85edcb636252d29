"""Options that several commands take."""

from datetime import date
from typing import Annotated

import typer


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise typer.BadParameter("give a day as YYYY-MM-DD") from None


After = Annotated[date | None, typer.Option(parser=_day, metavar="DAY", help="Only from this day on (YYYY-MM-DD).")]
Before = Annotated[date | None, typer.Option(parser=_day, metavar="DAY", help="Only before this day.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
