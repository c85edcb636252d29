"""Against real Dovecot."""

import json
from datetime import UTC, datetime, timedelta, timezone

import pytest

from inboxos.errors import ServiceError
from inboxos.sources.base import BATCH_BYTES
from tests.stack.dovecot import dovecot_server
from tests.support.cli import inboxos
from tests.support.fake_imap import serving
from tests.support.fake_tokens import FakeTokens
from tests.support.polling import Poller

pytestmark = pytest.mark.stack


def numbered(first, last):
    return [b"Subject: %d\r\n\r\nHello.\r\n" % number for number in range(first, last + 1)]


@pytest.mark.parametrize("starttls", [False, True])
def test_mail_comes_byte_for_byte_and_the_mailbox_is_unchanged(dovecot, starttls):
    mailbox = dovecot.new_mailbox("pässwörd €合言葉")
    raw = b"Subject: caf\xc3\xa9\r\n\r\n)\r\n* 1 FETCH {5}\r\n\xff\r\n"
    mailbox.add(raw, received=datetime(2020, 5, 1, 12, tzinfo=timezone(timedelta(hours=9))))
    more = {"IMAP_USE_SSL": "false", "IMAP_PORT": str(dovecot.starttls_port)} if starttls else {}
    poller = Poller(mailbox.env, **more)
    assert [(mail.data, mail.received) for mail in poller.poll().mails] == [(raw, datetime(2020, 5, 1, 3, tzinfo=UTC))]
    assert poller.poll().batches == []
    with mailbox.client() as client:
        client.select_folder("INBOX", readonly=True)
        assert client.get_flags([1]) == {1: (b"\\Recent",)}
    with pytest.raises(ServiceError, match="not trusted"):
        Poller(poller.env, IMAP_CA_FILE="").poll()


def test_wrong_password_is_one_clear_error(mailbox):
    with pytest.raises(ServiceError, match=r"was refused.*IMAP_PASSWORD"):
        Poller(mailbox.env, IMAP_PASSWORD="wrong").poll()


def test_recreated_folder_is_rescanned(mailbox):
    mailbox.load(numbered(1, 5), "Work")
    poller = Poller(mailbox.env, IMAP_MAILBOX="Work")
    assert len(poller.poll().mails) == 5
    with mailbox.client() as client:
        client.delete_folder("Work")
    mailbox.load(numbered(5, 7), "Work")
    run = poller.poll()
    assert (run.uids, [mail.data for mail in run.mails]) == ([3, 2, 1], numbered(5, 7)[::-1])
    assert poller.poll().batches == []


def test_recreated_folder_is_archived_without_duplicates(mailbox):
    env = {**mailbox.env, "IMAP_MAILBOX": "Work"}
    for mails in (numbered(1, 5), numbered(5, 7)):
        mailbox.load(mails, "Work")
        assert mailbox.user.split("@")[0] not in inboxos("poll", "--archive-only", env=env).stdout
        with mailbox.client() as client:
            client.delete_folder("Work")
    assert json.loads(inboxos("status", "--json").stdout)["archived"] == 7


def test_unreadable_mail_is_retried_and_the_others_go_on(mailbox):
    files = mailbox.load(numbered(1, 9))
    files[4].chmod(0)
    poller = Poller(mailbox.env)
    run = poller.poll()
    assert run.uids == [9, 8, 7, 6, 4, 3, 2, 1]
    assert [(each.place.split()[1], each.failed) for each in run.passed_over] == [("5", True)]
    files[4].chmod(0o644)
    assert [mail.data for mail in poller.poll().mails] == numbered(5, 5)


def test_mail_expunged_in_mid_run_is_no_failure(mailbox):
    mailbox.load(numbered(1, 8))  # 6 and 5 are on their way when the first batch is handed over.

    def expunge():
        with mailbox.client() as client:
            client.select_folder("INBOX")
            client.delete_messages([2, 3])
            client.expunge()

    run = Poller(mailbox.env).poll(size=2, between=expunge)
    assert (run.uids, run.passed_over) == ([8, 7, 6, 5, 4, 1], [])


def test_special_use_flags_decide_and_names_round_trip(mailbox):
    aside = {
        "Corbeille": True,
        "Corbeille.Été": True,
        "Brouillons": True,
        "迷惑メール": True,
        "領収書": False,
        "R&D[1": False,
    }
    for name in aside:
        mailbox.load(numbered(1, 3), name)
    mailbox.add(numbered(1, 1)[0], flags=["\\Draft"])
    poller = Poller(mailbox.env, IMAP_MAILBOX="*")
    run = poller.poll(size=2)
    wanted = {(name.replace(".", "/"),): value for name, value in aside.items()} | {("INBOX",): True}
    assert {mail.labels: mail.set_aside for mail in run.mails} == wanted
    assert len(run.mails) == 19
    assert poller.poll().batches == []
    mailbox.add(numbered(4, 4)[0], "領収書")
    assert [(mail.labels, mail.place) for mail in poller.poll().mails] == [(("領収書",), "UID 4")]
    assert len(Poller(mailbox.env, IMAP_MAILBOX="領収書, corbeille/été").poll().mails) == 7


def test_backfill_over_sparse_uids_misses_nothing(dovecot, mailbox):
    mailbox.load(numbered(1, 1500))
    dovecot.doveadm("mailbox", "update", "-u", mailbox.user, "--min-next-uid", 2_000_000_000, "INBOX")
    mailbox.load(numbered(1501, 2700))
    poller = Poller(mailbox.env)
    first = poller.poll(stop_after=3)
    mailbox.add(numbered(2701, 2701)[0])
    second = poller.poll()
    assert first.uids[0] > 2_000_000_000
    assert second.mails[0].data == numbered(2701, 2701)[0]
    assert [mail.data for mail in first.mails + second.mails[1:]] == numbered(1, 2700)[::-1]


def test_batch_of_30_mb_mails_is_fetched_one_at_a_time(mailbox):
    mailbox.load([b"Subject: big\r\n\r\n" + (b"x" * 998 + b"\r\n") * 30_000] * 3)
    sizes = [sum(len(mail.data) for mail in batch.mails) for batch in Poller(mailbox.env).poll().batches]
    assert len(sizes) == 3
    assert all(30_000_000 < size < BATCH_BYTES for size in sizes)


def test_run_survives_a_restart_of_the_server(dovecot, mailbox):
    mailbox.load(numbered(1, 6))
    run = Poller(mailbox.env).poll(size=2, between=dovecot.restart)
    assert (run.uids, run.passed_over) == ([6, 5, 4, 3, 2, 1], [])


@pytest.mark.parametrize("provider", ["google", "microsoft"])
def test_xoauth2_with_a_token_that_is_withdrawn_in_mid_run(tokens, provider):
    tokens.rotates = True
    with serving(FakeTokens(access=tokens.access)) as inside, dovecot_server(f"{inside.url}/introspect") as server:
        mailbox = server.new_mailbox()
        mailbox.load(numbered(1, 4))

        def withdraw():
            tokens.access.clear()
            server.restart()

        poller = Poller(mailbox.env, **tokens.env(provider, mailbox.user))
        run = poller.poll(size=2, between=withdraw)
        assert (run.uids, run.passed_over, len(tokens.requests)) == ([4, 3, 2, 1], [], 2)
        assert poller.poll().batches == []
