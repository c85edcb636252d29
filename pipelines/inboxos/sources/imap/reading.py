"""One pass over a folder: newly arrived mail first, then older mail from the newest down."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, takewhile

from inboxos.errors import ServiceError
from inboxos.sources.base import BATCH_BYTES, Batch, PassedOver, RawMail
from inboxos.sources.imap.allowance import Allowance
from inboxos.sources.imap.connection import Connection
from inboxos.sources.imap.download import Downloader, Haul
from inboxos.sources.imap.folders import Folder, loggable
from inboxos.sources.imap.listing import Listing
from inboxos.sources.imap.position import Position, Span, View
from inboxos.sources.imap.refusals import Throttled
from inboxos.sources.imap.replies import Fetched

FAILING_TRIES = 3  # After these, a mail that cannot be fetched is still tried and reported, but fails no run.
GMAIL_SET_ASIDE = frozenset({"\\Draft", "\\Drafts", "\\Spam", "\\Trash"})


@dataclass(kw_only=True)
class Poll:
    """What the folders of one account share during a run."""

    connection: Connection
    allowance: Allowance
    since_uid: int | None
    mails_left: float
    several_folders: bool
    new_batches: int = 0

    def place(self, folder: Folder) -> str:
        return f"{loggable(folder.name)} on {self.connection.settings.host}"


class Reading:
    def __init__(self, poll: Poll, folder: Folder, view: View, position: Position, size: int) -> None:
        self._poll, self._folder, self._view, self._position, self._size = poll, folder, view, position, size
        self._downloader = Downloader(self._poll.connection, view)
        self._done = self._total = 0  # In UIDs.
        self._new_batches_seen = None if self._poll.several_folders else self._poll.new_batches

    def batches(self) -> Iterator[Batch]:
        since, top, tries = self._poll.since_uid, self._view.top, self._position.unfetched
        spans = self._position.gaps(top) if since is None else [(since + 1, top)] if since < top else []
        self._total = sum(last - first + 1 for first, last in spans)
        retries = sorted(tries, key=tries.__getitem__) if since is None else []
        for span in spans:
            if span[0] > 1:
                yield from self._read(span)
        yield from self._retry([uid for uid in retries if tries[uid] < FAILING_TRIES])
        if spans and spans[-1][0] == 1:
            yield from self._read(spans[-1], backfill=True)
        yield from self._retry([uid for uid in retries if tries[uid] >= FAILING_TRIES])

    def _read(self, span: Span, *, backfill: bool = False) -> Iterator[Batch]:
        if self._must_stop():
            return
        listing = Listing(self._poll.connection, self._view, span)
        while not listing.finished:
            old = backfill and bool(self._position.read)  # On a first poll, the first batch is the new mail.
            if old:
                yield from self._give_way()
            if self._must_stop():
                return
            uids = self._next_uids(listing, old=old)
            first, last = listing.take(len(uids))
            self._done += last - first + 1
            self._poll.new_batches += self._poll.several_folders and not old
            haul = self._download(uids)
            if not (haul.stopped_by or self._poll.several_folders or self._must_stop()):
                try:
                    self._downloader.ask_ahead(self._next_uids(listing, old=backfill))
                except ServiceError as error:
                    haul.stopped_by = error
            yield from self._hand_over(haul, uids, (first, last))

    def _retry(self, uids: list[int]) -> Iterator[Batch]:
        for uid in uids:
            if self._must_stop():
                break
            self._poll.allowance.bytes_left(old_mail=False)
            yield from self._hand_over(self._download([uid]), [uid], (uid, uid))
        if uids:  # Mail that is known to be faulty says nothing about the server.
            self._downloader = Downloader(self._poll.connection, self._view)

    def _give_way(self) -> Iterator[Batch]:
        """Pass this folder's turn for as long as other folders use theirs for new mail."""
        while self._new_batches_seen != self._poll.new_batches:
            self._new_batches_seen = self._poll.new_batches
            yield self._batch([], [])

    def _must_stop(self) -> bool:
        return self._poll.mails_left <= 0 or self._downloader.stuck

    def _next_uids(self, listing: Listing, *, old: bool) -> list[int]:
        """As many as fit the limits, but one at least: a mail cannot be fetched in part."""
        if listing.finished:
            return []
        room = min(BATCH_BYTES, self._poll.allowance.bytes_left(old_mail=old))
        some = listing.upcoming(int(min(self._size, self._poll.mails_left)))
        fitting = list(takewhile(lambda total: total <= room, accumulate(size for _, size in some)))
        return [uid for uid, _ in some[: len(fitting) or 1]]

    def _download(self, uids: list[int]) -> Haul:
        haul = self._downloader.download(uids)
        self._poll.allowance.spend(sum(len(mail.data) for mail in haul.mails.values()))
        self._poll.mails_left -= len(haul.mails)
        return haul

    def _hand_over(self, haul: Haul, uids: list[int], span: Span) -> Iterator[Batch]:
        """The batch of what came, and then the error that stopped the rest."""
        settled = [*haul.mails, *haul.failed, *haul.gone]
        whole = len(settled) == len(uids)
        self._position = self._position.after([span] if whole else [(uid, uid) for uid in settled], haul.failed)
        passed_over = self._failures(haul)
        if self._downloader.stuck and (not whole or len(uids) > 1):
            reason = "The server fails to give mail after mail. The next run goes on from here."
            passed_over.append(PassedOver(self._poll.place(self._folder), reason, failed=True))
        stop = haul.stopped_by
        if isinstance(stop, Throttled):  # Recorded now, since the caller may not come back.
            stop = self._poll.allowance.pause(stop)
        if settled or not stop:
            yield self._batch([self._mail(uid, haul.mails[uid]) for uid in uids if uid in haul.mails], passed_over)
        if stop:
            raise stop

    def _failures(self, haul: Haul) -> list[PassedOver]:
        return [
            PassedOver(
                f"UID {uid} in {self._poll.place(self._folder)}",
                f"The server did not give this mail (try {self._position.unfetched[uid]}). The next run tries again.",
                failed=self._position.unfetched[uid] <= FAILING_TRIES,
            )
            for uid in haul.failed
        ]

    def _batch(self, mails: list[RawMail], passed_over: list[PassedOver]) -> Batch:
        cursor = self._position.cursor()
        return Batch(mails=mails, cursor=cursor, done=self._done, total=self._total or None, passed_over=passed_over)

    def _mail(self, uid: int, mail: Fetched) -> RawMail:
        folder = self._folder
        labels = [] if self._poll.connection.gmail and b"\\all" in folder.flags else [folder.path]
        labels += ["INBOX" if label == "\\Inbox" else label.removeprefix("\\") for label in mail.gmail_labels]
        return RawMail(
            data=mail.data,
            place=f"UID {uid}",
            labels=tuple(dict.fromkeys(labels)),
            set_aside=folder.set_aside or mail.draft or not GMAIL_SET_ASIDE.isdisjoint(mail.gmail_labels),
            received=mail.received,
            again=self._poll.since_uid is not None,
        )
