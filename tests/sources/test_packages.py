import email
import email.policy
import gzip
import io
import os
import random
import tarfile
import zipfile
from pathlib import Path

import pytest

from inboxos.errors import UsageError
from inboxos.mail.identity import identify
from inboxos.sources import contents, single
from tests.support.importing import PDF, Importer, noisy, numbered, read_all, saved, tarred, write, zipped
from tests.support.mails import make_mbox

A, B, C = numbered(3)
NOISY = noisy(30)
EMLS = {f"{n:02}.eml": mail for n, mail in enumerate(NOISY)}


class Pipe(io.BytesIO):
    def seek(self, *arguments):
        raise OSError


def streamed_zip(files):
    """As a web service writes one: each member's size comes after it."""
    with zipfile.ZipFile(pipe := Pipe(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return pipe.getvalue()


PACKAGES = {
    "gz": gzip.compress(make_mbox(NOISY)),
    "tgz of mbox": tarred({"box": make_mbox(NOISY)}),
    "tgz of eml": tarred(EMLS),
    "tar": tarred(EMLS, ""),
    "zip of mbox": zipped({"box": make_mbox(NOISY)}),
    "stored zip": zipped(EMLS, zipfile.ZIP_STORED),
    "streamed zip": streamed_zip(EMLS),
}


@pytest.mark.parametrize("kind", PACKAGES)
def test_half_a_package_gives_its_whole_mails_then_fails_until_the_rest_arrives(kind):
    data = PACKAGES[kind]
    importer = Importer(saved("in", data[: len(data) // 2]))
    first, second = importer.run(4), importer.run(4)
    assert first.data == NOISY[: len(first.data)]
    assert len(first.data) >= 13
    assert first.failures and second.failures and not second.mails
    saved("in", data)
    third = importer.run()
    assert {*first.data, *third.data} == set(NOISY)
    assert third.failures == []


@pytest.mark.parametrize("kind", PACKAGES)
def test_damage_anywhere_is_never_a_crash_or_a_silent_loss(kind):
    data, chance = PACKAGES[kind], random.Random(kind)
    for at in (chance.randrange(600, len(data)) for _ in range(6)):
        # A plain tar has no checksum over its members, so only cutting one can show.
        for damaged in [data[:at]] + [data[:at] + bytes(40) + data[at + 40 :]] * (kind != "tar"):
            read = read_all(saved("in", damaged))
            assert read.failures or read.data == NOISY, at


def test_tar_with_a_broken_header_or_cut_between_members_fails():
    data = tarred({"a.eml": A, "b.eml": B}, "")
    for damaged in (data[:1024], data[:1024] + b"junk" + data[1028:], data[:1024] + bytes(512) + data[1536:]):
        read = read_all(saved("in", damaged))
        assert (read.data, len(read.failures)) == ([A], 1)


def test_damaged_or_locked_zip_member_fails_alone():
    data = bytearray(zipped({"a.eml": A, "b.eml": B, "c.eml": C}, zipfile.ZIP_STORED).replace(b"Body 1", b"Body !"))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    for target in (saved("in.zip", data), write("in", {"in.zip": data})):
        read = read_all(target)
        assert read.data == [C]
        assert [(each.place, each.reason[:17]) for each in read.failures] == [
            ("in.zip/a.eml", "it has a password"),
            ("in.zip/b.eml", "it is damaged or "),
        ]


def test_sidecars_are_ignored_and_other_members_are_passed_over_with_a_reason():
    files = {"Bills/a.eml": A, "__MACOSX/Bills/._a.eml": b"\0\5\26\7", ".DS_Store": b"\0", "run.exe": b"MZ\0\0"}
    for pack in (zipped, tarred):
        read = read_all(saved("in", pack(files)))
        assert [(mail.data, mail.labels) for mail in read.mails] == [(A, ("Bills",))]
        assert [(each.place, each.reason) for each in read.passed_over] == [("in/run.exe", single.UNSUPPORTED)]


def test_member_paths_are_only_text():
    for pack in (zipped, tarred):
        assert read_all(saved("deep/in", pack({"../a.eml": A, "/b.eml": B}))).data == [A, B]
    assert [path.name for path in Path().rglob("*") if path.is_file()] == ["in"]


def test_only_mail_is_taken_from_a_takeout():
    read = read_all(saved("in", zipped({"Takeout/Mail/a.mbox": make_mbox([A]), "Takeout/Drive/b.pdf": PDF})))
    assert (read.data, [each.place for each in read.passed_over]) == ([A], ["in/Takeout/Drive/b.pdf"])


def test_packing_too_deep_or_too_tight_is_refused(monkeypatch):
    data = A
    for _ in range(20):
        data = zipped({"x": data})
    assert "layers deep" in read_all(saved("deep", data)).passed_over[0].reason
    monkeypatch.setattr(contents, "FREE_GROWTH", 1 << 20)
    bomb = gzip.compress(gzip.compress(make_mbox([A, B + bytes(20 << 20)]), 1))
    read = read_all(saved("bomb", bomb))
    assert read.data == [A]
    assert "times its size" in read.failures[0].reason


def test_tar_header_that_claims_to_be_huge_is_not_read():
    header = tarfile.TarInfo("x")
    header.type, header.size = tarfile.XHDTYPE, 1 << 32
    assert read_all(saved("in", header.tobuf() + bytes(3 << 20))).failures


def test_compressed_file_of_another_kind_is_unsupported():
    with pytest.raises(UsageError, match="cannot be imported"):
        read_all(saved("log.gz", gzip.compress(b"Just a log.")))


@pytest.mark.parametrize("pack", [gzip.compress, lambda box: zipped({"a": box}), lambda box: tarred({"a": box})])
def test_remaining_bytes_are_those_after_unpacking(pack):
    box = make_mbox(numbered(3000))
    assert Importer(saved("in.gz", pack(box))).remaining_bytes() == pytest.approx(len(box), rel=0.1)


@pytest.mark.parametrize("name", ["bill.pdf", 'Büro "März"; =?x?=.pdf', "two\nlines: yes.pdf", "scan"])
def test_document_becomes_a_mail_that_holds_it_and_names_its_package(name):
    (data,) = read_all(saved("März.tgz", tarred({f"day/{name}": PDF}))).data
    mail, shown = email.message_from_bytes(data, policy=email.policy.default), name.replace("\n", " ")
    (file,) = mail.iter_attachments()
    assert (file.get_filename(), file.get_content_type(), file.get_content()) == (shown, "application/pdf", PDF)
    assert (mail["Subject"], mail["X-InboxOS-Package"], mail["Date"], mail["From"]) == (shown, "März.tgz", None, None)


def test_envelope_repeats_and_one_file_in_two_packages_is_one_mail():
    first = read_all(path := saved("bill.pdf", PDF)).data
    os.utime(path, (1, 1))
    assert read_all(path).data == first
    others = read_all(saved("a.zip", zipped({"bill.pdf": PDF}))).data + read_all(write("b", {"bill.pdf": PDF})).data
    assert len({identify(data).key for data in first + others}) == 1
    assert identify(read_all(saved("bill.pdf", PDF + b"\n%")).data[0]).key != identify(first[0]).key


@pytest.mark.parametrize("name", ["letter.docx", "letter"])
def test_office_file_is_one_document_and_no_package(name):
    files = {"[Content_Types].xml": b"<?xml version='1.0'?><a/>", "word/document.xml": b"<?xml version='1.0'?><b/>"}
    (data,) = read_all(saved(name, zipped(files))).data
    assert b"wordprocessingml" in data
