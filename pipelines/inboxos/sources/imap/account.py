"""One IMAP account: its folders as sources, on one connection."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote

from inboxos.errors import InboxError, UsageError
from inboxos.once import once
from inboxos.reporting import Finding
from inboxos.settings import ImapSettings
from inboxos.sources.base import Batch, Cursor, PassedOver, Source, State
from inboxos.sources.imap.allowance import Allowance
from inboxos.sources.imap.connection import Connection
from inboxos.sources.imap.folders import INBOX, Folder, chosen, listed_folders, loggable
from inboxos.sources.imap.oauth import Tokens, uses_oauth
from inboxos.sources.imap.reading import Poll
from inboxos.sources.imap.refusals import Interrupted, Refused, Throttled
from inboxos.sources.imap.source import FolderSource


class Account:
    """Entering logs in, unless the provider has asked for a pause. Nothing on the server is ever changed."""

    def __init__(self, settings: ImapSettings, state: State) -> None:
        self._settings, self._state = settings, state
        port = "" if settings.port in (None, 143, 993) else f":{settings.port}"
        self._name = f"imap://{quote(settings.user, safe='')}@{settings.host.lower()}{port}"
        self._state_folder = "state/imap/" + hashlib.sha256(self._name.encode()).hexdigest()[:32]

    def __enter__(self) -> Self:
        self._try_to_open()
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def sources(self, since_uid: int | None = None, max_emails: int | None = None) -> list[Source]:
        """A source for each folder. With `since_uid` they give the mail above that UID, read or not, and no other."""
        try:
            folders = self._folders()
        except Interrupted as pause:
            return [_Paused(self._name, PassedOver(self._settings.host, str(pause)))]
        poll = Poll(
            connection=self._connection,
            allowance=self._allowance,
            since_uid=since_uid,
            mails_left=math.inf if max_emails is None else max_emails,
            several_folders=len(folders) > 1,
        )
        return [FolderSource(f"{self._name}/{folder.name}", folder, poll) for folder in folders]

    def check(self) -> list[Finding]:
        """Log in and open each folder, fetching no mail."""
        subject = f"{self._settings.prefix.rstrip('_')} at {self._settings.host}"
        findings = []
        try:
            with Account(self._settings, self._state) as account:
                folders = account._folders()
                findings.append(Finding(subject, True, "Logged in."))
                findings += [account._check_folder(subject, folder) for folder in folders]
                account._allowance.bytes_left(old_mail=True)
        except InboxError as error:
            findings.append(Finding(subject, isinstance(error, Interrupted | Throttled), str(error)))
        return findings

    def _check_folder(self, subject: str, folder: Folder) -> Finding:
        subject = f"{subject}, {loggable(folder.name)}"
        try:
            view = self._connection.examine(folder.wire_name)
        except Refused as error:
            return Finding(subject, False, f"{error} Or leave the folder out of {self._settings.prefix}MAILBOX.")
        if warning := self._connection.warning_about(view):
            return Finding(subject, False, warning)
        aside = " They are archived only." if folder.set_aside else ""
        return Finding(subject, True, f"Mails: {view.count:,}.{aside}")

    def _try_to_open(self) -> None:
        try:
            self._allowance.insist_on_no_pause()
            self._connection.open()
        except Throttled as asked:
            self._allowance.pause(asked)
        except Interrupted:
            pass  # `sources` reports it.

    def _folders(self) -> list[Folder]:
        self._allowance.insist_on_no_pause()
        try:
            self._connection.open()
            if self._connection.gmail:
                self._allowance.assume_gmail()
            if self._settings.mailbox.upper() == "INBOX":
                return [INBOX]
            folders = listed_folders(*self._connection.list_folders())
        except Throttled as asked:
            raise self._allowance.pause(asked) from None
        return chosen(self._settings, folders, gmail=self._connection.gmail)

    @once
    def _allowance(self) -> Allowance:
        return Allowance(self._settings, self._state, f"{self._state_folder}/allowance.json")

    @once
    def _connection(self) -> Connection:
        settings, prefix = self._settings, self._settings.prefix
        if uses_oauth(settings):
            return Connection(settings, Tokens(settings, self._state, self._state_folder))
        if not settings.password:
            raise UsageError(f"{prefix}HOST is set, so {prefix}PASSWORD or {prefix}OAUTH_PROVIDER must be set too.")
        return Connection(settings, None)


@dataclass(frozen=True)
class _Paused:
    """Stands for the folders of an account that may not be asked for them now."""

    name: str
    notice: PassedOver
    live: bool = True

    def batches(self, after: Cursor | None, size: int) -> Iterator[Batch]:
        yield Batch(mails=[], cursor=after or {}, passed_over=[self.notice])
