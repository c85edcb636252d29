"""The views that `setup` makes, in terms that both SQL and NocoDB can express."""

from dataclasses import dataclass
from enum import Enum, auto

from inboxos.modules import Module
from inboxos.rows import FieldType


class Test(Enum):
    CHECKED = auto()
    EMPTY = auto()
    ONE_OF = auto()
    TODAY_OR_LATER = auto()


@dataclass(frozen=True)
class Condition:
    column: str
    type: FieldType
    test: Test
    values: tuple[str, ...] = ()


@dataclass(frozen=True)
class View:
    title: str
    sort_by: str
    conditions: tuple[Condition, ...]


def _coming(title: str, column: str, *further: Condition) -> View:
    return View(title, column, (Condition(column, FieldType.DATE, Test.TODAY_OR_LATER), *further))


VIEWS = (
    View("Needs review", "Received", (Condition("Needs_Review", FieldType.FLAG, Test.CHECKED),)),
    _coming(
        "Bills due",
        "Due_Date",
        Condition("Kind", FieldType.CHOICE, Test.ONE_OF, ("invoice", "reminder")),
        Condition("Direction", FieldType.CHOICE, Test.ONE_OF, ("out",)),
        Condition("Duplicate_Of", FieldType.LINE, Test.EMPTY),
    ),
    _coming("Live offers", "Expires"),
    _coming("Follow-ups", "Follow_Up_Date"),
)


def views_of(module: Module) -> list[View]:
    """The views whose columns this module has."""
    has = {(column.name, column.type) for column in module.columns}
    return [view for view in VIEWS if all((each.column, each.type) in has for each in view.conditions)]
