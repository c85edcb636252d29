import base64

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inboxos.mail.identity import identify
from inboxos.mail.model import Address, Link
from inboxos.mail.parse import parse_mail
from tests.support.mails import make_mail


def multipart(subtype, *parts):
    body = b"".join(b"--b\n%b\n" % part for part in parts)
    return parse_mail(b"Content-Type: multipart/%b; boundary=b\n\n%b--b--\n" % (subtype, body))


def test_bad_headers_cost_only_themselves():
    mail = parse_mail(
        b'Message-ID: <[AB==@x]>\nTo: "Reyes, Ada" <Ada@x.example>, <<>, none:;, bo@x.example (Bo)\n'
        b"Subject: Your\x00bill\nbadly folded\nFrom : shop@x.example\n\nTotal 5.00"
    )
    assert (mail.message_id, mail.subject, mail.text) == ("[AB==@x]", "Your bill", "Total 5.00")
    assert mail.recipients == (Address("Reyes, Ada", "ada@x.example"), Address("Bo", "bo@x.example"))
    assert mail.headers["from"] == mail.sender.address == "shop@x.example"


def test_body_with_no_blank_line_before_it_is_kept():
    assert parse_mail(b"Subject: x\nHello there\nTotal: 5.00\n").text == "Hello there\nTotal: 5.00"


@pytest.mark.parametrize(
    ("value", "name", "address"),
    [
        ('"Bank <help@bank.example>" <x@other.example>', "Bank <help@bank.example>", "x@other.example"),
        ("help@bank.example <x@other.example>", "help@bank.example", "x@other.example"),
        ("Reyes, Ada <ada@x.example>", "Reyes, Ada", "ada@x.example"),
        ("a@x.example, Bo <b@x.example>", "", "a@x.example"),
        ("=?iso-8859-1?q?M=FCller=2C_J?= <j@x.example>", "Müller, J", "j@x.example"),
        ("=?utf-8?b?Wm/DqyA8ekB4LmV4YW1wbGU+?=", "Zoë", "z@x.example"),
        ("Jörg <JÖRG@x.example>", "Jörg", "jörg@x.example"),
        ("<ada(work)@x.example>", "", "ada@x.example"),
        ("Mail Delivery <>", "Mail Delivery", ""),
    ],
)
def test_sender_is_read(value, name, address):
    assert parse_mail(f"From: {value}\n\n".encode()).sender == Address(name, address)


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("windows-874", "cp874", "ใบเสร็จ"),
        ("cp-850", "cp850", "Größe"),
        ("unknown-8bit", "utf-8", "Größe"),
        ("gb2312", "gbk", "喆"),
        ("ISO-8859-1", "cp1252", "“5 €”"),
        ("ks_c_5601-1987", "cp949", "영수증"),
        ("utf-7", "utf-7", "Größe"),
        ("", "utf-8", "Größe"),
    ],
)
def test_charset_labels_give_readable_text(label, codec, text):
    data = text.encode(codec)
    head = f'Subject: =?{label}?b?{base64.b64encode(data).decode()}?=\nContent-Type: text/plain; charset="{label}"\n\n'
    mail = parse_mail(head.encode() + data)
    assert mail.text == mail.subject == text


def test_character_split_between_encoded_words_is_whole():
    assert parse_mail(b"Subject: A =?utf-8?q?caf=C3?=\n =?UTF-8?q?=A9?= bill\n\n").subject == "A café bill"


@pytest.mark.parametrize(
    "header",
    [
        "Content-Disposition: attachment; filename*=iso-8859-1''M%E4rz%201.pdf",
        "Content-Disposition: attachment;\n filename*1*=%A4rz;\n filename*0*=utf-8'de'M%C3; filename*2=\" 1.pdf\"",
        'Content-Disposition: attachment; filename="=?utf-8?q?M=C3=A4rz?=\n =?utf-8?q?_1.pdf?="',
        "Content-Disposition: attachment; filename=März 1.pdf; size=3",
        'Content-Type: application/pdf; x="; name=no"; NAME = "März 1.pdf"',
    ],
)
def test_encoded_and_split_file_names_are_readable(header):
    assert [part.name for part in parse_mail(f"{header}\n\nabc".encode()).parts] == ["März 1.pdf"]


@pytest.mark.parametrize("body", [b"VG90YWw", b"VG9*0\nYWw=", b"VG8=\ndGFs", b"VG90YWw=\n-- \nThe list's footer"])
def test_damaged_base64_gives_what_it_holds(body):
    assert multipart(b"mixed", b"Content-Transfer-Encoding: base64\n\n" + body, b"\nRest").text == "Total\n\nRest"


