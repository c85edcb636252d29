"""`inboxos show`, and the way a row is printed."""

from collections.abc import Mapping
from typing import Annotated, Any

import typer

from inboxos.cli.options import Json
from inboxos.cli.terminal import print_columns, print_json, printable

_SHOWN_ABOVE = ("Subject", "From", "Received", "Message_ID", "Eml", "Key", "Method")


def show(
    context: typer.Context,
    key: Annotated[str, typer.Argument(help="A mail's or row's key, a unique start of one, or a Message-ID.")],
    json: Json = False,
) -> None:
    """Show a mail as text, with its files, its sources and its rows."""
    from inboxos.commands.show import show_mail

    mail = show_mail(context.obj.installation(), key)
    if json:
        print_json(mail)
        return
    print_fields(_heading(mail))
    if mail["text"]:
        # The margin keeps a mail from passing its own text off as a row.
        print("\n" + "\n".join(f"| {line}".rstrip() for line in printable(mail["text"]).split("\n")))
    for row in mail["rows"]:
        print(printable(f"\nRow {row['key']} in {row['module']}"))
        cells = row["cells"] or {"Missing": "It is not in the table: it was deleted, or its delivery is still owed."}
        reader = " ".join(filter(None, (row["reader"], row["model"])))
        own = {name: cell for name, cell in cells.items() if name not in _SHOWN_ABOVE}
        print_fields(own | {"Reader": reader, "Prompt version": row["prompt_version"]}, margin="  ")
    print(end="", flush=True)  # Here a reader that has left, such as `head`, ends the command quietly.


def print_fields(fields: Mapping[str, object], margin: str = "") -> None:
    """Names beside their values, which may have several lines. Empty ones are left out."""
    print_columns(
        ("" if number else margin + name, line)
        for name, value in fields.items()
        if value
        for number, line in enumerate(("yes" if value is True else str(value)).splitlines())
    )


def _heading(mail: dict[str, Any]) -> dict[str, object]:
    failure = mail["failure"]
    return {
        "Subject": mail["subject"],
        "From": mail["from"],
        "To": ", ".join(mail["to"]),
        "Received": mail["received"],
        "Message-ID": mail["message_id"],
        "Key": mail["key"],
        "Labels": ", ".join(mail["labels"]),
        "Outcome": mail["outcome"],
        "Last failure": failure and "{step}, {kind}: {reason}".format_map(failure),
        "Unreadable": mail["unreadable"],
        "Archived as": mail["eml"],
        "Seen in": "\n".join(f"{source} ({place})" for source, place in mail["seen"].items()),
        "Files": "\n".join(map(_file, mail["files"])),
    }


def _file(file: dict[str, Any]) -> str:
    details = "; ".join(filter(None, (file["media_type"], file["note"], file["link"])))
    return f"{'  ' * bool(file['parent'])}{file['name']} ({details})"
