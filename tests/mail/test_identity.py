import base64
import binascii
import re
import subprocess
from datetime import UTC, datetime
from hashlib import sha256

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inboxos.mail.identity import identify
from tests.stack.programs import from_debian
from tests.support.mails import make_mail

HEAD = (
    b"From: Ada Reyes <Ada@Sender.example>\nSubject: Caf\xc3\xa9 order\n"
    b"Date: Tue, 04 Mar 2025 09:30:00 +0000\nMessage-ID: <one@sender.example>\n"
)
TEXT = b"Hello,\n\nFrom now on the caf\xc3\xa9 opens at 9.\n>From the team\n"
BINARY = b"\x00\x01 a\r\nb>\xff\n"
JSON = b'{"a": 1}\nFrom here\n'
ENCODERS = {
    b"8bit": bytes,
    b"base64": base64.encodebytes,
    b"quoted-printable": lambda data: binascii.b2a_qp(data, istext=b"\0" not in data),
}


def key(data):
    return identify(data).key


def leaf(media_type, data, encoding=b"8bit"):
    return b"Content-Type: %b\nContent-Transfer-Encoding: %b\n\n%b" % (media_type, encoding, ENCODERS[encoding](data))


def mixed(boundary, *parts):
    body = b"".join(b"--%b\n%b\n" % (boundary, part) for part in parts)
    return b'Content-Type: multipart/mixed; boundary="%b"\n\n%b--%b--\n' % (boundary, body, boundary)


def full_mail(outer=b"a", inner=b"b", text=b"8bit", binary=b"base64"):
    attached = HEAD + mixed(inner, leaf(b"text/plain", TEXT, text), leaf(b"application/pdf", BINARY, binary))
    parts = leaf(b"text/plain", TEXT, text), leaf(b"application/json", JSON, text), leaf(b"message/rfc822", attached)
    return HEAD + mixed(outer, *parts)


def test_key_is_the_digest_that_the_manual_describes():
    head = b"I18:one@sender.exampleF18:ada@sender.exampleD26:Tue,04Mar202509:30:00+0000S10:Caf\xc3\xa9order"
    text = b"T43:Hello,Fromnowonthecaf\xc3\xa9opensat9.Fromtheteam"
    items = head + text + b'B18:{"a": 1}\nFrom here' + head + text + b"B10:" + BINARY
    assert key(full_mail()) == sha256(items).hexdigest()[:32]


@pytest.mark.parametrize(
    ("mail", "expected"),
    [
        (HEAD + b"\n" + TEXT, "959bca4834f8228160316ea005e3b2c0"),
        (full_mail(), "351b8a17945695f906358dc6e95da03a"),
        (b"From: =?utf-8?q?Zo=C3=AB?=\n\nNo address, date, subject or ID.\n", "82c1f45c629a7d688921bd421b6cab89"),
        (
            HEAD + b"Content-Type: image/png\nContent-Transfer-Encoding: base64\n\nAAE*C\nAw=AQ\n",
            "90b52ec46466cbe4aca1da3f5f7e286a",
        ),
    ],
    ids=["plain", "nested", "bare", "damaged"],
)
def test_keys_never_change(mail, expected):
    assert key(mail) == expected


COPIES = {
    "crlf": lambda mail: mail.replace(b"\n", b"\r\n"),
    "cr": lambda mail: mail.replace(b"\n", b"\r"),
    "mboxo": lambda mail: mail.replace(b"\nFrom ", b"\n>From "),
    "mboxrd": lambda mail: re.sub(rb"\n(>*From )", rb"\n>\1", mail),
    "unquoted too often": lambda mail: mail.replace(b"\n>From ", b"\nFrom "),
    "trailing blank lines": lambda mail: mail + b"\n\r\n\n",
    "takeout": lambda mail: b"X-GM-THRID: 17\nX-Gmail-Labels: Inbox\nReceived: by x;\n\t5 Mar 2025\n" + mail,
    "separator kept": lambda mail: b"From ada@sender.example Tue Mar  4 09:30:00 2025\n" + mail,
    "byte order mark": lambda mail: b"\xef\xbb\xbf" + mail,
    "refolded": lambda mail: mail.replace(b" order", b"\n\torder").replace(b"ID: ", b"Id:\n "),
    "encoded subject": lambda mail: mail.replace(b"Caf\xc3\xa9 order", b"=?UTF-8?B?Q2Fmww==?=\n =?utf-8?q?=A9_order?="),
    "requoted sender": lambda mail: mail.replace(b"Ada Reyes <Ada@Sender.example>", b'"Reyes, A" <ada@sender.example>'),
}


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("mail", [full_mail(), HEAD + leaf(b"application/json", JSON)], ids=["nested", "single"])
def test_copies_of_a_mail_share_its_key(mail, copy):
    assert key(COPIES[copy](mail)) == key(mail)


@pytest.mark.parametrize("text", ENCODERS)
@pytest.mark.parametrize("binary", [b"base64", b"quoted-printable"])
def test_new_boundaries_and_transfer_encodings_keep_the_key(text, binary):
    copy = full_mail(b"=_other", b"=_other_1", text, binary)
    assert key(copy) == key(copy.replace(b"\n", b"\r\n")) == key(full_mail())


