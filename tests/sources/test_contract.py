import bz2
import gzip
import lzma
from pathlib import Path

import pytest

from tests.support.importing import (
    PDF,
    emlx,
    fake_readpst,
    git,
    inbox_repository,
    numbered,
    saved,
    tarred,
    write,
    zipped,
)
from tests.support.mails import make_mbox
from tests.support.source_contract import SourceContract

MAILS = numbered(5)
MBOX = make_mbox(MAILS)
TAKEOUT = {"Takeout/archive_browser.html": b"<html>", "Takeout/Mail/All mail.mbox": MBOX}
EMLS = {f"{n % 2}/{n}.eml": mail for n, mail in enumerate(MAILS)}
NOTICES = {f"day/{n}.xml": b'<?xml version="1.0"?><notice id="%d"/>' % n for n in range(5)}
PST = b"!BDN" + bytes(600)


def history_with_a_merge():
    git("in", "init")
    for branch, subjects in (("main", "a"), ("side", "bc"), ("main", "d")):
        git("in", "checkout", *(["main"] if subjects == "d" else ["-B", branch]))
        for subject in subjects:
            git("in", "commit", "--allow-empty", "-m", subject)
    git("in", "merge", "--no-ff", "side", "-m", "e")
    return "in"


def public_inbox():
    inbox_repository("in/git/0.git", [(b"m", mail) for mail in MAILS[:3]])
    inbox_repository("in/git/1.git", [(b"m", MAILS[3]), (b"d", MAILS[0]), (b"m", MAILS[4])])
    return "in"


INPUTS = {
    "mbox": lambda: saved("in", MBOX),
    "mbox.gz": lambda: saved("in", gzip.compress(MBOX)),
    "mbox.bz2": lambda: saved("in", bz2.compress(MBOX)),
    "mbox.xz": lambda: saved("in", lzma.compress(MBOX)),
    "takeout.zip": lambda: saved("in", zipped(TAKEOUT)),
    "takeout.tgz": lambda: saved("in", tarred(TAKEOUT)),
    "eml folder": lambda: write("in", EMLS),
    "eml zip": lambda: saved("in", zipped(EMLS)),
    "zip in tar in folder": lambda: write("in", {"a.tar": tarred({"b.zip": zipped(EMLS)}, "")}),
    "maildir": lambda: write("in", {f"cur/170000000{n}.M1.host:2,S": mail for n, mail in enumerate(MAILS)}),
    "thunderbird": lambda: write("in", {"prefs.js": b"", "Mail/Local Folders/Inbox": MBOX}),
    "apple export": lambda: write("in.mbox", {"mbox": MBOX, "table_of_contents": b"\0"}),
    "apple store": lambda: write("in", {f"A.mbox/Messages/{n}.emlx": emlx(mail) for n, mail in enumerate(MAILS)}),
    "invoices": lambda: write("in", {f"{n}.pdf": PDF + b"%d" % n for n in range(5)}),
    "notices": lambda: saved("in", tarred(NOTICES)),
    "git": history_with_a_merge,
    "public-inbox": public_inbox,
    "pst": lambda: saved("in", PST),
    "pst in zip": lambda: saved("in", zipped({"a.pst": PST})),
}


class TestEverySource(SourceContract):
    @pytest.fixture(params=INPUTS)
    def case(self, request):
        options = {"readpst": fake_readpst(EMLS)} if "pst" in request.param else {}
        return Path(INPUTS[request.param]()), options, len(MAILS)
