"""Nothing is lost or doubled, every mail is accounted for, one bad mail blocks nothing, and people's edits win."""

import tempfile
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from inboxos.commands.verify import verify
from inboxos.errors import ServiceError
from inboxos.mail.identity import identify
from tests.support.world import Faults, Killed, World, scripted_mail

JOBS = st.sampled_from(["poll", "import", "process"])
MACHINES = st.sampled_from(["here", "there"])
CALLS = st.integers(1, 130)


class Promises(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.patch = tempfile.TemporaryDirectory(), pytest.MonkeyPatch()
        self.world = World(self.folder.name, self.patch)
        self.mails = {}  # By subject: the bytes, the day and the references.
        self.edits, self.deleted, self.files, self.finished = {}, set(), set(), Counter()

    @rule(
        references=st.lists(st.sampled_from("ABCDEF"), max_size=2, unique=True),
        day=st.integers(1, 5),
        ways=st.sampled_from([("imap",), ("mbox",), ("imap", "mbox")]),
        file=st.sampled_from([None, b"one", b"two"]),
        poisoned=st.sampled_from([False, False, False, True]),
    )
    def new_mail(self, references, day, ways, file, poisoned):
        subject = f"mail {len(self.mails)}"
        data = scripted_mail(subject, *references, day=day, files=file and {"note.txt": file})
        self.mails[subject] = (data, day, [] if poisoned else references)
        if poisoned:
            self.world.poisoned.add(subject)
        elif file:
            self.files.add(file)
        if "imap" in ways:
            self.world.receive(data.replace(b"\n", b"\r\n"))
        if "mbox" in ways:
            self.world.export(data)

    @rule(job=JOBS, machine=MACHINES)
    def run(self, job, machine):
        self.world.run(job, machine=machine)

    @rule(job=JOBS, machine=MACHINES, call=CALLS)
    def crash(self, job, machine, call):
        with suppress(Killed):
            self.world.run(job, machine=machine, faults=Faults(lambda faults, n: n == call and faults.kill()))

    @rule(job=JOBS, service=st.sampled_from(["store", "tables", "documents", "model"]), call=CALLS)
    def outage(self, job, service, call):
        def fail(faults, n):
            faults.down = [service] if n >= call or service != "store" else []

        self.world.model_down = service == "model"
        with suppress(ServiceError):
            self.world.run(job, faults=Faults(fail))
        self.world.model_down = False

    @rule(job=JOBS, other=JOBS, call=CALLS, stalled=st.booleans())
    def overlap(self, job, other, call, stalled):
        def interrupt(_, n):
            if n == call:
                if stalled:
                    self.world.expire_leases()
                self.world.run(other, machine="there")

        self.world.run(job, faults=Faults(interrupt))

    @precondition(lambda self: self.world.rows)
    @rule(pick=st.integers(0, 99), value=st.sampled_from(["fees", None]))
    def edit_a_cell(self, pick, value):
        cells = list(self.world.rows.values())[pick % len(self.world.rows)]
        cells["Category"] = self.edits[cells["Key"]] = value

    @precondition(lambda self: self.world.rows)
    @rule(pick=st.integers(0, 99))
    def delete_a_row(self, pick):
        self.settle()  # A row counts as deleted by a person once its delivery was recorded.
        self.deleted.add(self.world.rows.pop(list(self.world.rows)[pick % len(self.world.rows)])["Key"])

    @rule(category=st.sampled_from(["office", "travel", "food"]), call=CALLS)
    def change_the_reader_and_replay(self, category, call):
        self.world.category, self.finished = category, Counter()
        with suppress(Killed):
            self.world.run("replay", stale=True, faults=Faults(lambda faults, n: n == call and faults.kill()))

    @invariant()
    def no_row_is_doubled_and_edits_stand(self):
        rows = {cells["Key"]: cells for cells in self.world.rows.values()}
        assert len(rows) == len(self.world.rows)
        assert not self.deleted & rows.keys()
        assert all(rows[key]["Category"] == value for key, value in self.edits.items() if key in rows)

    @invariant()
    def finished_mail_is_not_read_again(self):
        assert all(self.world.reads[subject] == count for subject, count in self.finished.items())

    def settle(self):
        self.world.expire_leases()
        self.world.run("poll")
        self.world.run("import")
        self.world.run("replay", stale=True)
        self.finished = self.world.reads.copy()

    def teardown(self):
        try:
            self.settle()
            self.everything_is_accounted_for()
        finally:
            self.patch.undo()
            self.folder.cleanup()

    def everything_is_accounted_for(self):
        world = self.world
        status = world.run("status", machine="new")
        assert (status["archived"], status["waiting"], status["owed"]) == (len(self.mails), 0, {})
        assert status["failed"] == len(world.poisoned) == len(list(world.store.names("eml/dead-letter/")))
        assert len(list(world.store.names("eml/2025/"))) == len(self.mails)
        assert world.run(verify, machine="new").mismatches == []

        expected, first = {}, {}
        for _, key, references in sorted((day, identify(data).key, each) for data, day, each in self.mails.values()):
            for number, reference in enumerate(references, 1):
                row = f"{key}-{number}"
                original = first.setdefault(reference, row)
                category = self.edits.get(row, world.category)
                expected[row] = (category, None, "5.00") if original == row else (category, original, None)
        found = {row["Key"]: (row["Category"], row["Duplicate_Of"], row["Spend"]) for row in world.rows.values()}
        assert found == {key: cells for key, cells in expected.items() if key not in self.deleted}

        assert {document.data for document in world.documents.documents.values()} == self.files
        assert all(row["Documents"] for row in world.rows.values() if b"note.txt" in self.mails[row["Subject"]][0])

        faults, reads, uploads = Faults(), world.reads.copy(), len(world.documents.uploads)
        world.run("poll", faults=faults)
        world.run("import", faults=faults, restart=True)
        assert (world.reads, len(world.documents.uploads)) == (reads, uploads)
        assert not {call for service, call in faults.calls if service == "tables"} & {"create", "update", "delete"}


def test_the_promises_hold_under_crashes_outages_races_and_edits():
    run_state_machine_as_test(Promises, settings=settings(max_examples=25, stateful_step_count=20))


def test_a_kill_at_any_call_ends_as_a_clean_run_does(tmp_path, monkeypatch):
    def outcome(call):
        world = World(tmp_path / str(call), monkeypatch)
        world.receive(scripted_mail("late", "A", day=2, files={"a.txt": b"a"}), scripted_mail("early", "A", "B"))
        faults = Faults(lambda faults, n: n == call and faults.kill())
        with suppress(Killed):
            world.run("poll", faults=faults)
        world.run("poll")
        state = sorted(world.rows.values(), key=str), sorted(world.store.names("eml/")), [*world.documents.documents]
        return state, len(faults.calls)

    clean, calls = outcome(0)
    assert len(clean[0]) == 3
    # Every second step is the end of a call, which is also the moment before the next.
    assert [call for call in range(2, calls, 2) if outcome(call)[0] != clean] == []
