"""Every error that InboxOS raises on purpose. A message names the thing, the cause and the next step.

Messages reach logs, which can be public: they hold no subject, address, body or secret.
"""


class InboxError(Exception):
    """The base of all errors here. The CLI prints the message and exits with `exit_status`."""

    exit_status = 1


class UsageError(InboxError):
    """A flag, setting, prompt file or named input is wrong. Running again will not help."""

    exit_status = 2


class ServiceError(InboxError):
    """A service or source is down or refuses us. No mail is at fault, so the work stays waiting."""


class TransientError(ServiceError):
    """A failure that may pass by itself. Only these are retried."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class DamagedError(ServiceError):
    """An object that the store should hold is missing, or is not as it was written."""


class RefusedError(InboxError):
    """A working service will not take this one thing, such as a file that is too large."""


class MailError(InboxError):
    """This one mail could not be handled. It costs the mail a try.

    `step` is where it happened (read, route, extract, deliver) and `kind` is a short word for the cause.
    """

    def __init__(self, step: str, kind: str, reason: str) -> None:
        super().__init__(step, kind, reason)
        self.step, self.kind, self.reason = step, kind, reason

    def __str__(self) -> str:
        return self.reason
