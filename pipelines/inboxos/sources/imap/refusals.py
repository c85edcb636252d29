"""What a server means when it says no. Its own words can hold the user's address, so they never reach a message."""

import re

from inboxos.errors import ServiceError, TransientError

UNSTATED_PAUSE = 3600.0  # Gmail says that a suspension typically lasts an hour, and does not say when it ends.

_BACKOFF = re.compile(r"backoff time: *(\d{1,12}) *milliseconds", re.IGNORECASE)
_THROTTLED = re.compile(r"\[THROTTLED\]|\[OVERQUOTA\]|is throttled|exceeded (command or )?bandwidth", re.IGNORECASE)
_BUSY = re.compile(r"\[(UNAVAILABLE|INUSE|LIMIT)\]|too many simultaneous|server unavailable", re.IGNORECASE)
_EXPIRED = re.compile(r"AccessTokenExpired|session invalidated", re.IGNORECASE)
_CODE = re.compile(r"\[([A-Z-]{2,30})[\] ]")
_LONGEST_PAUSE = 86400.0


class Throttled(TransientError):
    """The provider asked for a pause of `retry_after` seconds."""


class Dropped(TransientError):
    """The connection broke or went silent."""


class Refused(ServiceError):
    """The server is up and will not do this. `code` is its response code (RFC 5530), if it gave one."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


class Interrupted(ServiceError):
    """Reading stops for this run, through nobody's fault. The next run goes on from the cursor."""


def meaning(words: str, host: str, *, dropped: bool) -> ServiceError:
    """The error for the text of a NO, BAD or BYE."""
    backoff = _BACKOFF.search(words)
    if backoff or _THROTTLED.search(words):
        seconds = min(int(backoff[1]) / 1000, _LONGEST_PAUSE) if backoff else UNSTATED_PAUSE
        return Throttled(f"The IMAP server {host} asked for a pause.", seconds)
    if dropped or _EXPIRED.search(words):
        return Dropped(f"The IMAP server {host} closed the connection or did not answer in time. Run again later.")
    if _BUSY.search(words):
        return TransientError(f"The IMAP server {host} is busy or unavailable. Run again later.")
    if "authenticated but not connected" in words:  # Microsoft's, for a good token that opens no mailbox.
        return Refused(f"{host} took the login but opens no mailbox. Check the user, and that IMAP is on for it.")
    code = found[1] if (found := _CODE.search(words)) else ""
    return Refused(f"The IMAP server {host} refused a request{code and f' ({code})'}.", code)
