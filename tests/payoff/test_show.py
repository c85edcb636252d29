import pytest

from inboxos import UsageError, search_mail, show_mail
from tests.support.mails import make_mail


def test_a_mail_is_found_by_key_row_key_or_message_id(installation, add):
    add(make_mail("one", Message_ID="<A-1@sender.example>", files={"plan.txt": b"A plan."}), make_mail("two"))
    key = next(search_mail(installation, "one"))["Key"]
    for name in (key, key[:8].upper(), f"{key}-1", "A-1@sender.example", " <A-1@sender.example>"):
        mail = show_mail(installation, name)
        assert (mail["key"], mail["text"], mail["files"][0]["name"]) == (key, "Nothing much.", "plan.txt")


def test_a_message_id_that_starts_like_another_mails_key_finds_its_own_mail(installation, add):
    add(make_mail("other"))
    message_id = f"{next(search_mail(installation, 'other'))['Key'][:2]}-17@sender.example"
    add(make_mail("wanted", Message_ID=f"<{message_id}>"))
    assert show_mail(installation, message_id)["subject"] == "wanted"


def test_an_unknown_or_shared_name_says_so(installation, add):
    add(*(make_mail(name, Message_ID="<same@sender.example>") for name in "ab"), make_mail("c", Message_ID=None))
    for name, message in {"same@sender.example": "Several", "no@x.example": "No mail", "": "No mail"}.items():
        with pytest.raises(UsageError, match=message):
            show_mail(installation, name)


def test_rows_are_shown_as_the_table_has_them_now(installation, add, rows_from):
    rows_from("body", "other", Evidence="Total 10.50")
    add(make_mail("bill"), process=True)
    table = installation.tables.find(installation.prompts.module("finance"))
    first, second = table.rows()
    table.update({first.id: {"Amount": "11.00"}})
    table.delete([second.id])
    edited, deleted = show_mail(installation, first.cells["Key"])["rows"]
    assert (edited["cells"]["Amount"], edited["cells"]["Evidence"]) == ("11.00", "Total 10.50")
    assert edited["reader"] == "rules" and edited["prompt_version"]
    assert (deleted["key"], deleted["cells"]) == (second.cells["Key"], None)


def test_a_mail_that_cannot_be_read_still_shows_where_it_came_from(installation, add, home):
    add(make_mail("lost"))
    (eml,) = home.glob("store/eml/**/*.eml")
    eml.unlink()
    mail = show_mail(installation, eml.stem)
    assert "missing" in mail["unreadable"] and "inbox.mbox" in str(mail["seen"])
