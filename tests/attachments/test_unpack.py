import base64
import gzip
import struct
import zipfile
from email.message import EmailMessage
from io import BytesIO

import pytest
from asn1crypto import cms
from PIL import Image

from inboxos.attachments import unpack as limits
from inboxos.attachments.kinds import media_type_of
from inboxos.attachments.text import read_text
from inboxos.attachments.unpack import unpack
from inboxos.mail.parse import parse_mail
from tests.attachments.files import files_in, make_photo, make_tar, make_winmail, make_zip, saved
from tests.support.documents import make_pdf, make_scan
from tests.support.mails import make_mail

PDF = make_pdf(["Total\t12.50"])


def names(files):
    return [file.name for file in files]


def sent_as(headers, data):
    return parse_mail(b"Subject: x\n%b\nContent-Transfer-Encoding: base64\n\n%b" % (headers, base64.encodebytes(data)))


def signed(content):
    inner = {"content_type": "data", "content": content}
    data = {"version": "v1", "digest_algorithms": [], "encap_content_info": inner, "signer_infos": []}
    return cms.ContentInfo({"content_type": "signed_data", "content": data}).dump()


@pytest.mark.parametrize(
    "headers",
    [
        b"Content-Type: application/pdf\nContent-Disposition: inline\nContent-ID: <a>",
        b"Content-Type: application/pdf",
        b"Content-Type: application/octet-stream",
        b"Content-Type: image/png; name=logo.png",
        b"Content-Type: text/plain; name=invoice",
    ],
)
def test_pdf_is_judged_by_content(headers):
    [file] = unpack(sent_as(headers, PDF))
    assert (file.media_type, file.data, bool(file.name)) == ("application/pdf", PDF, True)


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("a.pdf", make_zip({"a.pdf": PDF}, zipfile.ZIP_STORED), "application/zip"),
        ("a", b"HTTP/1.1 200 OK\r\n\r\n" + PDF, "application/pdf"),
        ("a.xls", b"\xef\xbb\xbf <html><table>", "text/html"),
        ("a", '<?xml version="1.0"?><a/>'.encode("utf-16"), "application/xml"),
        ("A.CSV", b"a;b", "text/csv"),
        ("a", make_mail(), "message/rfc822"),
        ("a", b"From: here on\nall is text", "text/plain"),
        ("a.txt", b"\x00\x01\x02", "application/octet-stream"),
    ],
    ids=range(8),
)
def test_content_outranks_the_name(name, data, expected):
    assert media_type_of(name, data) == expected


def test_logos_pixels_and_signatures_are_not_files_but_pasted_documents_are():
    receipt = [f"Item {number} of your order, as described\t{number}.50" for number in range(12)]
    small_receipt = Image.open(BytesIO(make_scan(receipt))).resize((600, 850))
    pictures = {
        "mark.png": saved(Image.new("RGB", (180, 60), "green")),
        "banner.jpg": make_photo(1200, 400),
        "pixel.gif": saved(Image.new("P", (1, 1)), "GIF"),
        "photo.jpg": make_photo(),
        "image001.png": saved(small_receipt),
    }
    mail = EmailMessage()
    mail.set_content("".join(f'<img src="cid:{name}">' for name in pictures), subtype="html")
    for name, data in pictures.items():
        mail.add_related(data, "image", "png", cid=f"<{name}>", filename=name)
    mail.add_attachment(pictures["mark.png"], "image", "png", cid="<unused>", filename="new-mark.png")
    mail.add_attachment(b"0\x00", "application", "pkcs7-signature", filename="smime.p7s")
    mail.add_attachment(signed(None), "application", "octet-stream", filename="smime.p7s")
    assert names(unpack(parse_mail(mail.as_bytes()))) == ["photo.jpg", "image001.png", "new-mark.png"]


