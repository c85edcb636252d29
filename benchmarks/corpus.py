"""Mail to measure with: the SpamAssassin ham in ../shared, repeated under new Message-IDs to any size."""

import base64
import gzip
import random
import re
from functools import cache
from itertools import cycle, islice

from tests.support.cli import ROOT

SHARED = ROOT.parent / "shared"


@cache
def ham():
    text = gzip.decompress((SHARED / "mail/mbox/ham.mbox.gz").read_bytes())
    return [re.sub(rb"(?m)^>(>*From )", rb"\1", mail[:-1]) for mail in re.split(rb"(?m)^From .*\n", text)[1:]]


def real_mails(count):
    for number, mail in enumerate(islice(cycle(ham()), count)):
        yield re.sub(rb"(?im)^(message-id:\s*<?)", rb"\g<1>%d." % number, mail, count=1)


def with_attachments(total_bytes):
    """Real text with one to three files of 20 kB to 1 MB each, until there is this much."""
    draw = random.Random(1)
    noise = base64.encodebytes(draw.randbytes(4 << 20))
    for number, mail in enumerate(cycle(ham())):
        head, _, body = mail.partition(b"\n\n")
        kept = b"".join(re.findall(rb"(?im)^(?:from|to|date|subject):.*\n", head + b"\n"))
        parts = [b"Content-Type: text/plain\n\n" + body]
        for index in range(draw.randint(1, 3)):
            start, lines = 77 * draw.randrange(50_000), int(350 * 50 ** draw.random())
            headers = b'Content-Type: application/pdf; name="%d.pdf"\nContent-Transfer-Encoding: base64\n\n' % index
            parts.append(headers + noise[start : start + 77 * lines])
        own = (
            b'Message-ID: <%d@files.example>\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary="=_b"\n'
            % number
        )
        built = kept + own + b"".join(b"\n--=_b\n" + part for part in parts) + b"\n--=_b--\n"
        total_bytes -= len(built)
        yield built
        if total_bytes <= 0:
            return


def write_mbox(path, mails):
    """Returns the number of mails."""
    count = 0
    with path.open("wb") as mbox:
        for mail in mails:
            quoted = re.sub(rb"\n(>*From )", rb"\n>\1", mail) if b"From " in mail else mail
            mbox.writelines([b"From - Tue Mar  4 09:30:00 2025\n", quoted, b"\n"])
            count += 1
    return count


def write_maildir(path, mails):
    for name in ("cur", "new", "tmp"):
        (path / name).mkdir(parents=True)
    for number, mail in enumerate(mails):
        (path / "cur" / f"{1_600_000_000 + number}.M1P1.bench:2,S").write_bytes(mail)
