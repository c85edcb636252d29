import gzip
import io
import os
import re
import tracemalloc
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inboxos.errors import UsageError
from inboxos.mail.identity import identify
from inboxos.sources import batching, files, mbox
from inboxos.sources.mbox_stream import Scanner
from tests.support.importing import Importer, numbered, read_all, saved, zipped
from tests.support.mails import make_mail, make_mbox

A, B, C = numbered(3)
SEPARATOR = b"From - Tue Mar  4 09:30:00 2025\n"


@pytest.fixture(autouse=True)
def no_pause(monkeypatch):
    monkeypatch.setattr(mbox, "_WRITER_PAUSE", 0)


def split(data):
    return read_all(saved("box", data)).data


@pytest.mark.parametrize(
    "prose",
    [
        b"From Russia with love\n",
        b"From Russia with love\nYear: 1963\n",
        b"From Paris\nGate: 12\n",
        b"From here\nhttps://shop.example\n",
        b"From Mon Jan 6 10:00\nUntil: noon\n",
        b"From ada Tue Mar  4 09:30:00 2025\nwas the line that broke it.\n",
    ],
)
def test_prose_starting_with_from_stays_in_its_mail(prose):
    assert split(make_mbox([A + b"\n" + prose, B])) == [A + b"\n" + prose, B]


def test_one_level_of_quoting_is_undone():
    body = b">From here\n>>From there\n> From afar\nnot >From this\n"
    assert split(make_mbox([A + body])) == [A + b"From here\n>From there\n> From afar\nnot >From this\n"]


@pytest.mark.parametrize(
    "separator",
    [
        b"From -\n",
        b"From - \n",
        b"From \n",
        b"From ada@sender.example\n",
        b"From MAILER-DAEMON Tue Mar  4 09:30:00 2025\n",
        b"From ada at sender.example  Tue Mar  4 09:30:00 2025\n",
        b"From 1277085061787347926@xxx Tue Mar 04 10:30:00 +0100 2025\n",
        b"From - Tue, 04 Mar 2025 09:30:00 GMT\n",
        b"From ada 2025-03-04 09:30:00\n",
        b"From z\xf6e@b\xc3\xbcro.example Di M\xc3\xa4r  4 09:30:00 2025\n",
        b"\xef\xbb\xbfFrom -\n",
        SEPARATOR + b">From ada Tue Mar  4 09:30:00 2025\n",
    ],
)
@pytest.mark.parametrize("gap", [b"\n", b""])
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_separators_as_programs_write_them(separator, gap, newline):
    data = separator + A + gap + separator + B + gap
    assert split(data.replace(b"\n", newline)) == [A.replace(b"\n", newline), B.replace(b"\n", newline)]


@pytest.mark.parametrize(
    "date", [b"Tue Mar  4 09:30:00 2025", b"Tue Mar 04 10:30:00 +0100 2025", b"Tue, 04 Mar 2025 09:30:00 GMT"]
)
def test_separator_gives_the_time_received(date):
    first, second = read_all(saved("box", b"From x " + date + b"\n" + A + b"\nFrom -\n" + B)).mails
    assert (first.received, second.received) == (datetime(2025, 3, 4, 9, 30, tzinfo=UTC), None)


def test_attached_mail_with_its_own_separator_is_not_split_off():
    outer = b'From: a@b.example\nContent-Type: multipart/mixed; boundary="b"\n\n--b\nContent-Type: message/rfc822\n\n'
    outer += SEPARATOR + B + b"--b--\n"
    assert split(make_mbox([outer, C])) == [outer, C]


def counted(body, length=None):
    return b"From: a@b.example\nContent-Length: %d\n\n%b" % (len(body) if length is None else length, body)


def test_content_length_keeps_an_unquoted_separator_in_the_body():
    mail = counted(b"Pasted:\n\n" + SEPARATOR + A + b">From kept\n")
    assert split(make_mbox([mail, B, mail])) == [mail, B, mail]


@pytest.mark.parametrize("length", [0, 3, 40, 10**6, 10**12 - 1])
def test_wrong_content_length_is_ignored(length):
    mail = counted(b"Some text.\n", length)
    assert split(make_mbox([mail, B, C])) == [mail, B, C]


def test_mail_with_no_body_does_not_borrow_the_next_ones_length():
    bare, mail = b"From: a@b.example\nSubject: None\n", counted(b"Text.\n")
    assert split(SEPARATOR + bare + SEPARATOR + mail) == [bare, mail]


def test_mbox_that_lost_its_first_separator_is_still_split():
    assert read_all(saved("old.mbox", A + b"\n" + make_mbox([B]))).data == [A, B]


def test_classic_mac_line_ends_are_named_as_the_cause():
    with pytest.raises(UsageError, match="mac2unix"):
        split(make_mbox([A, B]).replace(b"\n", b"\r"))


@settings(max_examples=60)
@given(
    bodies=st.lists(
        st.lists(st.sampled_from([b"\n", b">", b"From ", b"a: b", b"x" * 20_000, SEPARATOR])), min_size=1, max_size=4
    ),
    piece=st.integers(200, 50_000),
)
def test_any_quoted_mails_come_back_however_the_bytes_arrive(bodies, piece):
    mails = [A + b"".join(body) + b"\n" for body in bodies]
    file = io.BytesIO(make_mbox(re.sub(rb"(?m)^(>*From )", rb">\1", mail) for mail in mails))
    assert [span.data for span in Scanner(lambda size: file.read(piece)).spans()] == mails


