"""`inboxos search`."""

import sys
from typing import Annotated, Any

import typer

from inboxos.cli.options import Json
from inboxos.cli.terminal import print_json, printable

SHOWN = 20
KEY_SHOWN = 12  # Enough for `inboxos show`.


def search(
    context: typer.Context,
    words: Annotated[list[str], typer.Argument(help='Words, "a phrase", a start*, and filters.')],
    limit: Annotated[
        int | None, typer.Option(min=1, help=f"At most this many. Default: {SHOWN}; with --json, all.")
    ] = None,
    json: Json = False,
) -> None:
    """Find mail by its headers, text and attachments.

    Filters: from:NAME after:DAY before:DAY module:NAME label:NAME has:attachment
    """
    from inboxos.commands.search import search_mail

    installation, query = context.obj.installation(), " ".join(words)
    if json:
        for hit in search_mail(installation, query, limit=limit):
            print_json(hit)
        return
    limit = limit or SHOWN
    hits = list(search_mail(installation, query, limit=limit + 1, snippets=True))
    for hit in hits[:limit]:
        print(printable(_describe(hit)), flush=True)
    if len(hits) > limit:
        print(f"These are the first {limit:,}. Add words or filters, or raise --limit.", file=sys.stderr)
    elif not hits:
        print("No mail matches.", file=sys.stderr)


def _describe(hit: dict[str, Any]) -> str:
    files = f"[{', '.join(hit['Attachments'])}]" if hit["Attachments"] else ""
    first = f"{hit['Key'][:KEY_SHOWN]}  {(hit['Received'] or 'undated')[:10]}  {hit['From'] or ''}"
    lines = (first, hit["Subject"], hit["Snippet"], files)
    return "\n    ".join(line if len(line) <= 300 else f"{line[:300]}…" for line in lines if line) + "\n"
