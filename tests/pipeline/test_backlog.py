from dataclasses import replace
from datetime import date

import pytest

from inboxos.commands.failures import failures, retry
from inboxos.commands.import_mail import import_mail
from inboxos.errors import ServiceError
from inboxos.store import journal
from inboxos.store.record import Selection
from tests.support.world import PROMPTS, Faults, Killed, scripted_mail

ONE_AT_A_TIME = {"BATCH_SIZE": "1", "LLM_CONCURRENCY": "1"}


def counts(world):
    status = world.run("status")
    return status["waiting"], status["done"], status["failed"]


def test_a_bad_mail_is_dead_lettered_after_three_tries_and_can_be_retried(world):
    world.receive(scripted_mail("bad", "A"), scripted_mail("good", "B"))
    world.poisoned.add("bad")
    assert world.run("poll")["dead_lettered"] == 1
    assert (world.reads, counts(world)) == ({"bad": 3, "good": 1}, (0, 1, 1))
    (failure,) = world.run(failures)
    assert (failure.step, failure.kind, failure.tries) == ("extract", "bad answer", 3)

    world.poisoned.clear()
    assert world.run(retry, kind="timeout") == 0
    assert world.run(retry, [failure.key[:8]]) == 1
    world.run("process")
    assert (counts(world), len(world.rows), list(world.store.names("eml/dead-letter/"))) == ((0, 2, 0), 2, [])


def test_outages_use_up_no_tries(world):
    world.receive(scripted_mail("one", "A"))
    world.model_down = True
    for _ in range(4):
        with pytest.raises(ServiceError, match="model is down"):
            world.run("poll")
    assert counts(world) == (1, 0, 0)


def test_stop_on_error_leaves_the_rest_waiting(world):
    world.export(*(scripted_mail(f"mail {day}", "A", day=day) for day in (1, 2, 3)))
    world.poisoned.add("mail 1")
    with pytest.raises(ServiceError, match="Stopped at mail"):
        world.run("import", stop_on_error=True, settings=ONE_AT_A_TIME)
    assert counts(world) == (3, 0, 0)


@pytest.mark.parametrize(("newest_first", "imported"), [(False, ["old", "newer"]), (True, ["newer", "old"])])
def test_newly_arrived_mail_goes_first(world, newest_first, imported):
    world.export(scripted_mail("newer", day=4), scripted_mail("old", day=3))
    world.receive(scripted_mail("yesterday", day=1), scripted_mail("today", day=2))
    world.run("import", archive_only=True)
    world.run("poll", Selection(newest_first=newest_first), settings=ONE_AT_A_TIME)
    assert list(world.reads) == ["today", "yesterday", *imported]


def test_mail_outside_the_chosen_days_waits(world):
    world.export(*(scripted_mail(f"mail {day}", day=day) for day in (1, 2, 3)))
    world.run("import", Selection(after=date(2025, 3, 2), before=date(2025, 3, 3)))
    assert (list(world.reads), counts(world)) == (["mail 2"], (2, 1, 0))


def test_mail_of_another_module_waits_and_is_not_routed_over_and_over(world):
    world.export(scripted_mail("receipt", "A"))
    for _ in range(2):
        world.run("import", Selection(modules=("crm",)))
    assert (world.reads["receipt"], counts(world), world.rows) == (1, (1, 0, 0), {})
    world.run("process")
    assert (counts(world), len(world.rows)) == ((0, 1, 0), 1)


def test_a_spent_time_budget_is_no_error(world):
    world.export(scripted_mail("one"))
    world.run("import", archive_only=True)
    summary = world.run("process", settings={"TIME_BUDGET": "0"})
    assert (summary["ending"], summary["waiting"]) == ("out of time", 1)


@pytest.mark.parametrize("label", ["Trash", "[Gmail]/Spam", "INBOX.Drafts", "Konto/Gelöschte Elemente"])
def test_set_aside_mail_is_skipped_until_it_is_seen_in_an_ordinary_folder(world, label):
    mail = scripted_mail("binned", "A")
    world.receive(mail, labels=(label,))
    world.run("poll")
    assert (world.reads, counts(world), world.run("status")["skipped"]) == ({}, (0, 1, 0), 1)
    world.receive(mail, labels=("Trash talk",))
    world.run("poll")
    assert (len(world.rows), world.run("status")["skipped"]) == (1, 0)


def test_all_folders_queues_mail_that_the_cursor_has_passed(world):
    world.receive(scripted_mail("binned", "A"), labels=("Trash",))
    world.run("poll")
    world.run("poll", all_folders=True)
    assert len(world.rows) == 1


