"""One account's connection: the few read-only commands that are needed, logging in again whenever it was lost."""

import imaplib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from imapclient.exceptions import ProtocolError

from inboxos.errors import ServiceError, UsageError
from inboxos.retrying import with_retries
from inboxos.settings import ImapSettings
from inboxos.sources.imap import replies
from inboxos.sources.imap.dial import Client, dial, send_password, send_token
from inboxos.sources.imap.oauth import Tokens
from inboxos.sources.imap.position import View
from inboxos.sources.imap.refusals import Dropped, Interrupted, Refused, Throttled, meaning

T = TypeVar("T")

NUMBERS_PER_COMMAND = 700  # At 11 bytes each, they fit the 8,192 that a command should keep to (RFC 7162).
CUT_FOLDER_SIZES = (10_000, 100_000)  # What Yahoo shows of a bigger folder, on its usual host and on its export host.


class Connection:
    def __init__(self, settings: ImapSettings, tokens: Tokens | None) -> None:
        self.settings, self._tokens = settings, tokens
        self.gmail = False
        self._client: Client | None = None
        self._selected: View | None = None
        self._pause_owed: Throttled | None = None
        self._ahead: tuple[tuple[View, str, str], bytes] | None = None  # A fetch that has been sent, and its tag.

    def open(self) -> None:
        self._call(lambda client: None)

    def close(self) -> None:
        if self._client:
            with suppress(OSError):
                self._client.imap.send(b"Z LOGOUT\r\n")  # The answer is not worth a round trip.
        self._drop()

    def list_folders(self) -> tuple[list[tuple[Any, ...]], list[tuple[Any, ...]]]:
        """The LIST replies and, where the server can add them (RFC 5819), each folder's STATUS."""

        def ask(client: Client) -> tuple[list[tuple[Any, ...]], list[tuple[Any, ...]]]:
            offered = client.capabilities()
            extras = ["SPECIAL-USE"] if b"SPECIAL-USE" in offered else []
            extras += ["STATUS (UIDVALIDITY UIDNEXT MESSAGES)"] if b"LIST-STATUS" in offered else []
            extended = b"LIST-EXTENDED" in offered or b"LIST-STATUS" in offered
            options = f"RETURN ({' '.join(extras)})" if extras and extended else None
            _insist(client.imap.xatom("LIST", '""', '"*"', options))
            return list(replies.parsed(_take(client, "LIST"))), list(replies.parsed(_take(client, "STATUS")))

        return self._call(ask)

    def examine(self, wire_name: bytes) -> View:
        return self._call(lambda client: self._examine(client, wire_name))

    def warning_about(self, view: View) -> str | None:
        """Yahoo hides a big folder's older mail, without a word, from clients that do not use UIDONLY (RFC 9586)."""
        if view.count not in CUT_FOLDER_SIZES or not self._call(lambda client: client.has_capability("UIDONLY")):
            return None
        return (
            f"The server seems to show only the newest {view.count:,} mails. "
            "Move the older ones to smaller folders in its webmail, and read those too."
        )

    def uids_at(self, view: View, numbers: Iterable[int]) -> list[int]:
        """The UIDs at these positions in the folder, as far as the server will say."""
        wanted = ",".join(map(str, numbers))

        def ask(client: Client) -> list[int]:
            with suppress(Refused), self._translated():
                _insist(client.imap.xatom("FETCH", wanted, "(UID)"))
            return list(replies.by_uid(_take(client, "FETCH")))

        return self._call(ask, view)

    def search(self, view: View, first: int, last: int) -> list[int]:
        """The UIDs that exist in this range."""

        def ask(client: Client) -> list[int]:
            _insist(client.imap.xatom("UID", "SEARCH", f"UID {first}:{last}"))
            words = (word for line in _take(client, "SEARCH") for word in replies.as_bytes(line).split())
            return [uid for uid in {int(word) for word in words if word.isdigit()} if first <= uid <= last]

        return self._call(ask, view)

    def fetch_ahead(self, view: View, uids: str, items: str) -> None:
        """Send a fetch now, so that the server and the network work on it while the caller does something else."""
        if self._client and self._selected and self._selected.wire_name == view.wire_name and not self._pause_owed:
            with suppress(Dropped), self._translated():
                self._ahead = (view, uids, items), self._client.send_fetch(uids, items)

    def fetch(self, view: View, uids: str, items: str) -> tuple[dict[int, replies.Items], ServiceError | None]:
        """What came, and what cut it short. One mail can be the cause, so the caller decides what to ask again."""

        def ask(client: Client) -> tuple[dict[int, replies.Items], ServiceError | None]:
            trouble: ServiceError | None = None
            try:
                with self._translated():
                    ahead, self._ahead = self._ahead, None
                    _insist(client.await_fetch(ahead[1] if ahead else client.send_fetch(uids, items)))
            except Throttled as error:
                if "FETCH" not in client.imap.untagged_responses:
                    raise
                trouble = self._pause_owed = error  # What came is kept, or a tight limit would let nothing through.
            except ServiceError as error:
                trouble = error
            return replies.by_uid(_take(client, "FETCH")), trouble

        return self._call(ask, view, sent=self._ahead is not None and self._ahead[0] == (view, uids, items))

    def _call(self, ask: Callable[[Client], T], view: View | None = None, *, sent: bool = False) -> T:
        if self._ahead and not sent:
            self._drop()  # Mail that nobody wants any more is on its way.

        def attempt() -> T:
            owed, self._pause_owed = self._pause_owed, None
            if owed:
                raise owed
            with self._translated():
                client = self._client or self._connect()
                if view:
                    self._return_to(client, view)
                client.imap.untagged_responses.pop("FETCH", None)
                return ask(client)

        return with_retries(attempt)

    def _return_to(self, client: Client, view: View) -> None:
        now = self._selected
        if not now or now.wire_name != view.wire_name:
            now = self._examine(client, view.wire_name)
        if now.uidvalidity != view.uidvalidity:
            raise Interrupted("The folder was recreated while it was being read. The next run reads it afresh.")

    def _examine(self, client: Client, wire_name: bytes) -> View:
        self._selected = None  # A failed EXAMINE leaves no folder open.
        told = client.select_folder(wire_name, readonly=True)
        if b"UIDVALIDITY" not in told or b"EXISTS" not in told:
            raise Refused(f"The IMAP server {self.settings.host} gives no lasting UIDs, which a cursor needs.")
        count, top = told[b"EXISTS"], told.get(b"UIDNEXT", 0) - 1
        if guessed := top < count:  # Older servers leave UIDNEXT out.
            if count:
                _insist(client.imap.xatom("UID", "FETCH", "*", "(UID)"))
            top = max(replies.by_uid(_take(client, "FETCH")), default=0)
        self._selected = View(wire_name, told[b"UIDVALIDITY"], top, count, guessed)
        return self._selected

    def _connect(self) -> Client:
        self._client = client = dial(self.settings)
        try:
            self._log_in(client)
        except BaseException:
            self._drop()
            raise
        after_login = b" ".join(client.imap.untagged_responses.get("CAPABILITY", [])).decode("latin-1").upper()
        self.gmail = "X-GM-EXT-1" in (*client.imap.capabilities, *after_login.split())
        return client

    def _log_in(self, client: Client) -> None:
        settings, tokens = self.settings, self._tokens
        if not settings.user.isprintable():
            raise UsageError(f"{settings.prefix}USER holds a line break or another invisible character. Type it again.")
        try:
            with self._translated():
                if tokens:
                    self._log_in_with_token(client, tokens)
                else:
                    _insist(send_password(client, settings.user, settings.password or ""))
        except Refused:
            raise ServiceError(f"IMAP login to {settings.host} was refused. {self._advice(client)}") from None

    def _log_in_with_token(self, client: Client, tokens: Tokens) -> None:
        try:
            with self._translated():
                _insist(send_token(client, self.settings.user, tokens.access()))
        except Refused:  # A token can be withdrawn before its time.
            _insist(send_token(client, self.settings.user, tokens.renewed()))

    def _advice(self, client: Client) -> str:
        prefix, offered = self.settings.prefix, client.imap.capabilities
        oauth = f"set {prefix}OAUTH_PROVIDER and {prefix}OAUTH_CLIENT_ID, then run `inboxos login`."
        if self._tokens:
            return f"Check that IMAP is turned on for the mailbox, and run `inboxos login` as {prefix}USER."
        if "AUTH=XOAUTH2" in offered and (
            ("LOGINDISABLED" in offered and "AUTH=PLAIN" not in offered)
            or self.settings.host.lower().endswith((".office365.com", ".outlook.com"))
        ):
            return f"It takes no passwords: {oauth}"
        return (
            f"Check {prefix}USER and {prefix}PASSWORD. With two-step verification on, that must be an app password."
            + (f" If the provider takes no passwords, {oauth}" if "AUTH=XOAUTH2" in offered else "")
        )

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except (imaplib.IMAP4.error, ProtocolError, OSError) as error:
            # After an overlong line, too, nobody knows where the next reply starts.
            dropped = isinstance(error, imaplib.IMAP4.abort | OSError) or "got more than" in str(error)
            meant = meaning(str(error), self.settings.host, dropped=dropped)
            if dropped or isinstance(meant, Dropped):
                self._drop()
            raise meant from None

    def _drop(self) -> None:
        if self._client:
            self._client.hang_up()
        self._client = self._selected = self._ahead = None


def _insist(answer: tuple[str, list[bytes]]) -> None:
    status, words = answer
    # With MESSAGELIMIT (RFC 9738), an OK covers only a part of what was asked for.
    if status != "OK" or words[-1].upper().startswith(b"[MESSAGELIMIT"):
        raise imaplib.IMAP4.error(words[-1].decode(errors="replace"))


def _take(client: Client, kind: str) -> list[replies.Line]:
    lines: list[replies.Line] = client.imap.untagged_responses.pop(kind, [])
    return lines
