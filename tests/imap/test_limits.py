"""Daily budgets, and pauses that a provider asks for."""

import pytest

from inboxos import retrying
from tests.support.fake_imap import GMAIL, HangUp, No, raising
from tests.support.polling import Poller

HOUR = 3600


def backoff(seconds):
    return No(f"BAD Request is throttled. Suggested Backoff Time: {seconds * 1000} milliseconds")


def stopped_cleanly(run, words):
    return [(words in each.reason, each.failed) for each in run.passed_over] == [(True, False)]


def test_daily_budget_holds_across_runs_and_keeps_room_for_new_mail(server, clock):
    server.inbox.fill(15, data=b"x" * 100_000)
    poller = Poller(server.env, IMAP_DAILY_MEGABYTES="1")
    run = poller.poll(size=4)
    assert len(run.mails) == 9
    assert stopped_cleanly(run, "IMAP_DAILY_MEGABYTES")
    clock.ahead = 23 * HOUR
    server.inbox.add()
    assert poller.poll().uids == [16]
    clock.ahead = 25 * HOUR
    run = poller.poll()
    assert (run.uids, run.passed_over) == ([6, 5, 4, 3, 2, 1], [])


def test_mail_bigger_than_the_budget_still_comes(server):
    server.inbox.fill(2, data=b"x" * 1_500_000)
    assert Poller(server.env, IMAP_DAILY_MEGABYTES="1").poll().uids == [2]


@pytest.mark.parametrize(("capabilities", "count"), [(GMAIL, 9), ("AUTH=PLAIN", 15)])
def test_gmail_has_a_budget_with_no_setting(server, poller, monkeypatch, capabilities, count):
    monkeypatch.setattr("inboxos.sources.imap.allowance.GMAIL_MEGABYTES", 1)
    server.capabilities = capabilities
    server.inbox.fill(15, data=b"x" * 100_000)
    assert len(poller.poll(size=4).mails) == count


@pytest.mark.parametrize("at", [1, 3])
def test_short_pause_is_waited_out(server, poller, monkeypatch, at):
    waits, refusals = [], [backoff(42)]
    monkeypatch.setattr(retrying, "sleep", waits.append)
    server.inbox.fill(4)
    server.on_body = lambda uid: raising(refusals.pop()) if refusals and uid == at else None
    run = poller.poll()
    assert (len(run.mails), run.passed_over, waits) == (4, [], [42])


@pytest.mark.parametrize(
    ("refusal", "seconds"),
    [
        (backoff(300), 300),
        (HangUp(b"* BYE [OVERQUOTA] Account exceeded command or bandwidth limits.\r\n"), HOUR),
        (No("NO Some messages could not be FETCHed (Failure) [THROTTLED]"), HOUR),
    ],
)
def test_long_pause_ends_the_run_cleanly_and_is_kept_by_later_runs(server, poller, clock, refusal, seconds):
    server.inbox.fill(6)
    server.on_body = lambda uid: raising(refusal) if uid == 3 else None
    run = poller.poll()
    assert run.uids == [2, 1]
    assert stopped_cleanly(run, "asked for a pause")
    server.on_body = lambda uid: None
    clock.ahead = seconds - 30
    assert stopped_cleanly(poller.poll(), "asked for a pause")
    assert all(finding.ok and "pause" in finding.detail for finding in poller.account().check())
    assert server.connections == 1
    clock.ahead = seconds + 1
    assert poller.poll().uids == [6, 5, 4, 3]


@pytest.mark.parametrize("command", ["LOGIN", "LIST", "EXAMINE", "SEARCH", "BODY"])
def test_after_a_pause_is_asked_for_no_folder_asks_again(server, command):
    server.inbox.fill(2)
    server.folder("Work").fill(2)
    server.on_command = lambda line: raising(backoff(300)) if command in line else None
    run = Poller(server.env, IMAP_MAILBOX="*").poll()
    assert run.passed_over
    assert not any(each.failed for each in run.passed_over)
    assert [line for line in server.commands if command in line] == server.commands[-1:]


@pytest.mark.parametrize(
    ("offered", "count", "warned"), [("UIDONLY", 10_000, True), ("UIDONLY", 10_001, False), ("IDLE", 10_000, False)]
)
def test_folder_that_yahoo_shows_in_part_is_read_and_reported(server, poller, offered, count, warned):
    server.capabilities = offered
    server.inbox.fill(count)
    run = poller.poll(max_emails=1)
    assert run.uids == [count]
    assert [("only the newest 10,000" in each.reason, each.failed) for each in run.passed_over] == [
        (True, False)
    ] * warned
    assert [finding.ok for finding in poller.account().check()] == [True, not warned]
