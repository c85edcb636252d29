"""`inboxos eval`."""

from pathlib import Path
from typing import Annotated

import typer

from inboxos.cli.options import Json
from inboxos.cli.terminal import print_columns, print_json, printable


def evaluate(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(help="A folder of .eml files with their answers in labels.jsonl.")],
    misses: Annotated[bool, typer.Option("--misses", help="List each miss.")] = False,
    json: Json = False,
) -> None:
    """Score the current prompts and model on labelled mail."""
    from inboxos.commands.evaluate import evaluate

    installation = context.obj.installation()
    score = evaluate(installation, folder)
    installation.reporter.clear()
    if json:
        print_json(vars(score))
        return
    for miss in score.misses if misses else ():
        print(printable(miss))
    measures = sorted(score.asked.items(), key=lambda each: (each[0] != "routing", each[0]))
    print_columns(
        [
            *((name, f"{score.right[name]}/{asked}", f"{score.right[name] / asked:.0%}") for name, asked in measures),
            ("wrong and unflagged", score.wrong_unflagged, ""),
            ("model calls", score.model_calls, ""),
            ("seconds", score.seconds, ""),
        ]
    )
