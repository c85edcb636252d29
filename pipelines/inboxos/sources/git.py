"""A git repository: the mails of a public-inbox archive, or else each commit as a mail.

The cursor is the last commit read. Part way through a history with merges, it is the last of each open branch.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import format_datetime, formataddr
from itertools import islice

from inboxos.mail.charsets import decode_text
from inboxos.sources.base import Batch, Cursor, PassedOver, RawMail
from inboxos.sources.batching import Items, batched
from inboxos.sources.envelope import header_text
from inboxos.sources.files import DAMAGE, printable, reason_for, too_large
from inboxos.sources.git_objects import Change, Repository

# Version 2 keeps the latest mail in "m", or a removed one in "d". Version 1 files each mail under a hash.
_INBOX_NAME = re.compile(rb"m|d|[0-9a-f]{2}|ssoma\.index")
_INBOX_MAIL = re.compile(rb"m|[0-9a-f]{2}/[0-9a-f]{38}(?:/[0-9a-f]{40})?")
_AUTHOR = re.compile(rb"^author (.*?) ?<([^<>\n]*)> (\d{1,11}) ", re.MULTILINE)
_ENCODING = re.compile(rb"^encoding ([\w.:-]+)$", re.MULTILINE)
_PLAIN_ADDRESS = re.compile(r"[\w.+=\[\]-]+@[\w.-]+", re.ASCII)
_COMMITS_AT_ONCE = 500
_MOST_FILES_LISTED = 200
_PACKING = 4  # About how much smaller text is in a pack.
_COMMIT_MAIL_SIZE = 1024


@dataclass
class _Progress:
    commits: set[str]
    done: int = 0
    total: int | None = None
    too_large: list[str] = field(default_factory=list)  # Reported on every run, as they are never archived.

    def cursor(self) -> Cursor:
        return {"commits": sorted(self.commits), "too_large": list(self.too_large)}


@dataclass(frozen=True)
class GitSource:
    name: str
    repository: Repository
    live: bool = False

    def batches(self, after: Cursor | None, size: int) -> Iterator[Batch]:
        progress = _Progress(_known(after), too_large=list((after or {}).get("too_large", ())))
        return batched(self._items(progress), lambda: (progress.cursor(), progress.done, progress.total), after, size)

    def remaining_bytes(self, after: Cursor | None) -> int:
        with suppress(*DAMAGE):  # Reading will meet the same failure, and report it.
            if (head := self.repository.head()) and self._is_inbox(head):
                return _PACKING * self.repository.packed_size(head, _known(after))
            if head:
                return _COMMIT_MAIL_SIZE * self.repository.count(head, _known(after))
        return 0

    def _is_inbox(self, head: str) -> bool:
        names = self.repository.top_names(head)
        return bool(names) and all(map(_INBOX_NAME.fullmatch, names))

    def _items(self, progress: _Progress) -> Items:
        yield from map(too_large, progress.too_large)
        try:
            if head := self.repository.head():
                yield from self._new_items(head, progress)
                progress.commits = {head}
        except DAMAGE as failure:
            yield PassedOver(self.name, reason_for(failure), failed=True)

    def _new_items(self, head: str, progress: _Progress) -> Items:
        is_inbox = self._is_inbox(head)
        progress.total = self.repository.count(head, progress.commits)
        with self.repository.objects() as read, closing(self.repository.commits(head, sorted(progress.commits))) as new:
            while some := list(islice(new, _COMMITS_AT_ONCE)):
                changes = self.repository.changes([commit for commit, *_ in some])
                for commit, *parents in some:
                    mails = _mails_of(commit, changes[commit], read, is_inbox=is_inbox)
                    # A batch may end at any mail, and the commit is done only with its last.
                    last = next(mails, None)
                    for mail in mails:
                        yield from _noted(last, progress)
                        last = mail
                    progress.commits = progress.commits.difference(parents) | {commit}
                    progress.done += 1
                    yield from _noted(last, progress)


def _known(cursor: Cursor | None) -> set[str]:
    return set((cursor or {}).get("commits", ()))


def _noted(item: RawMail | PassedOver | None, progress: _Progress) -> Items:
    if isinstance(item, PassedOver) and item.place not in progress.too_large:
        progress.too_large.append(item.place)
    if item:
        yield item


def _mails_of(commit: str, changes: list[Change], read: Callable[[str], bytes | None], *, is_inbox: bool) -> Items:
    place = f"commit {commit}"
    if not is_inbox:
        text = read(commit)
        yield too_large(place) if text is None else RawMail(data=_as_mail(commit, text, changes), place=place)
        return
    for change in changes:
        if change.status != "D" and _INBOX_MAIL.fullmatch(change.path):
            data = read(change.blob)
            yield too_large(place) if data is None else RawMail(data=data, place=place)


def _as_mail(commit: str, text: bytes, changes: list[Change]) -> bytes:
    header, _, message = text.partition(b"\n\n")
    declared = _ENCODING.search(header)
    charset = declared[1].decode() if declared else "utf-8"
    lines = [f"Message-ID: <{commit}@git.inboxos.invalid>"]
    if author := _AUTHOR.search(header):
        name, address = printable(decode_text(author[1], charset)), author[2].decode("ascii", "replace")
        sender = formataddr((name, address)) if _PLAIN_ADDRESS.fullmatch(address) else header_text(name)
        lines += [f"From: {sender}", f"Date: {format_datetime(datetime.fromtimestamp(int(author[3]), UTC))}"]
    body = decode_text(message, charset).strip()
    subject = printable(body.partition("\n")[0].strip())
    lines += [f"Subject: {header_text(subject)}", "MIME-Version: 1.0", "Content-Type: text/plain; charset=utf-8"]
    lines += ["Content-Transfer-Encoding: 8bit", "", body, ""]
    lines += [f"{change.status} {change.path.decode(errors='replace')}" for change in changes[:_MOST_FILES_LISTED]]
    return "\n".join([*lines, ""]).encode()