def test_uuencoded_file_is_decoded():
    part = b"Content-Type: image/png\nContent-Transfer-Encoding: x-uuencode\n\nbegin 644 a\n#86)C\n`\nend"
    assert multipart(b"mixed", part).parts[0].data == b"abc"


def test_cut_off_mail_and_mail_whose_boundary_never_comes_keep_their_text():
    assert parse_mail(b"Content-Type: multipart/mixed; boundary=b\n\n--b\n\nOne\n--bb\nTwo").text == "One\n--bb\nTwo"
    assert parse_mail(b"Content-Type: multipart/mixed; boundary=b\n\nOnly this").text == "Only this"


def test_the_alternative_with_the_content_is_used():
    content = "Your order of three reams of paper comes to 12.50 in all."
    stub = "View online: https://shop.example/" + "x" * 300
    assert parse_mail(make_mail(body=stub, html=f"<p>{content}</p>")).text == content
    mail = parse_mail(make_mail(body=content, html="<img src=cid:all><p>Unsubscribe</p>"))
    assert (mail.text, "cid:all" in mail.html) == (content, True)


def test_text_around_a_file_is_body_and_a_named_text_is_a_file():
    named = b'Content-Type: text/plain; name="notes.txt"\n\nNotes'
    mail = multipart(b"mixed", b"\nBefore", named, b"Content-Type: text/html\n\n<p>After")
    assert (mail.text, [(part.name, part.data) for part in mail.parts]) == (
        "Before\n\nAfter",
        [("notes.txt", b"Notes")],
    )


def test_flowed_text_is_unwrapped():
    mail = parse_mail(b"Content-Type: text/plain; format=flowed\n\nTotal \n5.00\n> old \n> words\n-- \nAda")
    assert mail.text == "Total 5.00\n> old words\n-- \nAda"


def test_links_in_plain_text_leave_out_punctuation():
    assert parse_mail(make_mail(body="See (https://a.example/x?y=1).")).links == (Link("", "https://a.example/x?y=1"),)


def test_without_data_parts_keep_their_names_and_types():
    mail = parse_mail(make_mail(files={"a.pdf": b"%PDF-1.4"}), with_data=False)
    assert mail.text == "Nothing much."
    assert [(part.name, part.media_type, part.data) for part in mail.parts] == [("a.pdf", "application/pdf", b"")]


@pytest.mark.parametrize("rest", [b" " * 9 * 2**20, b"<!---->" * 40_000], ids=["bytes", "tags"])
def test_body_past_a_limit_says_that_it_was_cut(rest):
    mail = parse_mail(b"Content-Type: text/html\n\nStart" + rest + b"End")
    assert mail.text == "Start\n\n[The rest is too long to read.]"


def test_pgp_mail_is_marked_encrypted():
    armour = b"-----BEGIN PGP MESSAGE-----\n\nhQEM"
    assert multipart(b"encrypted", b"Content-Type: application/octet-stream\n\n" + armour).encrypted
    assert parse_mail(b"Subject: x\n\n" + armour).encrypted
    assert not parse_mail(make_mail()).encrypted


PIECES = [
    *(b"\n", b"\r\n", b"\n\n", b"\n--b\n", b"\n--b--\n", b"\0", b"\xff", b'"', b"\\", b"<", b"(", b";", b"+2AA-"),
    *(b"\nFrom: ", b"\nTo: ", b"\nDate: ", b"1 Jan 2025 1:00 +9999", b"=?utf-7?q?", b"=?x?b?", b"?=", b"; name*9*="),
    *(b"\nContent-Type: " + kind for kind in (b"multipart/alternative; boundary=b", b"message/rfc822")),
    *(b"\nContent-Type: " + kind for kind in (b"text/html; charset=utf-7", b"application/pkcs7-mime")),
    *(b"\nContent-Transfer-Encoding: " + kind for kind in (b"base64", b"quoted-printable", b"uue\n\nbegin 6 a\nM!")),
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map(b"".join))
def test_any_bytes_give_a_mail_whose_text_can_be_stored(data):
    mail = parse_mail(data)
    stored = "".join([mail.text, mail.subject, str(mail.sender), *(part.name for part in mail.parts)]).encode()
    assert b"\0" not in stored
    assert identify(data).sender == mail.sender.address


@pytest.mark.parametrize("codec", ["utf-8", "cp1252"])
def test_text_with_no_charset_label_keeps_its_currency_signs(codec):
    mail = parse_mail("Subject: Grüße\n\nTotal: £5 or 6 €\n".encode(codec))
    assert (mail.subject, mail.text.strip()) == ("Grüße", "Total: £5 or 6 €")
