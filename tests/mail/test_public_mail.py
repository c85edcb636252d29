"""Other people's mail, read in place."""

import email
import gzip
import json
import re

import pytest

from inboxos.mail.html import html_to_text
from inboxos.mail.identity import identify
from inboxos.mail.mime import Splitter
from inboxos.mail.parse import parse_mail

STRUCTURE_DIFFERS = {
    "eml/example13.eml": "we read headers that have a space before the colon",
    "eml/raw_email_incorrect_header.eml": "we read the headers after a badly folded line",
    "rfc/008.eml": "we decode an attached mail that is in base64",
    "content-length.mbox/11": "we read an attached mail that starts with a quoted mbox separator",
    "content-length.mbox/12": "we read an attached mail that starts with a quoted mbox separator",
    "thirdparty/003.eml": "we decode a transfer encoding that has white space after it",
    "thirdparty/012.eml": "we unfold a boundary that is folded in the header",
}
TEXT_DIFFERS = {
    "rfc/000.eml": "we read inline text/enriched as body text",
    "rfc/003.eml": "we take the fuller text/enriched alternative",
    "thirdparty/000.eml": "we take one alternative, and the answers join them",
    "thirdparty/001.eml": "we take one alternative, and the answers join them",
    "thirdparty/002.eml": "a part is base64 garbage",
    "thirdparty/005.eml": "the closing boundary is in the middle of a line",
}


@pytest.fixture(scope="module")
def mails(shared):
    return {f"{path.parent.name}/{path.name}": path.read_bytes() for path in (shared / "mail").rglob("*.eml")}


@pytest.fixture(scope="module")
def mbox_mails(shared):
    found = {}
    for path in (shared / "mail/mbox").glob("*.mbox*"):
        data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        found |= {f"{path.name}/{n}": mail for n, mail in enumerate(re.split(rb"(?m)^From .*\d:\d\d.*\n", data)[1:])}
    return found


def our_leaves(entity):
    if entity.media_type == "message/rfc822":
        return our_leaves(Splitter().mail(entity.decoded()))
    if entity.children:
        return [leaf for child in entity.children for leaf in our_leaves(child)]
    return [comparable(entity.media_type, entity.decoded())]


def compat32_leaves(message):
    media_type = message.get_content_type()
    if message.is_multipart() and (media_type == "message/rfc822" or media_type.startswith("multipart/")):
        return [leaf for child in message.get_payload() for leaf in compat32_leaves(child)]
    return [comparable(media_type, message.get_payload(decode=True) or b"")]


def comparable(media_type, data):
    if media_type.startswith("message/"):  # compat32 takes reports and fragments apart.
        return media_type, b""
    return "text/plain" if media_type.startswith("multipart/") else media_type, data.strip()


def test_structure_agrees_with_compat32(mails, mbox_mails):
    different = {
        name
        for name, data in (mails | mbox_mails).items()
        if our_leaves(Splitter().mail(data)) != compat32_leaves(email.message_from_bytes(data))
    }
    assert len(mbox_mails) > 2734
    assert different == set(STRUCTURE_DIFFERS)


def test_every_ham_mail_has_its_own_key(mbox_mails):
    assert len({identify(data).key for name, data in mbox_mails.items() if name.startswith("ham")}) == 2734


def test_every_file_keeps_its_key_and_text_with_other_line_ends(mails):
    for name, data in mails.items():
        unix = data.replace(b"\r\n", b"\n")
        windows = unix.replace(b"\n", b"\r\n") + b"\r\n"
        assert identify(unix).key == identify(windows).key == identify(data).key, name
        if b"charset=utf-16" not in data:  # Changing its bytes as if they were lines damages raw UTF-16.
            assert parse_mail(unix).text == parse_mail(windows).text, name


def test_text_and_subject_agree_with_the_answers(shared, mails):
    different = set()
    for path in (shared / "mail/mime-with-answers").rglob("*.json"):
        name, answers = f"{path.parent.name}/{path.stem}.eml", json.loads(path.read_bytes())
        mail = parse_mail(mails[name])
        text = "".join(mail.text.split())
        if not any(agrees(text, answered_text(answers, side)) for side in ("text_body", "html_body")):
            different.add(name)
        for header in answers["parts"][0]["headers"]:
            if header["name"] == "subject" and "Text" in header["value"]:
                assert agrees(" ".join(mail.subject.split()), " ".join(header["value"]["Text"].split())), name
    assert different == set(TEXT_DIFFERS)


def agrees(text, answer):
    """Where the answer has given up on an unlabelled byte, any one character may stand."""
    return len(text) == len(answer) and all(
        theirs in (ours, "\ufffd") for ours, theirs in zip(text, answer, strict=True)
    )


def answered_text(answers, side):
    bodies = (answers["parts"][number]["body"] for number in answers[side])
    texts = (body.get("Text", "") + html_to_text(body.get("Html", ""))[0] for body in bodies if isinstance(body, dict))
    return "".join("".join(texts).split())
