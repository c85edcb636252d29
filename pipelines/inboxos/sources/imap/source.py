"""One IMAP folder as a source."""

from collections.abc import Iterator
from dataclasses import dataclass

from inboxos.sources.base import Batch, Cursor, PassedOver
from inboxos.sources.imap.folders import Folder
from inboxos.sources.imap.position import Position
from inboxos.sources.imap.reading import Poll, Reading
from inboxos.sources.imap.refusals import Interrupted, Refused, Throttled


@dataclass(frozen=True)
class FolderSource:
    name: str
    folder: Folder
    poll: Poll
    live: bool = True

    def batches(self, after: Cursor | None, size: int) -> Iterator[Batch]:
        cursor = after or {}
        try:
            for batch in self._batches(after, size):
                cursor = batch.cursor
                yield batch
        except (Throttled, Interrupted, Refused) as error:
            reason = self.poll.allowance.pause(error) if isinstance(error, Throttled) else error
            # A folder can be listed and yet be deleted by now, or be someone else's.
            failed = isinstance(error, Refused) and not (
                error.code in ("NONEXISTENT", "NOPERM") and self.poll.connection.settings.mailbox == "*"
            )
            yield Batch(
                mails=[], cursor=cursor, passed_over=[PassedOver(self.poll.place(self.folder), str(reason), failed)]
            )

    def _batches(self, after: Cursor | None, size: int) -> Iterator[Batch]:
        if self.poll.mails_left <= 0 or self._is_known_idle(after):
            return
        self.poll.allowance.insist_on_no_pause()
        view = self.poll.connection.examine(self.folder.wire_name)
        if warning := self.poll.connection.warning_about(view):
            yield Batch(mails=[], cursor=after or {}, passed_over=[PassedOver(self.poll.place(self.folder), warning)])
        yield from Reading(self.poll, self.folder, view, Position.of(after, view), size).batches()

    def _is_known_idle(self, after: Cursor | None) -> bool:
        if not (view := self.folder.listed) or self.poll.since_uid is not None:
            return False
        position = Position.of(after, view)
        return not position.gaps(view.top) and not position.unfetched
