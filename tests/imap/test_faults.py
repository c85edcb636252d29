"""Servers that fail, in the ways that real ones do."""

import threading

import pytest

from inboxos.errors import ServiceError
from inboxos.sources.imap import dial, download
from tests.support.fake_imap import USER, HangUp, No, raising
from tests.support.polling import Poller

FAULTS = {
    "error": lambda: raising(No(f"NO Cannot convert the mail of {USER}")),
    "unavailable": lambda: raising(No("NO [UNAVAILABLE] Server error while fetching messages")),
    "bad": lambda: raising(No("BAD Internal error")),
    "bye": lambda: raising(HangUp(b"* BYE Internal error\r\n")),
    "cut off": lambda: raising(HangUp(b"* 4 FETCH (UID 4 BODY[] {100}\r\nSubject: half")),
    "left out": lambda: b"",
    "nil": lambda: b"* 4 FETCH (UID 4 BODY[] NIL)\r\n",
    "empty": lambda: b"* 4 FETCH (UID 4 BODY[] {0}\r\n)\r\n",
    "no body": lambda: b"* 4 FETCH (UID 4 FLAGS ())\r\n",
    "garbled": lambda: b'* 4 FETCH (UID 4 FLAGS ("BODY[]\r\n',
}


@pytest.mark.parametrize("fault", FAULTS)
def test_unfetchable_mail_is_recorded_and_retried_while_the_others_go_on(server, poller, fault):
    server.inbox.fill(7)
    server.on_body = lambda uid: FAULTS[fault]() if uid == 4 else None
    run = poller.poll()
    assert run.uids == [7, 6, 5, 3, 2, 1]
    assert [(each.place, each.failed) for each in run.passed_over] == [("UID 4 in INBOX on 127.0.0.1", True)]
    assert USER not in str(run.passed_over)
    assert sorted(server.bodies_sent) == [1, 2, 3, 5, 6, 7]
    server.on_body = lambda uid: None
    run = poller.poll()
    assert (run.uids, run.passed_over) == ([4], [])
    assert poller.poll().batches == []


def test_mail_that_fails_for_ever_stops_failing_runs_but_is_still_tried(server, poller):
    server.inbox.fill(1)
    server.on_body = lambda uid: b""
    assert [[each.failed for each in poller.poll().passed_over] for _ in range(5)] == [[True]] * 3 + [[False]] * 2
    server.on_body = lambda uid: None
    assert poller.poll().uids == [1]


def test_unfetchable_mail_that_was_expunged_is_dropped(server, poller):
    server.inbox.fill(2)
    server.on_body = lambda uid: b"" if uid == 1 else None
    assert poller.poll().passed_over
    del server.inbox.mails[1]
    assert poller.poll().passed_over == []
    assert poller.poll().batches == []


def test_one_bad_mail_is_found_quickly_when_it_spoils_the_whole_request(server, poller):
    server.inbox.fill(256)

    def all_or_nothing(line):
        if "BODY.PEEK" in line:
            ends = [int(end) for end in line.split()[2].split(":")]
            if ends[0] <= 200 <= ends[-1]:
                raise No("NO Some messages could not be fetched")

    server.on_command = all_or_nothing
    assert len(poller.poll().mails) == 255
    assert len(server.commands) < 30


@pytest.mark.parametrize("fault", ["error", "left out"])
def test_mail_missing_from_the_list_of_sizes_is_still_fetched(server, poller, fault):
    server.inbox.fill(3)
    server.on_command = lambda line: FAULTS[fault]() if "RFC822.SIZE" in line else None
    assert poller.poll().uids == [3, 2, 1]


def test_one_lost_list_of_sizes_does_not_shrink_the_batches(server, poller):
    server.inbox.fill(50)
    drops = [HangUp()]
    server.on_command = lambda line: raising(drops.pop()) if drops and "RFC822.SIZE" in line else None
    assert [len(batch.mails) for batch in poller.poll().batches] == [49, 1]


def test_uids_that_restart_under_the_same_uidvalidity_are_read(server, poller):
    server.inbox.fill(9)
    poller.poll()
    server.inbox.mails, server.inbox.top = {}, 0
    server.inbox.fill(2)
    assert poller.poll().uids == [2, 1]
    assert poller.poll().batches == []