def test_grown_file_gives_only_what_is_new():
    importer = Importer(saved("box", make_mbox([A, B])))
    importer.run()
    saved("box", make_mbox([A, B, C]))
    assert importer.remaining_bytes() == len(make_mbox([C]))
    assert importer.run().data == [C]


@pytest.mark.parametrize("mails", [[C], [B, C], [C, B, A], [A, B.replace(b"Body", b"Text"), C]])
def test_replaced_or_compacted_file_starts_again(mails):
    importer = Importer(path := saved("box", make_mbox([A, B, C])))
    importer.run()
    os.utime(saved("box", make_mbox(mails)), (1, path.stat().st_mtime - 5))
    assert importer.run().data == mails


def test_same_file_copied_again_gives_nothing():
    importer = Importer(path := saved("box", make_mbox([A, B])))
    importer.run()
    os.utime(path, (1, 1))
    assert importer.run().data == []


def test_mail_cut_short_at_any_byte_is_read_whole_once_the_writer_finishes():
    whole = make_mbox([A, B, C])
    for cut in range(len(make_mbox([A])), len(whole), 3):
        importer = Importer(saved("box", whole[:cut]))
        first = importer.run().data
        saved("box", whole)
        assert {A, B, C} <= {*first, *importer.run().data}, cut


def test_mail_that_is_being_written_is_left_for_the_next_run(monkeypatch):
    whole = make_mbox([A, B])
    importer = Importer(saved("box", whole[:-8]))
    monkeypatch.setattr(mbox.time, "sleep", lambda seconds: saved("box", whole))
    read = importer.run()
    assert (read.data, read.failures, len(read.passed_over)) == ([A], [], 1)
    assert importer.run().data == [B]


@pytest.mark.parametrize(("shift", "expected"), [(-5, [B, C]), (0, [B, C]), (1, [C]), (50, [C])])
def test_start_offset_moves_to_the_next_separator(shift, expected):
    read = read_all(saved("box", make_mbox([A, B, C])), start_offset=len(make_mbox([A])) + shift)
    assert read.data == expected
    assert all(mail.again for mail in read.mails)


def test_start_offset_neither_obeys_nor_moves_the_cursor():
    plain = Importer(saved("box", make_mbox([A, B, C])))
    chosen = Importer("box", start_offset=1)
    chosen.cursors = plain.cursors
    assert chosen.run().data == [B, C]
    assert plain.run().data == [A, B, C]
    assert chosen.run().data == [B, C]


@pytest.mark.parametrize(("data", "offset"), [(gzip.compress(make_mbox([A])), 0), (make_mbox([A]), 10_000), (A, 0)])
def test_start_offset_that_cannot_apply_is_refused(data, offset):
    with pytest.raises(UsageError, match="--start-offset"):
        read_all(saved("box", data), start_offset=offset)


def test_mail_over_the_limit_is_reported_on_every_run_and_blocks_nothing(monkeypatch):
    monkeypatch.setattr(files, "LARGEST_MAIL", 50_000)
    importer = Importer(saved("box", make_mbox([A, B + b"x\n" * 2_000_000, C])))
    first, second = importer.run(), importer.run()
    assert (first.data, second.data) == ([A, C], [])
    assert [each.place for each in first.failures + second.failures] == [f"box, byte {len(make_mbox([A]))}"] * 2


def test_memory_does_not_grow_with_the_file_or_an_endless_mail(monkeypatch):
    monkeypatch.setattr(files, "LARGEST_MAIL", 1 << 20)
    chunks = iter([make_mbox([A + b"x" * 100_000 + b"\n"] * 10)] * 30 + [b"y" * 10**6] * 30)
    tracemalloc.start()
    count = sum(1 for _ in Scanner(lambda size: next(chunks, b"")).spans())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 300
    assert peak < 6 << 20


def test_large_mails_end_a_batch_early(monkeypatch):
    monkeypatch.setattr(batching, "BATCH_BYTES", len(A) + 1)
    assert [len(batch.mails) for batch in read_all(saved("box", make_mbox([A, B, C]))).batches] == [2, 1]


def takeout(mail, labels):
    headers = b"From 12@xxx Tue Mar 04 09:30:00 +0000 2025\nX-GM-THRID: 12\nX-Gmail-Labels: %b\n" % labels
    return (headers + mail.replace(b"\nFrom ", b"\n>From ") + b"\n").replace(b"\n", b"\r\n")


def test_takeout_copy_has_the_key_of_the_imap_copy_and_keeps_labels_and_chats():
    mail = make_mail(body="Hello.\nFrom now on, call me.\n", files={"a.pdf": b"%PDF-1.4"})
    data = takeout(mail, b"=?UTF-8?Q?Inbox,B=C3=BCro?=") + takeout(b"From: ada@sender.example\n\nHi\n", b"Chat")
    copy, chat = read_all(saved("t.zip", zipped({"Takeout/Mail/All mail Including Spam and Trash.mbox": data}))).mails
    assert identify(copy.data).key == identify(mail.replace(b"\n", b"\r\n")).key
    assert [(each.labels, *identify(each.data).labels) for each in (copy, chat)] == [
        ((), "Inbox", "Büro"),
        ((), "Chat"),
    ]
