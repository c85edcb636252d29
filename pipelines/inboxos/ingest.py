"""The first half of the flow: from a source into the archive and the backlog. It never waits for a model or a table."""

import hashlib
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime

from inboxos.budget import Budget
from inboxos.errors import InboxError, ServiceError
from inboxos.folders import SENT, SET_ASIDE, any_named
from inboxos.mail.model import Identity
from inboxos.rows import format_time, storable
from inboxos.run import Run
from inboxos.sources.base import Batch, PassedOver, RawMail, Source
from inboxos.store.archive import eml_name
from inboxos.store.ledger import Arrival
from inboxos.store.record import DONE, SKIPPED

LONGEST_NAME = 200
MANY, SMALL = 200, 50_000


def ingest(
    run: Run, sources: Sequence[Source], budget: Budget, *, restart: bool = False, all_folders: bool = False
) -> None:
    """Archive everything new in the sources. Safe to kill at any point."""
    dry_run = run.installation.settings.dry_run
    previewed: set[str] = set()
    if all_folders and not dry_run:
        _queue_skipped(run, sources)

    def keep(source: Source, batch: Batch, arrivals: list[Arrival]) -> None:
        with run.timed("archive"):
            if dry_run:
                new = _preview(run, arrivals, previewed)
            else:
                new = _archive(run, arrivals, batch.mails, restart)
                # Last: a crash before this line only repeats work.
                run.installation.cursors.set(storable(source.name), batch.cursor, live=source.live)
        _report(run, source, batch, new)

    # One batch is kept while the next is fetched. Hashing, writing and waiting all leave the interpreter free.
    with ThreadPoolExecutor(1, thread_name_prefix="ingest") as writer:
        kept = writer.submit(lambda: None)
        for source, batch in _batches(run, sources, budget, restart):
            identified = zip(batch.mails, _identities(run, batch.mails), strict=True)
            arrivals = [_arrival(mail, identity, source, all_folders) for mail, identity in identified]
            kept.result()
            kept = writer.submit(keep, source, batch, arrivals)
        kept.result()


def _report(run: Run, source: Source, batch: Batch, new: int) -> None:
    run.counts.update(seen=len(batch.mails), archived=new)
    report_passed_over(run, batch.passed_over, live=source.live)
    if batch.mails:
        name = "IMAP" if source.live else _logged(run, source.name)  # A mailbox's name holds the owner's address.
        event = "would_read" if run.installation.settings.dry_run else "batch"
        run.event(event, source=name, mails=len(batch.mails), new=new)
    run.installation.reporter.progress("Archiving", batch.done, batch.total)


def report_passed_over(run: Run, passed_over: Sequence[PassedOver], *, live: bool = False) -> None:
    for each in passed_over:
        run.counts["passed_over"] += 1
        place, reason = storable(each.place) if live else _logged(run, each.place), storable(each.reason)
        run.event("passed_over", place=place, reason=reason)
        if each.failed:
            run.problem(ServiceError(f"{place}: {reason}"))


def _logged(run: Run, path: str) -> str:
    """Mail programs name files after their subjects, and a workflow's log can be public."""
    if run.installation.settings.inboxos_ephemeral:
        return f"file {hashlib.sha256(storable(path).encode()).hexdigest()[:8]}"
    return storable(path)


def _batches(run: Run, sources: Sequence[Source], budget: Budget, restart: bool) -> Iterator[tuple[Source, Batch]]:
    """Files are read one after the other. Mailbox folders take turns, so that new mail in any of them comes early."""
    installation = run.installation
    turns: deque[tuple[Source, Iterator[Batch] | None]] = deque((source, None) for source in sources)
    while turns and not budget.spent:
        source, batches = turns.popleft()
        if batches is None:
            cursor = None if restart else installation.cursors.get(storable(source.name), live=source.live)
            batches = source.batches(cursor, installation.settings.batch_size)
        try:
            with run.timed("fetch"):
                batch = next(batches, None)
        except ServiceError as error:
            run.problem(error)
            continue
        if batch:
            turns.insert(len(turns) if source.live else 0, (source, batches))
            yield source, batch


def _archive(run: Run, arrivals: list[Arrival], mails: list[RawMail], restart: bool) -> int:
    if not arrivals:
        return 0
    ledger = run.installation.ledger
    known = ledger.view().get(arrival.key for arrival in arrivals)
    wanted: dict[str, bytes] = {}
    for arrival, mail in zip(arrivals, mails, strict=True):
        if arrival.key not in known or restart:  # A restart also mends what is missing or damaged.
            wanted.setdefault(arrival.eml, mail.data)
    stored = run.installation.archive.put_all(wanted, {record.eml: record.checksum for record in known.values()})
    for arrival in arrivals:
        arrival.checksum, arrival.size = stored.get(arrival.eml, ("", 0))
    return ledger.add(arrivals)


def _preview(run: Run, arrivals: list[Arrival], previewed: set[str]) -> int:
    keys = {arrival.key for arrival in arrivals} - previewed
    previewed |= keys
    return len(keys) - len(run.installation.ledger.view().get(keys))


def _identities(run: Run, mails: list[RawMail]) -> list[Identity]:
    """Many small mails are worth a second core. Large ones cost more to hand over than to hash."""
    from inboxos.mail.identity import identify_all

    contents = [mail.data for mail in mails]
    if len(contents) >= MANY and sum(map(len, contents)) < SMALL * len(contents):
        with suppress(InboxError):
            return run.installation.sandbox.run(identify_all, contents)
    return identify_all(contents)


def _arrival(mail: RawMail, identity: Identity, source: Source, all_folders: bool) -> Arrival:
    labels = list(dict.fromkeys(map(_short, (*mail.labels, *identity.labels))))
    folders = mail.labels if source.live else labels  # In a mailbox, a labels header is old, or the sender's own.
    date = _time(identity.date)
    return Arrival(
        key=identity.key,
        eml=eml_name(identity.key, date),
        received=date or _time(identity.delivered) or _time(mail.received),
        sender=_short(identity.sender),
        owner=_short(identity.sender if any_named(folders, SENT) else identity.delivered_to),
        labels=labels,
        source=storable(source.name),
        place=_short(mail.place),
        live=source.live,
        set_aside=not all_folders and (mail.set_aside or any_named(folders, SET_ASIDE)),
        again=mail.again,
    )


def _queue_skipped(run: Run, sources: Sequence[Source]) -> None:
    """The cursors have moved past what these sources set aside before."""
    ledger, names = run.installation.ledger, {storable(source.name) for source in sources}
    if ledger.head().totals.get(SKIPPED):
        records = ledger.view().records(state=DONE)
        ledger.queue([each.key for each in records if each.outcome == SKIPPED and not names.isdisjoint(each.seen)])


def _short(text: str) -> str:
    return storable(text[:LONGEST_NAME])


def _time(moment: datetime | None) -> str | None:
    try:
        return format_time(moment) if moment else None
    except (OverflowError, ValueError):
        return None