def test_replies_are_matched_by_uid(server, poller):
    server.inbox.fill(3)
    replies = (
        b"* 9 FETCH (UID 90 BODY[] {8}\r\nstranger)\r\n"
        b"* 3 FETCH (BODY[] {5}\r\nthird UID 3)\r\n"
        b"* 3 FETCH (FLAGS (\\Draft))\r\n"
        b"* 2 FETCH (UID 2 FLAGS (\\Seen))\r\n"
        b"* 1 EXPUNGE\r\n"
        b"* 2 FETCH (BODY[] {6}\r\nno uid)\r\n"
        b'* 1 FETCH (uid 2 body[] "second" INTERNALDATE "99-Foo-0000")\r\n'
    )
    server.on_command = lambda line: replies if line.startswith("UID FETCH 1:3") and "BODY" in line else None
    mails = poller.poll().mails
    assert [(mail.data, mail.set_aside) for mail in mails] == [
        (b"third", True),
        (b"second", False),
        (server.inbox.mails[1].data, False),
    ]
    assert mails[1].received is None


def test_server_that_gives_no_mail_at_all_is_left_alone_and_nothing_is_lost(server, poller):
    server.inbox.fill(300)
    server.on_body = lambda uid: raising(No("NO Broken"))
    run = poller.poll()
    assert len(run.passed_over) == download.MOST_FAILURES + 1
    assert "mail after mail" in run.passed_over[-1].reason
    assert len(server.commands) < 100
    server.on_body = lambda uid: None
    assert sorted(poller.poll().uids) == list(range(1, 301))


def test_long_stretch_of_bad_mail_does_not_wall_off_the_rest(server, poller):
    server.inbox.fill(70)
    server.on_body = lambda uid: b"" if uid > 10 else None
    runs = [poller.poll(size=5) for _ in range(12)]
    assert sorted(uid for run in runs for uid in run.uids) == list(range(1, 11))
    assert runs[-1].passed_over
    assert not any(each.failed for each in runs[-1].passed_over)


@pytest.mark.parametrize("command", ["LOGIN", "EXAMINE", "UID SEARCH", "RFC822.SIZE", "BODY.PEEK"])
@pytest.mark.parametrize("count", [1, 3])
def test_lost_connection_is_made_again(server, poller, command, count):
    server.inbox.fill(count)
    drops = [HangUp()]
    server.on_command = lambda line: raising(drops.pop()) if drops and command in line else None
    run = poller.poll()
    assert (len(run.mails), run.passed_over) == (count, [])


def test_outage_in_mid_batch_keeps_what_came_and_blames_no_mail(server, poller):
    server.inbox.fill(5)

    def go_down(uid):
        if uid == 3:
            server.on_command = lambda line: raising(No("NO [UNAVAILABLE] Down"))
            raise HangUp

    server.on_body = go_down
    with pytest.raises(ServiceError, match="is busy"):
        poller.poll()
    assert [(cursor["read"], cursor["unfetched"]) for cursor in poller.cursors.values()] == [([[1, 2]], {})]
    server.on_body = server.on_command = lambda _: None
    assert poller.poll().uids == [5, 4, 3]


def test_silent_server_times_out(server, poller, monkeypatch):
    monkeypatch.setattr(dial, "READ_TIMEOUT", 0.05)
    over = threading.Event()
    server.on_command = lambda line: over.wait(30) and b"" if "EXAMINE" in line else None
    with pytest.raises(ServiceError, match="did not answer in time"):
        poller.poll()
    over.set()


def test_partial_search_result_moves_no_cursor(server, poller):
    server.inbox.fill(3)
    server.on_command = lambda line: raising(No("OK [MESSAGELIMIT 2 2] Partial")) if "SEARCH" in line else None
    assert [each.failed for each in poller.poll().passed_over] == [True]
    server.on_command = lambda line: None
    assert poller.poll().uids == [3, 2, 1]


def test_folder_recreated_in_mid_run_is_not_read_under_the_old_cursor(server):
    server.inbox.fill(4)
    server.folder("Work").fill(1)
    poller = Poller(server.env, IMAP_MAILBOX="*")
    run = poller.poll(size=2, between=lambda: setattr(server.inbox, "uidvalidity", 8))
    assert run.uids == [4, 3, 1]
    assert [each.failed for each in run.passed_over] == [False]
    assert poller.poll().uids == [4, 3, 2, 1]


@pytest.mark.parametrize(("refusal", "failed"), [("NO [SERVERBUG] Oops", True), ("NO [NOPERM] Not yours", False)])
def test_folder_that_will_not_open_blocks_no_other(server, refusal, failed):
    server.folder("Shared/ada@sender.example").fill(1)
    server.folder("Work").fill(2)
    server.on_command = lambda line: raising(No(refusal)) if "Shared" in line else None
    run = Poller(server.env, IMAP_MAILBOX="*").poll()
    assert len(run.mails) == 2
    assert [(each.place, each.failed) for each in run.passed_over] == [("Shared/… on 127.0.0.1", failed)]
