"""How a job tells of its progress and of what a check found."""

from dataclasses import dataclass


class Reporter:
    """Hears a job's progress. This one stays silent; the CLI's print. Events carry keys and counts, never mail."""

    def event(self, name: str, **fields: object) -> None:
        """Something happened."""

    def progress(self, task: str, done: int, total: int | None) -> None:
        """`done` of `total` units of `task` are finished."""

    def clear(self) -> None:
        """Take any progress off the screen, since an answer is about to be printed."""


@dataclass(frozen=True)
class Finding:
    """One result of `doctor`. When it is not `ok`, `detail` says how to mend it."""

    subject: str
    ok: bool
    detail: str
