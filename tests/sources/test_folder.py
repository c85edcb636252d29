import base64
import errno
import io
import os
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from inboxos.errors import UsageError
from inboxos.mail.identity import identify
from inboxos.sources import discover, folder
from tests.support.importing import PDF, Importer, emlx, numbered, read_all, saved, write, zipped
from tests.support.mails import make_mail, make_mbox

A, B, C, D = numbered(4)


def labelled(read):
    return {mail.data: (*mail.labels, *(["aside"] if mail.set_aside else [])) for mail in read.mails}


@pytest.mark.parametrize(
    "lead", [b"", b"\xef\xbb\xbf", b"\r\n", b"From ada Tue Mar  4 09:30:00 2025\n", b"\xef\xbb\xbfFrom -\n"]
)
def test_what_comes_before_an_emls_header_is_dropped_and_nothing_else(lead):
    mail = A + b">From a quote\n\n"
    assert read_all(saved("a.eml", lead + mail)).data == [mail]


def test_files_are_recognised_by_content():
    files = {"mail.txt": A, "box.eml": make_mbox([B, C]), "backup.dat": zipped({"x": D})}
    assert sorted(read_all(write("in", files)).data) == [A, B, C, D]


def test_eml_with_a_broken_header_is_still_mail():
    mail = b"Garbled first line\n" + A
    assert read_all(saved("a.eml", mail)).data == [mail]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.bin", bytes(range(256))),
        ("notes.txt", b"Date: tomorrow\nBuy milk."),
        ("a.eml", b""),
        ("a.mbox", b"hello"),
        ("a.eml", bytes(99)),
    ],
)
def test_unsupported_file_is_an_error_when_named_and_passed_over_in_a_folder(name, data):
    write("in", {name: data, "good.eml": A})
    with pytest.raises(UsageError, match=f"{name} cannot be imported"):
        read_all(f"in/{name}")
    read = read_all("in")
    assert (read.data, [each.place for each in read.passed_over], read.failures) == ([A], [name], [])


@pytest.mark.parametrize("target", ["missing.mbox", "", "loop", "~nobody-here/x"])
def test_missing_target_is_a_usage_error(target):
    Path("loop").symlink_to("loop")
    with pytest.raises(UsageError, match="does not exist"):
        read_all(target)


def test_files_that_arrive_looking_old_are_found_and_nothing_else_is_read():
    mails = numbered(303)
    write("elsewhere", {"old/1.eml": mails[300], "old/deep/2.eml": mails[301]})
    importer = Importer(write("in", {f"{n % 3}/{n}.eml": mail for n, mail in enumerate(mails[:300])}))
    importer.run()
    Path("elsewhere/old").rename("in/old")
    os.utime(saved("in/0/late.eml", mails[302]), (1, 1))
    Path("in/1/1.eml").unlink()
    assert sorted(importer.run().data) == mails[300:]


def test_edited_file_is_read_again():
    importer = Importer(write("in", {"a.eml": A, "b.eml": B}))
    importer.run()
    saved("in/a.eml", A + b"More.\n")
    assert importer.run().data == [A + b"More.\n"]


def test_large_mbox_in_a_folder_resumes_by_itself(monkeypatch):
    monkeypatch.setattr(discover, "_OWN_SOURCE_FROM", 100)
    importer = Importer(write("in", {"Work/Inbox": make_mbox([A, B])}))
    importer.run()
    saved("in/Work/Inbox", make_mbox([A, B, C]))
    assert labelled(importer.run()) == {C: ("Work/Inbox",)}


def test_unreadable_file_fails_alone_and_is_tried_again(monkeypatch):
    importer, real = Importer(write("in", {"a.eml": A, "b.eml": B, "c.eml": C})), io.FileIO

    def refuse_b(path):
        if path.endswith("b.eml"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path)

    with monkeypatch.context() as patch:
        patch.setattr(folder.io, "FileIO", refuse_b)
        read = importer.run()
    assert sorted(read.data) == [A, C]
    assert [(each.place, each.reason) for each in read.failures] == [("b.eml", "it cannot be read (Permission denied)")]
    assert importer.run().data == [B]


def test_links_are_followed_once_and_special_files_are_passed_over():
    root = write("in", {"sub/a.eml": A})
    write(".", {"beside.eml": C, "linked/b.eml": B})
    for name, target in {"sub/again": "..", "twin": "sub", "up": "..", "loop": "loop", "out": "../linked"}.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.eml")
    read = read_all(root)
    assert sorted(mail.place for mail in read.mails) == ["out/b.eml", "sub/a.eml"]
    assert (sorted(each.place for each in read.passed_over), read.failures) == (["loop", "pipe.eml"], [])
    with pytest.raises(UsageError, match="pipe"):
        read_all(root / "pipe.eml")


