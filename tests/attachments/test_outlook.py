import pytest

from inboxos.attachments.outlook import msg_to_eml
from inboxos.attachments.text import read_text
from inboxos.mail.identity import identify
from inboxos.mail.parse import parse_mail
from tests.attachments.files import files_in
from tests.support.mails import make_mail


@pytest.fixture
def outlook(shared):
    return lambda name: (shared / "mail/outlook" / name).read_bytes()


@pytest.mark.parametrize(
    ("name", "unlisted"),
    [("attachments", []), ("one-file", []), ("two-files", []), ("long-filename", ["allproductsmar2000.dat"])],
)
def test_winmail_gives_its_listed_files(outlook, name, unlisted):
    _, *children = files_in({"winmail.dat": outlook(f"{name}.tnef")})
    assert sorted(file.name for file in children) == sorted(outlook(f"{name}.list").decode().split() + unlisted)


def test_rich_text_body_in_winmail_is_the_mails_text(outlook):
    mail = make_mail(body="", files={"winmail.dat": outlook("testWINMAIL.dat")})
    assert parse_mail(mail, with_data=False).text.startswith("These are five files.")


@pytest.mark.parametrize(
    ("name", "words", "children"),
    [
        ("testMSG.msg", "Subject: MIME registry use cases\n\nHi,", []),
        ("testMSG_Contact.msg", "one quick brown fox", []),
        ("testMSG_att_doc.msg", "Subject: test pièce jointe 1\n\ncontenu", ["test-unicode.doc", "pj1.txt"]),
        ("testMSG_att_msg.msg", "1 msg attachment", ["Test Attachment.eml", "smbprn.00009008.KdcPjl.pdf"]),
    ],
)
def test_attached_msg_is_a_mail_with_children(outlook, name, words, children):
    mail, *rest = files_in({"a.msg": outlook(name)})
    assert (mail.name, mail.media_type, mail.container) == ("a.eml", "message/rfc822", True)
    assert words in read_text(mail, None).text
    assert [file.name for file in rest] == children


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("testMSG_att_doc.msg", "11986bf357b8ad4a90e6fc3afff805d5"),
        ("testMSG_att_msg.msg", "edbf26839c74a68ccf98e11495f648d2"),
    ],
)
def test_conversion_is_repeatable_and_its_key_never_changes(outlook, name, key):
    assert msg_to_eml(outlook(name)) == msg_to_eml(outlook(name))
    assert identify(msg_to_eml(outlook(name))).key == key


def test_what_is_no_msg_is_refused(outlook):
    word_document = files_in({"a.msg": outlook("testMSG_att_doc.msg")})[1].data
    for data in (b"", b"a.msg", outlook("testMSG.msg")[:2000], word_document):
        with pytest.raises(ValueError, match="not a readable"):
            msg_to_eml(data)
    assert files_in({"a.msg": outlook("testMSG.msg")[:2000]})[0].note == "damaged"
