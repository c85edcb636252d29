"""What is read, in which order, and in what portions."""

import threading
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inboxos.sources.base import BATCH_BYTES
from inboxos.sources.imap import listing
from tests.support.fake_imap import GMAIL, FakeImap, No, raising, serving
from tests.support.polling import Poller


def down(high, low):
    return list(range(high, low - 1, -1))


def test_first_poll_gives_the_newest_mail_first(server, poller):
    server.inbox.fill(25)
    run = poller.poll(size=10)
    assert run.uids == down(25, 1)
    assert [(len(batch.mails), batch.done, batch.total) for batch in run.batches] == [
        (10, 10, 25),
        (10, 20, 25),
        (5, 25, 25),
    ]
    assert run.mails[0].received == datetime(2025, 3, 4, 8, 30, tzinfo=UTC)
    assert not any(mail.again or mail.set_aside for mail in run.mails)


def test_new_mail_goes_before_an_unfinished_backfill(server, poller):
    server.inbox.fill(30)
    assert poller.poll(size=10, stop_after=1).uids == down(30, 21)
    server.inbox.fill(15)
    assert poller.poll(size=10, stop_after=1).uids == down(45, 36)
    server.inbox.fill(1)
    assert poller.poll(size=10).uids == [46, *down(35, 31), *down(20, 1)]
    assert [cursor["read"] for cursor in poller.cursors.values()] == [[[1, 46]]]


@pytest.mark.parametrize("limit", [None, 12])
def test_new_mail_in_any_folder_goes_before_old_mail_in_every_folder(server, limit):
    server.inbox.fill(40)
    server.folder("Work").fill(1)
    poller = Poller(server.env, IMAP_MAILBOX="*")
    poller.poll(size=5, stop_after=2)
    server.folder("Work").fill(12)
    labels = [mail.labels[0] for mail in poller.poll(size=5, max_emails=limit).mails]
    assert labels == (["Work"] * 12 + ["INBOX"] * 35)[:limit]


def test_folders_can_also_be_read_one_after_another(server):
    server.inbox.fill(9)
    server.folder("Work").fill(9)
    with Poller(server.env, IMAP_MAILBOX="*").account() as account:
        assert sum(len(batch.mails) for source in account.sources() for batch in source.batches(None, 2)) == 18


def test_max_emails_is_shared_by_the_folders_and_loses_nothing(server):
    server.inbox.fill(7)
    server.folder("Work").fill(7)
    poller = Poller(server.env, IMAP_MAILBOX="INBOX, Work")
    runs = [poller.poll(size=3, max_emails=5) for _ in range(4)]
    assert [len(run.mails) for run in runs] == [5, 5, 4, 0]
    assert len({(mail.labels, mail.place) for run in runs for mail in run.mails}) == 14


def test_since_uid_reads_again_and_skips_nothing_for_later_runs(server, poller):
    server.inbox.fill(10)
    run = poller.poll(since_uid=7)
    assert run.uids == [10, 9, 8]
    assert all(mail.again for mail in run.mails)
    assert poller.poll(since_uid=900).mails == []
    server.inbox.fill(1)
    assert poller.poll().uids == [11, *down(7, 1)]
    assert poller.poll(since_uid=0, max_emails=2).uids == [11, 10]
    assert poller.poll().batches == []


def test_idle_poll_is_a_login_and_one_command_and_writes_nothing(certificates):
    with serving(FakeImap(certificates.server_context())) as server:
        server.capabilities = GMAIL
        server.inbox.fill(3)
        for number in range(20):
            server.folder(f"Folder {number}").fill(number % 2)
        for mailbox, command in (("INBOX", "EXAMINE"), ("*", "LIST")):
            poller = Poller(server.env, IMAP_CA_FILE=str(certificates.ca), IMAP_MAILBOX=mailbox)
            assert poller.poll().mails
            server.commands.clear()
            writes = poller.state.writes
            assert poller.poll().batches == []
            assert [line.split()[0] for line in server.commands] == ["LOGIN", command]
            assert poller.state.writes == writes


def test_quarter_of_a_million_sparse_uids_are_listed_a_window_at_a_time(server, poller):
    for uid in [*range(1, 125_001), *range(200_000, 4_200_000_000, 33_599)]:
        server.inbox.add(b"x", uid)
    newest = sorted(server.inbox.mails, reverse=True)
    assert len(newest) > 249_000
    assert poller.poll(size=2000, stop_after=1).uids + poller.poll(stop_after=1).uids == newest[:1500]
    assert server.most_replies <= listing.WINDOW
    assert len(server.commands) < 25
    assert max(map(len, server.commands)) < 8000


def test_big_mails_are_fetched_within_the_byte_limit(server, poller):
    for size in [30_000_000] * 3 + [BATCH_BYTES * 2] + [10_000_000] * 4:
        server.inbox.add(size=size)
    assert [len(batch.mails) for batch in poller.poll().batches] == [3, 1, 1, 1, 1, 1]


def test_server_without_uidnext_is_asked_for_its_last_uid(server, poller):
    server.tells_uidnext = False
    server.inbox.add(uid=30)
    server.inbox.add(uid=40)
    assert poller.poll().uids == [40, 30]
    del server.inbox.mails[40]
    assert poller.poll().batches == []


STEPS = st.one_of(
    st.tuples(st.just("arrive"), st.integers(1, 12), st.integers(1, 1000)),
    st.tuples(st.just("delete"), st.integers(0, 50), st.none()),
    st.tuples(st.just("poll"), st.integers(1, 3), st.none() | st.integers(0, 2000)),
    st.tuples(st.just("break"), st.integers(0, 50), st.none()),
)


def test_any_history_ends_with_every_mail_read_once(server, monkeypatch):
    monkeypatch.setattr(listing, "WINDOW", 4)

    @settings(max_examples=60)
    @given(st.lists(STEPS, max_size=10))
    def check(steps):
        inbox, poller, broken, seen = server.inbox, Poller(server.env), set(), []
        inbox.mails, inbox.top = {}, 0
        server.on_body = lambda uid: raising(No("NO Broken")) if uid in broken else None
        for step, number, more in steps:
            uids = list(inbox.mails)
            if step == "arrive":
                for _ in range(number):
                    inbox.add(uid=inbox.top + more)
            elif step == "poll":
                run = poller.poll(size=3, stop_after=number, since_uid=more)
                assert more is not None or set(run.uids).isdisjoint(seen)
                seen += [uid for uid in run.uids if uid not in seen]
            elif uids and step == "delete":
                del inbox.mails[uids[number % len(uids)]]
            elif uids and (uid := uids[number % len(uids)]) not in seen:
                broken.add(uid)
        broken.clear()
        seen += poller.poll(size=3).uids
        assert sorted(uid for uid in seen if uid in inbox.mails) == list(inbox.mails)
        assert poller.poll().batches == []
        assert server.most_replies <= 4

    check()


def test_next_batch_is_asked_for_before_this_one_is_handed_over(server, poller):
    server.inbox.fill(4)
    asked = threading.Event()
    server.on_body = lambda uid: asked.set() if uid == 1 else None
    with poller.account() as account:
        assert next(account.sources()[0].batches(None, 2)).mails
        assert asked.wait(30)
        # Starting over must not take the abandoned fetch's replies for its own.
        assert [len(batch.mails) for batch in account.sources()[0].batches(None, 3)] == [3, 1]