def test_start_offset_reads_finished_mail_again_and_restart_does_not(world):
    world.export(scripted_mail("one", "A"))
    world.run("import")
    world.run("import", restart=True)
    assert world.reads["one"] == 1
    world.run("import", settings={"START_OFFSET_OVERRIDE": "0"})
    assert (world.reads["one"], len(world.rows)) == (2, 1)


def test_a_killed_runs_mail_is_free_at_once_on_its_machine_and_elsewhere_on_expiry(world):
    def kill_after_the_claim(faults, _):
        if faults.calls[-1] == ("store", "create done"):
            faults.kill()

    for machine in ("here", "there"):
        world.export(scripted_mail(machine))
        world.run("import", archive_only=True)
        with pytest.raises(Killed):
            world.run("process", faults=Faults(kill_after_the_claim))
        assert world.run("process", machine=machine)["processed"] == (machine == "here")
    world.expire_leases()
    assert world.run("process", machine="there")["processed"] == 1


def test_a_poll_archives_but_leaves_processing_to_a_poll_that_is_still_going(world):
    world.receive(scripted_mail("new"))
    with world.open() as installation, installation.leases.hold("20250101T000000-poll-0"):
        summary = world.run("poll", machine="there")
    assert (summary["archived"], summary["processed"]) == (1, 0)


def test_a_dry_run_writes_nothing(world):
    world.export(scripted_mail("one", "A"))
    assert world.run("import", settings={"DRY_RUN": "true"})["archived"] == 1
    assert (world.store.objects, (world.folder / "here").exists()) == ({}, False)
    world.run("import", archive_only=True)
    before = dict(world.store.objects)
    assert world.run("process", settings={"DRY_RUN": "true"})["rows_created"] == 1
    assert (world.store.objects, world.tables.tables) == (before, {})


@pytest.mark.parametrize("job", ["poll", "status"])
def test_an_idle_run_with_no_cache_makes_the_same_requests_however_large_the_archive(world, job):
    def requests(mails):
        world.receive(*(scripted_mail(f"mail {mails} {n}", f"R{n}") for n in range(mails)))
        world.run("poll")
        faults = Faults()
        world.run(job, faults=faults, machine=f"new {mails}")
        return faults.calls

    assert requests(1) == requests(40)


def test_a_new_machine_starts_from_a_snapshot(world, monkeypatch):
    monkeypatch.setattr(journal, "SNAPSHOT_EVERY", 5)
    world.receive(*(scripted_mail(f"mail {n}") for n in range(30)))
    world.run("poll")
    world.store.delete("ledger/entries/000000/000000001.json.gz")  # Proof that it is not read.
    world.receive(scripted_mail("mail 0"), scripted_mail("new"))
    assert world.run("poll", machine="new")["archived"] == 1
    assert counts(world) == (0, 31, 0)


def test_in_a_mailbox_the_folder_decides_and_not_a_labels_header(world):
    world.receive(b"X-Gmail-Labels: Trash,Sent\n" + scripted_mail("restored", "A"))
    world.run("poll")
    with world.open() as installation:
        assert (len(world.rows), installation.ledger.view().owners()) == (1, frozenset())


def test_a_replay_of_stale_mail_takes_what_failed_on_a_prompt(world):
    world.receive(scripted_mail("victim", "A"))
    world.poisoned.add("victim")
    world.run("poll")
    world.poisoned.clear()
    world.run("replay", stale=True)
    assert counts(world) == (0, 1, 0)


def test_a_replay_by_module_takes_its_mail_and_all_that_was_routed_before_it_existed(world):
    world.export(scripted_mail("before"))
    with world.open() as installation:
        installation.prompts = replace(PROMPTS, modules={"crm": PROMPTS.modules["crm"]})
        import_mail(installation, [world.folder / "export.mbox"])
    world.receive(scripted_mail("receipt", "A"), scripted_mail("other"))
    world.run("poll")
    world.run("replay", modules=["finance"])
    assert world.reads == {"before": 2, "receipt": 2, "other": 1}


def test_a_fault_of_the_machine_is_no_fault_of_the_mail(world, monkeypatch):
    def complete(*_, **__):
        raise OSError("Too many open files")

    monkeypatch.setattr("inboxos.process.read.complete", complete)
    world.receive(scripted_mail("one"))
    with pytest.raises(ServiceError, match="open files"):
        world.run("poll")
    assert counts(world) == (1, 0, 0)