def test_our_own_home_is_not_scanned():
    root = write("in", {"a.eml": A, "home/eml/b.eml": B})
    (root / "shortcut").symlink_to("home/eml")
    assert read_all(root, exclude=("in/home",)).data == [A]


def test_names_that_are_not_utf8_become_text():
    write("in", {os.fsdecode(b"B\xfcro/a\n.eml"): A})
    (mail,) = read_all("in").mails
    assert (mail.place, mail.labels) == ("B\\xfcro/a .eml", ("B\\xfcro",))


def test_maildir_folders_and_flags_are_labels():
    files = {
        "new/1700000001.M1.host": A,
        ".Work.B&APw-ro/cur/1700000002.M1.host,S=9:2,FS": B,
        ".Trash/cur/1700000003.M1.host:2,": C,
        "cur/1700000004.M1.host:2,D": D,
        "tmp/1700000005.M1.host": A[:40],
        "dovecot-uidlist": b"3 V1",
    }
    read = read_all(write("Maildir", files))
    expected = {A: ("INBOX",), B: ("Work/Büro", "Flagged", "Seen"), C: ("Trash",), D: ("INBOX", "Draft", "aside")}
    assert (labelled(read), read.passed_over) == (expected, [])
    assert labelled(read_all("Maildir/.Trash")) == {C: ("Trash",)}


def test_maildir_mail_that_is_opened_during_an_import_is_found_by_the_next():
    root = write("Maildir", {"new/1700000001.M1.host": A, "cur/1700000002.M1.host:2,S": B})
    importer = Importer(root)
    (source,) = discover.discover(importer.target, importer.options).sources
    (root / "new/1700000001.M1.host").rename(root / "cur/1700000001.M1.host:2,S")
    (batch,) = source.batches(None, 10)
    assert [each.failed for each in batch.passed_over] == [False]
    (source,) = discover.discover(importer.target, importer.options).sources
    assert [mail.data for each in source.batches(batch.cursor, 10) for mail in each.mails] == [A]


def test_thunderbird_profile_gives_its_mail_and_nothing_else():
    deleted = b"X-Mozilla-Status: 0009\n" + D
    files = {
        "x.default/prefs.js": b"",
        "x.default/blocklist.xml": b"<?xml version='1.0'?><a/>",
        "x.default/Mail/Local Folders/Inbox": make_mbox([A, deleted]),
        "x.default/Mail/Local Folders/Inbox.msf": b"// <mdb>",
        "x.default/Mail/Local Folders/Inbox.sbd/subscriptions": make_mbox([B]),
        "x.default/ImapMail/imap.mail.example/[Gmail].sbd/Trash": make_mbox([C]),
    }
    expected = {A: ("Inbox",), deleted: ("Inbox", "aside"), B: ("Inbox/subscriptions",), C: ("[Gmail]/Trash",)}
    for target in (write("in", files), saved("in.zip", zipped(files))):
        read = read_all(target)
        assert (labelled(read), read.passed_over) == (expected, [])


def test_apple_mail_folders_are_labels_and_flags_set_mail_aside():
    files = {
        "Export.mbox/mbox": make_mbox([A]),
        "Export.mbox/table_of_contents": b"\0",
        "V10/1F2E/Work.mbox/Bills.mbox/9C/Data/3/Messages/7.emlx": emlx(B),
        "V10/1F2E/Work.mbox/Info.plist": b"<?xml version='1.0'?><plist/>",
        "V10/1F2E/Work.mbox/9C/Data/Messages/8.emlx": emlx(C, flags=1 << 24),
    }
    read = read_all(write("in", files))
    assert (labelled(read), read.passed_over) == ({A: ("Export",), B: ("Work/Bills",), C: ("Work", "aside")}, [])
    assert {mail.received for mail in read.mails} == {datetime(2025, 3, 4, 9, 30, tzinfo=UTC)}
    assert labelled(read_all("in/Export.mbox")) == {A: ("Export",)}


def test_apple_mail_gets_its_attachments_back_when_they_arrive():
    whole = make_mail(html="<p>Hello</p>", files={"bill.pdf": PDF})
    encoded = base64.encodebytes(PDF)
    partial = whole.replace(b"\n" + encoded, b"X-Apple-Content-Length: %d\n\n" % len(encoded))
    importer = Importer(write("in", {"Messages/7.partial.emlx": emlx(partial)}))
    assert importer.run().data == [partial]
    saved("in/Attachments/7/2/bill.pdf", PDF)
    for read in (importer.run(), read_all(shutil.make_archive("in", "zip", "in"))):
        assert [identify(data).key for data in read.data] == [identify(whole).key]