@pytest.mark.parametrize(
    ("old", "new"),
    [(b"one@", b"two@"), (b"Ada@", b"Bo@"), (b"09:30", b"09:31"), (b"order", b"bill"), (b"at 9", b"at 8")],
)
def test_any_real_difference_changes_the_key_even_in_an_attached_mail(old, new):
    mail = full_mail()
    assert len({key(mail), key(mail.replace(old, new, 1)), key(new.join(mail.rsplit(old, 1)))}) == 3


def test_files_are_not_blind_to_white_space():
    files = [BINARY, BINARY + b"\n", BINARY.replace(b" ", b""), BINARY.replace(b"\r", b""), BINARY.replace(b">", b"")]
    files += [b"a b", b"ab"]
    assert len({key(HEAD + leaf(b"application/pdf", data, b"base64")) for data in files}) == len(files)


@pytest.mark.parametrize("identifier", [b"", b"<a/../b@x>", b"<a)~or(b@x>", b"<%b@x>" % (b"a" * 400), b"<[AB==@x]>"])
def test_mails_with_an_odd_or_shared_message_id_each_get_a_safe_key(identifier):
    keys = {key(HEAD.replace(b"<one@sender.example>", identifier) + body) for body in (b"\nOne", b"\nTwo")}
    assert len(keys) == 2
    assert all(re.fullmatch("[0-9a-f]{32}", found) for found in keys)


@pytest.mark.parametrize("data", [b"", b"\x00\xff\n\n", b"Just some words.\n", b"Note: not a mail\n"])
def test_what_is_no_mail_gets_the_hash_of_its_bytes(data):
    assert key(data) == sha256(data).hexdigest()[:32]


def test_identity_gives_addresses_and_labels():
    labels = b'X-Gmail-Labels: =?UTF-8?Q?Ge=C3=B6ffnet,"Bills,_2025",?=\n =?UTF-8?Q?Inbox?=\n'
    identity = identify(labels + b"Delivered-To: Robin@Studio.example\nDelivered-To: old@x.example\n" + HEAD)
    assert (identity.sender, identity.delivered_to) == ("ada@sender.example", "robin@studio.example")
    assert identity.labels == ("Geöffnet", "Bills, 2025", "Inbox")


@pytest.mark.parametrize("date", [b"", b"Date: soon\n", b"Date: 31 Feb 2025 10:00 +0000\n", b"Date: 1 Jan 9999 1:00\n"])
def test_unreadable_date_gives_way_to_the_newest_received_header_and_never_the_clock(date):
    received = b"Received: by b; 5 Mar 2025 10:00:00 +0100\nReceived: by a; 4 Mar 2025 10:00:00 +0100\n"
    identity = identify(received + date + b"Subject: x\n\n")
    assert (identity.date, identity.delivered) == (None, datetime(2025, 3, 5, 9, tzinfo=UTC))
    assert identify(date + b"Subject: x\n\n").delivered is None


@pytest.mark.parametrize("date", [b"4 Mar 25 10:30 +0100", b"4 Mar 125 09:30:00 -0000", b"2025-03-04T09:30:00Z"])
def test_dates_are_read_as_programs_write_them(date):
    assert identify(b"Date: %b\n\n" % date).date == datetime(2025, 3, 4, 9, 30, tzinfo=UTC)


ABUSE = {
    "nested parts": lambda: b"".join(
        b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n" % (n, n) for n in range(5000)
    ),
    "nested mails": lambda: b"Content-Type: message/rfc822\n\n" * 5000,
    "tiny parts": lambda: b"Content-Type: multipart/mixed; boundary=b\n\n" + b"--b\n\nx\n" * 1_000_000,
    "false boundaries": lambda: b"Content-Type: multipart/mixed; boundary=b\n\n" + b"--bb\n" * 1_000_000,
    "many headers": lambda: b"a: b\n" * 200_000 + b"\n",
    "long headers": lambda: b"".join(
        b"%b: %b\n" % (name, b'=?(<";\\' * 150_000) for name in (b"Content-Type", b"Delivered-To", b"X-Gmail-Labels")
    ),
}


@pytest.mark.parametrize("kind", ABUSE)
def test_mails_past_the_limits_still_differ_by_their_last_bytes(kind):
    mail = HEAD + ABUSE[kind]()
    assert key(mail + b"\none") != key(mail + b"\ntwo")


@settings(max_examples=60)
@given(st.binary(max_size=200), st.sampled_from([b"base64", b"quoted-printable"]))
def test_any_file_keeps_its_key_across_encodings_and_line_ends(data, encoding):
    original = HEAD + mixed(b"=_b", leaf(b"image/png", b"\0" + data, b"base64"))
    copy = HEAD + mixed(b"=_c", leaf(b"image/png", b"\0" + data, encoding))
    assert key(copy.replace(b"\n", b"\r\n")) == key(original)


def test_mail_written_twice_by_the_standard_library_has_one_key():
    one, other = (make_mail(html="<p>Hi</p>", files={"a.pdf": BINARY}) for _ in range(2))
    assert one != other
    assert key(one) == key(other)


@pytest.mark.stack
@pytest.mark.parametrize("name", ["testPST.pst", "dist-list.pst"])
def test_two_readpst_runs_agree(name, shared, tmp_path):
    runs = []
    for folder in (tmp_path / "one", tmp_path / "two"):
        folder.mkdir()
        command = [from_debian("readpst", "pst-utils"), "-qe", "-j0", "-o", folder, shared / "mail/outlook" / name]
        subprocess.run(command, check=True)
        runs.append(sorted(key(path.read_bytes()) for path in folder.rglob("*") if path.is_file()))
    assert runs[0] and runs[0] == runs[1]
