"""What the ledger knows of one mail, and ways to choose among mails."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date

WAITING, DONE, FAILED = "waiting", "done", "failed"
SKIPPED, NO_MODULE, ROWS = "skipped", "none", "rows"

# A target is something that a mail has to deliver: a module's rows, by the module's name, or one of these.
DOCUMENTS = "@documents"  # The files of a mail that has rows.
OTHER_FILES = "@files"  # The files of a mail that has none.


@dataclass(slots=True, kw_only=True)
class Record:
    """The field names are a stored format."""

    key: str
    eml: str = ""
    checksum: str = ""
    size: int = 0
    received: str | None = None
    sender: str = ""
    owner: str = ""  # An address of the owner that this mail shows.
    labels: list[str] = field(default_factory=list)
    seen: dict[str, str] = field(default_factory=dict)  # The place in each source.

    state: str = WAITING
    outcome: str = ""
    live: bool = False
    queued: int = 0  # When it began to wait, in seconds since 1970.
    holder: str = ""  # The run that claimed it. That counts for as long as the run's lease does.
    tries: int = 0
    failure: dict[str, str] = field(default_factory=dict)  # The step, kind and reason of the last failed try.
    again: str = ""  # Read it anew although it has a result: "replay", or "force" and the targets to override.
    todo: list[str] = field(default_factory=list)  # Modules that it was routed to, and that are not yet extracted.

    result: str = ""  # The pack that holds its result.
    stamps: dict[str, str] = field(default_factory=dict)  # The version of each prompt and reader that it met.
    marks: dict[str, list[str]] = field(default_factory=dict)  # By row: its module, a slash and its key.
    targets: list[str] = field(default_factory=list)
    sent: dict[str, str] = field(default_factory=dict)  # The destination that is up to date, by target.
    revision: int = 0  # Rises when another mail changes what this one must deliver.

    def forced(self) -> list[str]:
        return self.again.split()[1:]

    def owed(self, destinations: Mapping[str, str]) -> list[str]:
        return [each for each in self.targets if each in destinations and self.sent.get(each) != destinations[each]]

    def tallies(self) -> Iterator[str]:
        """The totals that this mail counts towards."""
        yield self.state
        if self.outcome == SKIPPED:
            yield SKIPPED
        if self.state != FAILED:
            for target in self.targets:
                yield f"has/{target}"
                if target in self.sent:
                    yield f"sent/{target}/{self.sent[target]}"


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which waiting mail to work on now, and in what order. Newly arrived mail always goes first."""

    after: date | None = None  # On or after this day, in UTC.
    before: date | None = None
    modules: tuple[str, ...] = ()
    replays: bool = False  # Only mail that is to be read again.
    newest_first: bool = False
