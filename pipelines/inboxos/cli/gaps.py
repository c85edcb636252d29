"""Says when the tables that an answer comes from do not hold all of the mail."""

import sys
from typing import TYPE_CHECKING

from inboxos.cli.terminal import printable

if TYPE_CHECKING:
    from inboxos.common import Installation


def tell_if_empty(installation: "Installation") -> None:
    if not installation.is_started:
        _tell(f"No mail has been archived in {installation.store.location}. Import some, or check INBOXOS_HOME.")


def tell_of_missing_rows(installation: "Installation", module: str | None) -> None:
    from inboxos.commands.status import status

    tell_if_empty(installation)
    found = status(installation)
    owed = sum(count for name, count in found["owed"].items() if module in (None, name))
    if unfinished := found["waiting"] + owed:
        _tell(f"Rows may be missing, as work is waiting for {unfinished:,} of the mails. Run `inboxos process`.")
    if found["failed"]:
        _tell(f"Rows may be missing, as {found['failed']:,} of the mails failed. See `inboxos failures`.")


def _tell(text: str) -> None:
    print(printable(text), file=sys.stderr)
