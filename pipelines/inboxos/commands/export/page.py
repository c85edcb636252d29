"""A mail as a page to print. It is made from the mail's text alone, so it has nothing to load or run."""

from collections.abc import Iterator
from html import escape
from itertools import groupby

from inboxos.extract.context import Content

_HEAD = """<!doctype html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 15px/1.5 system-ui, sans-serif; max-width: 46em; margin: 2em auto; padding: 0 1em }
p, td { white-space: pre-wrap; overflow-wrap: anywhere }
th, td { text-align: left; vertical-align: top; padding: .15em 1.5em .15em 0 }
h1, h2 { font-size: 1.3em }
</style>
"""


def mail_page(content: Content, part: str) -> bytes:
    """With the text of the file whose hash is `part`, if the mail has it."""
    mail = content.mail
    fields = {
        "From": str(mail.sender),
        "To": ", ".join(map(str, mail.recipients)),
        "Date": content.received.isoformat(" ", "minutes") if content.received else "",
        "Message-ID": mail.message_id,
        "Files": ", ".join(each.file.name for each in content.attachments),
    }
    pieces = [
        f"{_HEAD}<title>{escape(mail.subject)}</title>\n<h1>{escape(mail.subject)}</h1>\n<table>",
        *(f"<tr><th>{name}</th><td>{escape(value)}</td></tr>" for name, value in fields.items() if value),
        "</table>\n<hr>",
        *_blocks(mail.text),
    ]
    if own := next((each for each in content.attachments if each.file.sha256 == part), None):
        pieces += [f"<hr>\n<h2>{escape(own.file.name)}</h2>", *_blocks(own.content.text or own.content.xml)]
    return "\n".join(pieces).encode(errors="replace")


def _blocks(text: str) -> Iterator[str]:
    """A line with tabs in it was a table's row."""
    for is_table, lines in groupby(escape(text).split("\n"), lambda line: "\t" in line.strip()):
        if is_table:
            rows = ("</td><td>".join(line.split("\t")) for line in lines)
            yield "<table>" + "".join(f"<tr><td>{row}</td></tr>" for row in rows) + "</table>"
        elif paragraph := "\n".join(lines).strip("\n"):
            yield f"<p>{paragraph}</p>"
