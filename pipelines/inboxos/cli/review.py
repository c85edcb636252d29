"""`inboxos review`."""

import io
import sys
from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from inboxos.cli.export import Year
from inboxos.cli.gaps import tell_of_missing_rows
from inboxos.cli.options import After, Before
from inboxos.cli.show import print_fields
from inboxos.cli.terminal import print_columns, printable
from inboxos.errors import InboxError, RefusedError

if TYPE_CHECKING:
    from inboxos.commands.review import Flagged
    from inboxos.common import Installation
    from inboxos.modules import Field

MENU = "[a]ccept, [c]orrect, [d]elete, [m]ail, [s]kip, [q]uit: "
_ACTIONS = {form: word for word in ("accept", "correct", "delete", "mail", "skip", "quit") for form in (word, word[0])}


def review(
    context: typer.Context,
    module: Annotated[str | None, typer.Option(help="Only this module.")] = None,
    year: Year = None,
    after: After = None,
    before: Before = None,
) -> None:
    """Step through flagged rows: accept, correct or delete each."""
    from inboxos.commands.period import Period
    from inboxos.commands.review import flagged_rows

    installation = context.obj.installation()
    rows = flagged_rows(installation, module, Period(year=year, after=after, before=before))
    tell_of_missing_rows(installation, module)
    if not rows:
        print("No row needs review.")
        return
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="surrogateescape")  # `_ask` refuses such bytes.
    done: Counter[str] = Counter()
    try:
        for place, flagged in enumerate(rows, 1):
            done[_settle(installation, flagged, f"{place:,} of {len(rows):,}")] += 1
    except EOFError:
        pass
    finally:
        left = len(rows) - done["accept"] - done["delete"] - done["gone"]
        print(f"\n{done['accept']:,} accepted, {done['delete']:,} deleted, {left:,} still to review.")


def _settle(installation: "Installation", flagged: "Flagged", place: str) -> str:
    """Ask until the row is dealt with, and say how. Quitting is the same as the end of input."""
    shown = None
    while flagged.refresh():
        if flagged.row != shown:
            shown = flagged.row
            _print_row(flagged, place)
        action = _ACTIONS.get(_ask(MENU).casefold())
        try:
            match action:
                case "accept":
                    flagged.accept()
                    return action
                case "delete" if _ask("Delete this row for good? [y/N] ").casefold() in ("y", "yes"):
                    flagged.delete()
                    return action
                case "correct":
                    _correct(flagged)
                case "mail":
                    _print_mail(installation, flagged)
                case "skip":
                    return action
                case "quit":
                    raise EOFError
        except RefusedError as error:
            print(printable(str(error)))
    return "gone"


def _print_row(flagged: "Flagged", place: str) -> None:
    cells, fields = flagged.row.cells, flagged.module.fields
    print(f"\n── {flagged.module.name}, {place} ──")
    print_fields(
        {name: cells[name] for name in ("Subject", "From", "Received", "Key")} | {"Why": cells["Review_Reason"]}
    )
    print()
    evidence = str(cells["Evidence"] or "").splitlines()
    for number, field in enumerate(fields, 1):
        cell, prefix = cells[field.name], f"{field.name}: "
        lines = ("yes" if cell is True else str(cell or "-")).splitlines()
        lines += [f"  ↳ {line.removeprefix(prefix)}" for line in evidence if line.startswith(prefix)]
        evidence = [line for line in evidence if not line.startswith(prefix)]
        name = f"{number:>2}  {field.name}".ljust(4 + max(len(each.name) for each in fields))
        print_columns(("" if index else name, line) for index, line in enumerate(lines))
    print_fields({"Evidence": "\n".join(evidence)})
    print()
    if flagged.withheld_spend:
        print(f"It is in no total yet. Accepting it sets Spend to {flagged.withheld_spend}.")


def _print_mail(installation: "Installation", flagged: "Flagged") -> None:
    from inboxos.commands.show import show_mail

    cells = flagged.row.cells
    try:
        mail = show_mail(installation, str(cells["Key"] or cells["Message_ID"] or ""))
    except InboxError as error:
        raise RefusedError(str(error)) from error
    for line in printable(mail["text"] or mail["unreadable"] or "").split("\n"):
        print("|", line)
    print_fields({"Documents": cells["Documents"]})


def _correct(flagged: "Flagged") -> None:
    from inboxos.commands.review import RowChangedError

    field = _choose_field(flagged.module.fields)
    if not field:
        return
    hint = ", ".join(field.choices) or ("YYYY-MM-DD" if field.type == "date" else field.type)
    while text := _ask(f"{field.name} ({hint}; - empties it, Enter keeps it): "):
        try:
            flagged.correct(field, "" if text == "-" else text)
        except RowChangedError:
            raise
        except RefusedError as error:
            print(printable(str(error)))
        else:
            print("Saved. Accept the row once all of it is right.")
            return


def _choose_field(fields: "tuple[Field, ...]") -> "Field | None":
    named = {name: field for number, field in enumerate(fields, 1) for name in (str(number), field.name.casefold())}
    while text := _ask("Which field (number or name; Enter goes back): "):
        if field := named.get(text.casefold().replace(" ", "_")):
            return field
        print(f"Give a number from 1 to {len(fields)}, or a name from the list.")
    return None


def _ask(prompt: str) -> str:
    while True:
        print(printable(prompt), end="", flush=True)
        text = input().strip()
        if printable(text) == text:
            return text
        print("That has a control character in it, such as an arrow key gives. Type it again.")
