import time

import pytest

from inboxos.errors import UsageError
from inboxos.sources.scratch import scratch_folder
from tests.stack.programs import from_debian
from tests.support.importing import Importer, fake_readpst, numbered, read_all, saved, tarred, write
from tests.support.source_contract import SourceContract, keys

A, B, C = numbered(3)
PST = b"!BDN" + bytes(600)


def test_folder_names_are_labels():
    readpst = fake_readpst({"Data file/1.eml": A, "Data file/Deleted Items/1.eml": B, "Data file/x.eml/Bills/1.eml": C})
    read = read_all(saved("a.pst", PST), readpst=readpst)
    assert {mail.data: mail.labels for mail in read.mails} == {A: (), B: ("Deleted Items",), C: ("x.eml/Bills",)}


def test_missing_readpst_is_said_and_its_mail_comes_once_it_is_installed():
    with pytest.raises(UsageError, match="pst-utils"):
        read_all(saved("a.pst", PST), readpst="./readpst")
    importer = Importer(saved("in.tgz", tarred({"a.pst": PST, "c.eml": C})), readpst="./readpst")
    read = importer.run()
    assert read.data == [C]
    assert "pst-utils" in read.failures[0].reason
    fake_readpst({"x/1.eml": A, "x/2.eml": B})
    assert {A, B} <= set(importer.run().data)


def test_mail_that_a_failed_conversion_left_out_comes_with_the_next():
    importer = Importer(saved("a.pst", PST), readpst=fake_readpst({"x/Work/1.eml": B}, status=1))
    read = importer.run()
    assert (read.data, len(read.failures)) == ([B], 1)
    fake_readpst({"x/Archive/1.eml": A})
    assert A in importer.run().data


def test_rtf_body_is_kept_only_where_it_is_the_one_body():
    head = b'From: a@b.example\nContent-Type: multipart/mixed; boundary="b"\n\n'
    text, end = b"\n--b\nContent-Type: text/plain\n\nHello\n", b"\n--b--\n"
    rtf = (
        b"\n--b\nContent-Type: application/rtf\nContent-Transfer-Encoding: base64\nContent-Disposition: attachment; \n"
        b"        filename*=utf-8''rtf-body.rtf;\n        filename=\"rtf-body.rtf\"\n\ne1xydGYx\nfQ==\n\n"
    )
    readpst = fake_readpst({"x/1.eml": head + text + rtf + end, "x/2.eml": head + rtf + end})
    assert read_all(saved("a.pst", PST), readpst=readpst).data == [head + text + end, head + rtf + end]


def test_scratch_of_a_killed_run_is_removed_and_that_of_a_running_one_is_not():
    root = write("scratch", {"import-dead/x/1.eml": A, "import-dead.lock": b""})
    with scratch_folder(root) as busy:
        read_all(saved("a.eml", A))
        assert sorted(root.iterdir()) == [busy, busy.with_suffix(".lock")]
        assert busy.stat().st_mode & 0o077 == 0
    assert list(root.iterdir()) == []


@pytest.mark.stack
class TestRealReadpst(SourceContract):
    @pytest.fixture
    def case(self, shared):
        return shared / "mail/outlook/testPST.pst", {"readpst": from_debian("readpst", "pst-utils")}, 7

    def test_two_conversions_differ_in_bytes_but_not_in_keys(self, case, monkeypatch):
        path, options, _ = case
        first = read_all(path, **options)
        time.sleep(1.1)  # readpst seeds its boundaries with the clock.
        monkeypatch.setenv("TZ", "Asia/Tokyo")
        second = read_all(path, **options)
        assert first.data != second.data
        assert keys(first.mails) == keys(second.mails)

    def test_half_a_file_fails_though_readpst_reports_success(self, case):
        path, options, _ = case
        read = read_all(saved("half.pst", path.read_bytes()[:1_000_000]), **options)
        assert read.mails and len(read.failures) == 1

    def test_file_with_contacts_only_gives_no_mail(self, case):
        path, options, _ = case
        read = read_all(path.with_name("dist-list.pst"), **options)
        assert (read.mails, read.failures) == ([], [])
