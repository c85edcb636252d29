"""From an archived mail to its result."""

import hashlib
import threading
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime

from inboxos.common import Installation
from inboxos.errors import InboxError, MailError, ServiceError
from inboxos.extract.context import Content
from inboxos.extract.reader import complete, draft, stamps
from inboxos.process.numbering import number_items
from inboxos.process.opening import Opener
from inboxos.process.turns import Turns
from inboxos.rows import LONGEST_LINE, Cells, Item, Reading, canonical, row_key, storable
from inboxos.run import Run
from inboxos.sandbox import blame_mail
from inboxos.store.ledger import Finished
from inboxos.store.record import DOCUMENTS, FAILED, NO_MODULE, OTHER_FILES, ROWS, Record
from inboxos.store.results import FileEntry, Result

OCR = "ocr"  # The stamp of a mail that holds a scan.
OFFERED = "among modules"  # The stamp that lists the modules which a mail could have been routed to.


@dataclass(frozen=True)
class Outcome:
    result: Result
    todo: list[str]
    stamps: dict[str, str]
    again: str = ""
    extracted: tuple[str, ...] = ()  # The modules that were read just now.

    def methods(self) -> list[str]:
        """The reader that gave each new row."""
        return [str(item.cells.get("Method")) for name in self.extracted for item in self.result.items[name].values()]

    def finished(self, pack: str) -> Finished:
        result = self.result
        has_rows = any(result.items.values())
        marks = {
            f"{module}/{key}": [hashlib.sha256(f"{module}/{mark}".encode()).hexdigest()[:20] for mark in item.marks]
            for module, items in result.items.items()
            for key, item in items.items()
            if item.marks
        }
        # A module that no longer has rows stays a target, since its old rows must go.
        targets = [module for module, origins in result.origins.items() if origins]
        if result.files:
            targets.append(DOCUMENTS if has_rows else OTHER_FILES)
        outcome = ROWS if has_rows else "" if self.todo else NO_MODULE
        return Finished(
            again=self.again,
            result=pack,
            outcome=outcome,
            todo=self.todo,
            stamps=self.stamps,
            marks=marks,
            targets=targets,
        )


class Reader:
    """Reads mails with one run's prompts and model. Safe to use from several threads."""

    def __init__(self, run: Run, owner_addresses: frozenset[str], only: Collection[str] = ()) -> None:
        self._run, self._only = run, only
        installation = self._installation = run.installation
        self._context = installation.reading_context(owner_addresses)
        self._model = installation.model
        self._stamps = stamps(self._context, self._model.name if self._model else None)
        self._turns = Turns(installation.settings.llm_concurrency)
        self._sandbox = installation.sandbox
        self._opener = opener_of(installation)
        self.threads = self._sandbox.size + max(installation.settings.llm_concurrency, 8 if installation.bucket else 1)
        self._stopped = threading.Event()

    def stop(self) -> None:
        """Begin no further mail."""
        self._stopped.set()

    def must_stop(self) -> bool:
        return self._stopped.is_set() or self._run.budget.spent

    def is_stale(self, record: Record) -> bool:
        """Whether a prompt, the model or a reader has changed since the mail was read."""
        if record.state == FAILED and record.failure["step"] in ("route", "extract"):
            return True  # It has no stamp of the prompt that it failed on.
        return any(self._stamp(name) != stamp for name, stamp in record.stamps.items())

    def read(self, record: Record, old: Result | None) -> Outcome | None:
        """None if the run stopped first. Raises MailError, or ServiceError for an outage."""
        resumed = old if old and not record.again else None
        if resumed and not record.todo:
            return Outcome(resumed, [], record.stamps)
        try:
            return self._read(record, old, resumed)
        except OSError as error:
            failure: InboxError = ServiceError(f"This machine could not go on reading mail: {error}")
        except Exception as error:
            failure = blame_mail("extract", error)
        if not isinstance(failure, MailError):
            self.stop()
        raise failure

    def _read(self, record: Record, old: Result | None, resumed: Result | None) -> Outcome | None:
        if self.must_stop():
            return None
        with self._run.timed("read"):
            received = datetime.fromisoformat(record.received) if record.received else None
            data = self._installation.archive.get(record)
            content = self._opener.open(data, labels=tuple(record.labels), received=received)
        with self._run.timed("rules"):
            drafted = self._sandbox.run(draft, content, self._context)
        only = [name for name in record.todo if name in (self._only or record.todo)] if resumed else self._only or None
        routed = tuple(name for name in resumed.modules if name in self._context.prompts.modules) if resumed else None
        # A mail that crashes the model's server fails all that is in flight with it. So a second try goes alone.
        with self._turns.take(alone=record.tries > 0), self._run.timed("extract"):
            if self.must_stop():
                return None
            reading = complete(drafted, self._context, self._model, routed=routed, only=only)
        todo = [name for name in reading.modules if name not in reading.items and (not resumed or name in record.todo)]
        scanned = any(each.content.ocr or each.content.needs_ocr for each in content.attachments)
        used = [*reading.items, *([] if resumed else ["routing", OFFERED]), *([OCR] if scanned else [])]
        stamped = (record.stamps if resumed else {}) | {name: self._stamp(name) for name in used}
        return Outcome(self._result(record, content, reading, old), todo, stamped, record.again, tuple(reading.items))

    def _result(self, record: Record, content: Content, reading: Reading, old: Result | None) -> Result:
        result = replace(old) if old else Result(envelope={}, modules=[])
        result.envelope = envelope_of(content) | {"Received": record.received, "Eml": record.eml}
        result.modules = list(reading.modules)
        result.files = _files(content)
        result.model = self._model.name if self._model else None
        result.forced = sorted({*result.forced, *record.forced()})
        before, result.origins = result.items, dict(result.origins)
        # A module that is switched off has not withdrawn its rows.
        known = self._context.prompts.modules
        result.items = {name: items for name, items in before.items() if name in reading.modules or name not in known}
        for name, items in reading.items.items():
            in_use = [int(key.rpartition("-")[2]) for key in before.get(name, {})]
            items = [self._storable(name, item) for item in items]
            numbered, result.origins[name] = number_items(items, result.origins.get(name, []), in_use)
            result.items[name] = {row_key(record.key, number): item for number, item in numbered.items()}
        return result

    def _storable(self, module: str, item: Item) -> Item:
        columns = [column for column in self._context.prompts.modules[module].columns if column.name in item.cells]
        reference = item.reference and storable(item.reference)
        marks = tuple(map(storable, item.marks))
        return replace(item, cells=canonical(columns, item.cells), reference=reference, marks=marks)

    def _stamp(self, name: str) -> str:
        if name == OFFERED:
            return " ".join(sorted(self._context.prompts.modules))
        if name == OCR:
            return "yes" if self._installation.ocr else "no"
        return self._stamps.get(name, "")


def opener_of(installation: Installation) -> Opener:
    keep = not installation.settings.dry_run
    return Opener(installation.sandbox, lambda: installation.ocr, installation.texts, keep=keep)


def envelope_of(content: Content) -> Cells:
    mail = content.mail
    cells = {"Message_ID": mail.message_id, "From": str(mail.sender), "Subject": mail.subject}
    return {name: storable(text[:LONGEST_LINE]) or None for name, text in cells.items()}


def _files(content: Content) -> list[FileEntry]:
    return [
        FileEntry(
            name=storable(each.file.name),
            media_type=storable(each.file.media_type),
            sha256=each.file.sha256,
            parent=each.file.parent,
            relation=each.file.relation,
            container=each.file.container,
            note=storable(each.file.note or each.content.note),
        )
        for each in content.attachments
    ]