def test_containers_open_recursively_and_children_name_their_parent():
    forwarded = make_mail("Invoice", "See attached.", files={"a.zip": make_zip({"2025/invoice.pdf": PDF})})
    files = files_in({"all.tgz": make_tar({"old.eml": forwarded}, "gz"), "last.txt": b"Last"})
    assert [(file.name, file.relation, file.container, file.parent) for file in files] == [
        ("all.tgz", "attachment of", True, None),
        ("old.eml", "extracted from", True, files[0].sha256),
        ("a.zip", "attachment of", True, files[1].sha256),
        ("invoice.pdf", "extracted from", False, files[2].sha256),
        ("last.txt", "attachment of", False, None),
    ]
    assert read_text(files[1], None).text == (
        "From: Ada Reyes <ada@sender.example>\nDate: Tue, 04 Mar 2025 09:30:00 +0000\nSubject: Invoice\n\nSee attached."
    )


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.pdf.gz", gzip.compress(PDF)),
        ("a.pdf.p7m", signed(PDF)),
        ("a.tar", make_tar({"a.pdf": PDF})),
        ("a.tar.bz2", make_tar({"a.pdf": PDF}, "bz2")),
        ("a.tar.xz", make_tar({"a.pdf": PDF}, "xz")),
        ("a.zip", make_zip({"../../a.pdf": PDF, "__MACOSX/._a.pdf": b"x", "b/": b"", ".DS_Store": b"x"})),
        ("b.zip", make_zip({"C:\\Users\\a.pdf": PDF})),
        ("winmail.dat", make_winmail((0x9002, b""), (0x8010, b"a.pdf\0"), (0x800F, PDF))),
        ("forwarded.eml", make_mail(files={"a.pdf": PDF})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_wrapper_gives_the_same_file(name, data):
    wrapper, file = files_in({name: data})
    assert (wrapper.container, wrapper.note, file.name, file.data) == (True, "", "a.pdf", PDF)


def test_opaque_signed_mail_gives_its_text_and_files():
    content = signed(make_mail(body="Signed words.", files={"a.pdf": PDF}))
    mail = sent_as(b"Content-Type: application/pkcs7-mime; smime-type=signed-data; name=smime.p7m", content)
    assert (mail.text, names(unpack(mail)), mail.encrypted) == ("Signed words.", ["a.pdf"], False)


def test_encrypted_mail_is_marked_and_has_no_files():
    content = {"content_type": "data", "content_encryption_algorithm": {"algorithm": "aes128_cbc"}}
    data = {"version": "v0", "recipient_infos": [], "encrypted_content_info": content}
    envelope = cms.ContentInfo({"content_type": "enveloped_data", "content": data}).dump()
    mail = sent_as(b"Content-Type: application/x-pkcs7-mime; name=smime.p7m", envelope)
    assert (mail.encrypted, mail.text, unpack(mail)) == (True, "", [])


def test_winmail_gives_its_body_and_keeps_a_files_final_zeros():
    def binary_property(name, value, count=1):
        return struct.pack("<IHHII", count, 0x0102, name, 1, len(value)) + value + b"\0" * (-len(value) % 4)

    archive = make_zip({"a.pdf": PDF})
    body = binary_property(0x1013, b"<p>Gr\xfc\xdfe</p>", count=2**32 - 1)
    winmail = make_winmail((0x9003, body), (0x9002, b""), (0x9005, binary_property(0x3701, archive)))
    mail = sent_as(b"Content-Type: application/ms-tnef", winmail)
    assert mail.text == "Grüße"
    assert [file.data for file in unpack(mail)] == [winmail, archive, PDF]


def locked_zip():
    data = bytearray(make_zip({"a.pdf": PDF}))
    data[data.rindex(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


def understated_zip():
    data = bytearray(make_zip({"zeros": bytes(2**22)}))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, 10)
    return bytes(data)


@pytest.mark.parametrize(
    ("make", "note"),
    [
        (lambda: make_zip({"a.pdf": PDF})[:-30], "damaged"),
        (lambda: gzip.compress(PDF)[:-30], "damaged"),
        (locked_zip, "encrypted"),
        (understated_zip, "damaged"),
        (lambda: make_zip({"a.pdf": PDF}, zipfile.ZIP_BZIP2), "packed by an unsupported method"),
        (lambda: make_zip({"zeros": bytes(2**25)}), "too large when unpacked"),
        (lambda: gzip.compress(bytes(2**22)) * 2500, "too large when unpacked"),
    ],
)
def test_bad_archive_is_noted_and_the_rest_of_the_mail_is_read(make, note, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 30 * 2**20)
    bad, _, good = files_in({"bad": make(), "good.zip": make_zip({"a.pdf": PDF})})
    assert (bad.note, bad.container, good.data) == (note, False, PDF)


def test_layered_bomb_unpacks_to_a_bounded_size_and_starves_no_other_file():
    layer = make_zip({"zeros": bytes(2**22)})
    for _ in range(3):
        layer = make_zip({f"{n}.zip": layer for n in range(10)})
    files = files_in({"bomb.zip": layer, "good.zip": make_zip({"a.pdf": PDF})})
    assert sum(len(file.data) for file in files) < 25 * 2**20
    assert (files[0].note, files[-1].data) == ("too large when unpacked", PDF)


def test_nesting_and_count_are_limited():
    nested = PDF
    for _ in range(30):
        nested = make_zip({"inner.zip": nested})
    assert [file.note for file in files_in({"a.zip": nested})] == [""] * 10 + ["nested more than 10 deep"]
    files = files_in({"a.zip": make_zip({f"{n}.txt": b"x" for n in range(1500)})})
    assert (len(files), files[0].note) == (1001, "the mail holds more than 1000 packed files")


def test_attachments_past_the_limit_are_noted():
    mail = b"Content-Type: multipart/mixed; boundary=b\n\n" + b"--b\nContent-Type: text/csv\n\nx\n" * 1500
    files = unpack(parse_mail(mail))
    assert (len(files), "more than 1000 attachments" in files[-1].note) == (1001, True)


def test_five_thousand_nested_parts_are_noted_and_the_rest_is_read():
    nest = b"".join(b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n" % (n, n) for n in range(5000))
    mail = parse_mail(b"Content-Type: multipart/mixed; boundary=b\n\n--b\n%b\n--b\n\nThe rest\n--b--" % nest)
    [file] = unpack(mail)
    assert (mail.text, "too deeply" in file.note) == ("The rest", True)
