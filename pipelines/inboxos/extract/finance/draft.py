"""What the finance reader found, before a model has its say and before it becomes rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Literal

from inboxos.extract.values.candidate import Candidate

Likelihood = Literal["yes", "maybe", "no"]
Choices = Mapping[str, str | None]
"""A model's answers for one row, by field: a candidate's value, an entry of the field's choices, or None."""

MOST_OPTIONS = 6


@dataclass(frozen=True, slots=True)
class Finding:
    """One field of one row. With no `doubt`, the checks have confirmed `best`."""

    best: Candidate | None = None
    rivals: tuple[Candidate, ...] = ()
    doubt: str = ""  # A sentence for Review_Reason.
    guess: bool = False  # Nothing better was found; a model may replace it.
    is_fallback: bool = False  # Taken from the mail around the paper, or for want of a label.

    @property
    def value(self) -> str | None:
        return self.best.value if self.best else None

    @property
    def options(self) -> tuple[Candidate, ...]:
        """One candidate for each value, the likeliest first."""
        by_value: dict[str, Candidate] = {}
        for candidate in filter(None, (self.best, *self.rivals)):
            by_value.setdefault(candidate.value, candidate)
        return tuple(by_value.values())[:MOST_OPTIONS]


@dataclass(frozen=True, kw_only=True)
class DraftRow:
    findings: dict[str, Finding]  # By field. Kind, Direction and Category take any of their field's choices.
    part: str = "body"
    declared: bool = False
    is_file: bool = False
    is_certain: bool = False  # It records a real charge or payment, whatever doubts its fields have.
    numbers: tuple[tuple[str, str], ...] = ()  # Each invoice, receipt, order and transaction number, after its sort.
    sizes: frozenset[Decimal] = frozenset()  # Every amount that its paper lists.
    doubts: tuple[str, ...] = ()  # About the row as a whole.

    def __getitem__(self, name: str) -> Finding:
        return self.findings.get(name, Finding())

    @property
    def size(self) -> Decimal | None:
        return Decimal(value) if (value := self["Amount"].value) and not self["Amount"].is_fallback else None

    def doubting(self, doubt: str) -> "DraftRow":
        return replace(self, doubts=(*self.doubts, doubt))


@dataclass(frozen=True, kw_only=True)
class FinanceDraft:
    likelihood: Likelihood
    rows: tuple[DraftRow, ...] = ()
    fields: dict[str, tuple[str, ...]] = field(default_factory=dict)  # The prompt file's fields, with their choices.
    aliases: dict[str, str] = field(default_factory=dict)
    is_edited: bool = False  # The user has changed the prompt file.
