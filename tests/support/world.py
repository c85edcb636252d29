"""The real pipelines over services in memory, with a scripted reader, and faults at any call."""

import threading
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

from inboxos.commands import poll as poll_command
from inboxos.commands.import_mail import import_mail
from inboxos.commands.process import process_backlog
from inboxos.commands.replay import replay
from inboxos.commands.status import status
from inboxos.common import Installation
from inboxos.errors import MailError, ServiceError
from inboxos.modules import load_prompts
from inboxos.process import read
from inboxos.rows import Item, Reading
from inboxos.settings import parse_settings
from inboxos.sources.base import Batch, RawMail
from tests.support.mails import make_mail, make_mbox
from tests.support.memory import MemoryDocuments, MemoryStore, MemoryTables

PROMPTS = load_prompts()


class Killed(BaseException):
    """As with kill -9, the run can touch no service afterwards."""


def scripted_mail(name, *references, day=1, files=None):
    """A mail that gives one finance row for each reference. Rows that share a reference are duplicates."""
    return make_mail(name, " ".join(references), files=files, Date=f"{day} Mar 2025 09:30:00 +0000")


class Faults:
    """One run's line to the services. `at` is called before and after each call that no pool makes."""

    def __init__(self, at=None, down=()):
        self.at, self.down, self.dead, self.calls = at, down, False, []
        self._thread = threading.current_thread()

    def guard(self, service, target):
        return _Guarded(self, service, target)

    def step(self, service, call):
        if self.dead:
            raise Killed
        if service in self.down:
            raise ServiceError(f"The {service} is down.")
        thread = threading.current_thread()
        if thread is self._thread or thread.name.startswith("ingest"):
            self.calls.append((service, call))
            if self.at:
                self.at(self, len(self.calls))

    def kill(self):
        self.dead = True
        raise Killed


class _Guarded:
    def __init__(self, faults, service, target):
        self._faults, self._service, self._target = faults, service, target

    def __getattr__(self, name):
        attribute = getattr(self._target, name)
        if not callable(attribute):
            return attribute

        def call(*arguments):
            self._faults.step(self._service, name)
            answer = attribute(*arguments)
            self._faults.step(self._service, f"{name} done")
            if name == "open":
                return {module: self._faults.guard(self._service, table) for module, table in answer.items()}
            return answer

        return call


class _Inline:
    size = 1

    def run(self, function, *arguments, seconds=None):
        return function(*arguments)


class _Mailbox:
    name, live = "mailbox", True

    def __init__(self, mails):
        self._mails = mails

    def sources(self, **_):
        return [self]

    def batches(self, after, size):
        for start in range(after["next"] if after else 0, len(self._mails), size):
            mails = self._mails[start : start + size]
            yield Batch(mails=mails, cursor={"next": start + len(mails)})


class World:
    """`reads` counts the readings of each mail by subject. Each row's Category is `self.category`."""

    def __init__(self, folder, monkeypatch):
        self.folder = Path(folder)
        self.store, self.tables, self.documents = MemoryStore(), MemoryTables(), MemoryDocuments()
        self.mailbox, self.reads = [], Counter()
        self.category, self.poisoned, self.model_down, self.references = "office", set(), False, {}
        monkeypatch.setattr(read, "draft", lambda content, context: content.mail)
        monkeypatch.setattr(read, "complete", self._complete)
        monkeypatch.setattr(read, "stamps", lambda context, model: {"routing": "1", "finance": self.category})
        monkeypatch.setattr(poll_command, "Account", lambda *_: nullcontext(_Mailbox(self.mailbox)))

    def open(self, faults=None, machine="here", **settings):
        values = {"INBOXOS_HOME": str(self.folder / machine), "BATCH_SIZE": "3", "IMAP_HOST": "x", "IMAP_USER": "x"}
        installation = Installation(parse_settings(values | settings))
        faults = faults or Faults()
        installation.store = faults.guard("store", self.store)
        installation.tables = faults.guard("tables", self.tables)
        installation.documents = faults.guard("documents", self.documents)
        installation.sandbox, installation.prompts, installation.ocr = _Inline(), PROMPTS, None
        return installation

    def receive(self, *mails, labels=()):
        self.mailbox += [RawMail(data=mail, place="UID", labels=labels) for mail in mails]

    def export(self, *mails):
        with (self.folder / "export.mbox").open("ab") as mbox:
            mbox.write(make_mbox(mails))

    def run(self, job, *arguments, faults=None, machine="here", settings=None, **options):
        jobs = {"poll": poll_command.poll, "process": process_backlog, "replay": replay, "status": status}
        if job == "import":
            self.export()
            job, arguments = import_mail, ([self.folder / "export.mbox"], *arguments)
        with self.open(faults, machine, **settings or {}) as installation:
            return jobs.get(job, job)(installation, *arguments, **options)

    def expire_leases(self):
        for name in list(self.store.names("leases/")):
            self.store.put(name, b'{"expires": 0}')

    @property
    def rows(self):
        """The finance table's cells by id. Changing them is a person's edit."""
        return self.tables.tables["finance"].records if self.tables.tables else {}

    def row(self, subject):
        (cells,) = (cells for cells in self.rows.values() if cells["Subject"] == subject)
        return cells

    def _complete(self, mail, context, model, *, routed=None, only=None):
        if self.model_down:
            raise ServiceError("The model is down.")
        self.reads[mail.subject] += 1
        if mail.subject in self.poisoned:
            raise MailError("extract", "bad answer", "The model's answer did not fit.")
        cells = {"Amount": "5.00", "Spend": "5.00", "Category": self.category, "Method": "rules"}
        items = [
            Item(
                cells=cells | {"Reference": each, "Needs_Review": "?" in each},
                reference=each,
                marks=(*each.split("+"),),
            )
            for each in self.references.get(mail.subject, mail.text.split())
        ]
        modules = ("finance",) if items else ()
        return Reading(modules=modules, items={name: items for name in modules if not only or name in only})
