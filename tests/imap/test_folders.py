"""Which folders are read, and the labels that their mail gets."""

import pytest

from inboxos.errors import UsageError
from tests.support.fake_imap import GMAIL
from tests.support.polling import Poller


def labelled(server, mailbox):
    return {mail.labels: mail.set_aside for mail in Poller(server.env, IMAP_MAILBOX=mailbox).poll().mails}


@pytest.mark.parametrize(
    ("mailbox", "names"),
    [
        ("inbox", ["INBOX"]),
        (" Inbox ,work,", ["INBOX", "Work"]),
        ("Work\nINBOX\nWork", ["Work", "INBOX"]),
        ("Bills, paid", ["Bills, paid"]),
        ('"Bills, paid", 2024', ["Bills, paid", "2024"]),
        ("Reçus", ["Reçus"]),
        ("Rec\u0327us", ["Reçus"]),
        ("Re&AOc-us", ["Reçus"]),
        ('R&D,NIL,Say "hi" \\ bye', ["R&D", "NIL", 'Say "hi" \\ bye']),
    ],
)
def test_folders_are_found_as_people_type_them(server, mailbox, names):
    for name in ("INBOX", "Work", "Bills, paid", "2024", "Re&AOc-us", "R&D", "NIL", 'Say "hi" \\ bye'):
        server.folder(name).fill(1)
    assert list(labelled(server, mailbox)) == [(name,) for name in names]


@pytest.mark.parametrize(("mailbox", "words"), [("INBOX,Wrok", 'Did you mean "Work"'), (",", "must be folder names")])
def test_unknown_folder_names_the_setting(server, mailbox, words):
    server.folder("Work")
    with pytest.raises(UsageError, match=f"IMAP_MAILBOX.*{words}"):
        labelled(server, mailbox)


def test_flags_set_mail_aside(server):
    server.folder("Parent", "\\Noselect").fill(1)
    server.folder("Parent/Child").fill(1)
    server.folder("Bin", "\\TRASH").fill(1)
    server.folder("Bin/Old").fill(1)
    server.folder("Binders").fill(1)
    server.folder("Everything", "\\All").fill(1)
    server.inbox.add(flags="\\Seen \\Draft")
    assert labelled(server, "*") == {
        ("INBOX",): True,
        ("Parent/Child",): False,
        ("Bin",): True,
        ("Bin/Old",): True,
        ("Binders",): False,
        ("Everything",): True,
    }
    assert labelled(server, "Everything") == {("Everything",): False}


def test_gmail_gives_each_mail_once_with_its_labels(server):
    server.capabilities = GMAIL
    server.inbox.fill(1)
    server.folder("Re&AOc-us").fill(1)
    server.folder("[Gmail]", "\\Noselect")
    server.folder("[Gmail]/Corbeille", "\\Trash").fill(1)
    server.folder("[Gmail]/Spam", "\\Junk").fill(1)
    everything = server.folder("[Gmail]/Tous les messages", "\\All")
    everything.add(labels='\\Inbox "\\\\Important" Re&AOc-us "Bills (paid)" 2024')
    everything.add(labels='"\\\\Draft"')
    assert labelled(server, "*") == {
        ("INBOX", "Important", "Reçus", "Bills (paid)", "2024"): False,
        ("Draft",): True,
        ("[Gmail]/Corbeille",): True,
        ("[Gmail]/Spam",): True,
    }
    assert len(server.bodies_sent) == 4


def test_gmail_with_all_mail_hidden_is_read_label_by_label(server):
    server.capabilities = GMAIL
    server.folder("Work").fill(1)
    server.folder("[Gmail]/Trash", "\\Trash")
    assert labelled(server, "*") == {("Work",): False}
