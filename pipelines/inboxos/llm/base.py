"""What every model server is to the reader."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, Protocol

from inboxos.reporting import Finding


class Model(Protocol):
    """Safe to use from several threads."""

    @property
    def name(self) -> str: ...

    @property
    def usage(self) -> Counter[str]:
        """`calls`, `tokens_in` and `tokens_out` so far."""

    def ask(self, *, mail: str, task: str, schema: Mapping[str, Any], max_tokens: int) -> dict[str, Any]:
        """Show the mail, then the task, and return an answer that fits the JSON schema.

        Raises ServiceError for an outage or an unknown model, and MailError when the server works but not on this
        mail: kind "too long" (nothing is ever cut silently), "bad answer", "timeout" or "server error".
        """

    def check(self) -> list[Finding]: ...
