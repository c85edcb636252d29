"""python -m tests.abuse.fuzz [TARGET…]: atheris on the parsers that we wrote, for FUZZ_SECONDS (60) each.

An input that raises, breaks a property or takes five seconds is saved under the tests' cache. Make it a test.
"""

import os
import subprocess
import sys
from datetime import date
from decimal import Decimal
from io import BytesIO
from pathlib import Path

import atheris

from tests.stack.programs import CACHE
from tests.support.cli import ROOT

with atheris.instrument_imports(include=["inboxos"]):
    from inboxos.extract.values.amounts import find_amounts
    from inboxos.extract.values.candidate import Passage
    from inboxos.extract.values.dates import find_dates
    from inboxos.mail.html import html_to_text
    from inboxos.mail.identity import identify
    from inboxos.mail.parse import parse_mail
    from inboxos.search.index import Index
    from inboxos.search.query import parse_query
    from inboxos.sources.mbox_stream import Scanner
    from tests.support.reading import read


def mbox(data):
    """Every byte is in one span, however the file is cut into chunks."""
    whole, stream = list(Scanner(BytesIO(data).read).spans()), BytesIO(data)
    assert [0, *(span.end for span in whole)] == [*(span.start for span in whole), len(data)]
    assert list(Scanner(lambda _: stream.read(61)).spans()) == whole
    for span in whole:
        span.item("", ())


def mime(data):
    assert len(identify(data).key) == 32
    parse_mail(data)


def html(data):
    _, links = html_to_text(data.decode(errors="ignore"))
    assert all(link.url.lower().startswith(("http://", "https://")) for link in links)


def amounts(data):
    for found in find_amounts(Passage(text=data.decode(errors="ignore"))):
        assert Decimal(found.value).is_finite()


def dates(data):
    for found in find_dates(Passage(text=data.decode(errors="ignore"), sent=date(2024, 2, 29))):
        assert all(date.fromisoformat(value) for value in (found.value, *found.others) if value)


def query(data, indexes=[]):  # noqa: B006
    if not indexes:
        indexes.append(Index(Path("index.sqlite")))
        indexes[0].prepare()
    list(indexes[0].find(parse_query(data.decode(errors="surrogateescape")), 5))


def rows(data):
    """The whole of the built-in reader."""
    read(data)


MAILS = [path.read_bytes() for path in sorted((ROOT / "examples/labelled").glob("*.eml"))]
LINES = [line.encode() for mail in MAILS for line in parse_mail(mail).text.split("\n") if any(map(str.isdigit, line))]
TARGETS = {
    mbox: [b"From a Tue Mar  4 09:30:00 2025\nContent-Length: 9\n\n>From me\n\nFrom -\r\nTo: b\r\n\r\nFrom here\r\n"],
    mime: MAILS,
    html: [parse_mail(mail).html.encode() for mail in MAILS],
    amounts: LINES,
    dates: LINES,
    query: ['from:a after:2024-01 before:2025 module:x label:"a/b" has:attachment "é 日本"* NEAR(a) -b'.encode()],
    rows: MAILS,
}
BY_NAME = {target.__name__: target for target in TARGETS}


def fuzz(target):
    (folder := CACHE / "fuzz" / target.__name__ / "corpus").mkdir(parents=True, exist_ok=True)
    os.chdir(folder.parent)
    for number, seed in enumerate(TARGETS[target]):
        (folder / f"seed-{number}").write_bytes(seed)
    limits = [f"-max_total_time={os.environ.get('FUZZ_SECONDS', '60')}", "-timeout=5", "-max_len=16384", "-verbosity=0"]
    atheris.Setup([sys.argv[0], str(folder), "-print_final_stats=1", *limits], target)
    atheris.Fuzz()


if __name__ == "__main__":
    names = sys.argv[1:] or list(BY_NAME)
    if len(names) == 1:
        fuzz(BY_NAME[names[0]])
    failed = [name for name in names if subprocess.run([sys.executable, "-m", __spec__.name, name]).returncode]
    sys.exit(f"Findings in: {', '.join(failed)}" if failed else 0)
