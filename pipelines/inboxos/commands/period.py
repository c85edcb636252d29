"""The days that `--year`, `--after` and `--before` choose."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from inboxos.errors import UsageError


@dataclass(frozen=True, kw_only=True)
class Period:
    """All that is given must hold. With nothing given it holds every row, dated or not."""

    year: int | None = None
    after: date | None = None  # This day is in it.
    before: date | None = None  # This day is not.

    def __post_init__(self) -> None:
        if self.after and self.before and self.after >= self.before:
            raise UsageError(f"No day is on or after {self.after} and before {self.before}. Give a later --before.")

    def holds(self, row: Mapping[str, object]) -> bool:
        if self.year is None and self.after is None and self.before is None:
            return True
        day = day_of(row)
        return (
            day is not None
            and self.year in (None, day.year)
            and (self.after is None or day >= self.after)
            and (self.before is None or day < self.before)
        )


ALL_TIME = Period()


def day_of(row: Mapping[str, object]) -> date | None:
    """The row's Date. Where it has none, or a person typed words there, the day in UTC on which it was received."""
    for name in ("Date", "Received"):
        with suppress(ValueError):
            return date.fromisoformat(str(row.get(name))[:10])
    return None
