"""Rows, cells and columns: the words shared by the readers and the tables."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from decimal import Decimal
from enum import StrEnum

Cell = str | bool | None
"""A cell as JSON has it: an ISO date, money as a decimal string, a flag, text, or None when empty."""
Cells = dict[str, Cell]

LONGEST_TEXT = 20_000  # Characters in a cell: under Excel's 32,767 and NocoDB's 100,000 UTF-16 units.
LONGEST_LINE = 1000


class FieldType(StrEnum):
    LINE = "line"  # A name or a few words.
    TEXT = "text"  # Sentences, or a list with one entry to a line.
    CHOICE = "choice"
    AMOUNT = "amount"
    CURRENCY = "currency"
    DATE = "date"
    TIME = "time"  # An instant in UTC, as 2025-03-04T09:30:00Z.
    REFERENCE = "reference"
    CODE = "code"
    PHONE = "phone"
    EMAIL = "email"
    LINK = "link"
    LINKS = "links"  # One to a line.
    FLAG = "flag"


@dataclass(frozen=True)
class Column:
    name: str
    type: FieldType
    choices: tuple[str, ...] = ()


LEADING_COLUMNS = (
    Column("Subject", FieldType.LINE),
    Column("From", FieldType.LINE),
    Column("Received", FieldType.TIME),
)
TRAILING_COLUMNS = (
    Column("Needs_Review", FieldType.FLAG),
    Column("Review_Reason", FieldType.TEXT),
    Column("Evidence", FieldType.TEXT),
    Column("Method", FieldType.CHOICE, ("declared", "rules", "model")),
    Column("Documents", FieldType.TEXT),
    Column("Eml", FieldType.LINE),
    Column("Message_ID", FieldType.LINE),
    Column("Key", FieldType.LINE),
)


@dataclass(frozen=True, kw_only=True)
class Item:
    """What a reader found for one row: the module's fields, Method, Evidence, Needs_Review and Review_Reason."""

    cells: Cells
    part: str = "body"
    """"body", or the SHA-256 of the file it came from. With `reference`, this keeps an item's number across replays."""
    reference: str | None = None
    marks: tuple[str, ...] = ()
    """Items of one module that share a mark tell of one event: all but the earliest get `Duplicate_Of`."""


@dataclass(frozen=True, kw_only=True)
class Reading:
    """Which modules a mail belongs to, and the items of those that were extracted."""

    modules: tuple[str, ...]
    items: dict[str, list[Item]] = field(default_factory=dict)


@dataclass(frozen=True)
class Written:
    """What we remember of one row in one table. A cell that equals any version is ours; any other was edited."""

    versions: list[Cells]  # The last one that surely arrived, then any that may have.
    delivered: bool  # The row surely reached the table, so if it is missing, a person deleted it.


def row_key(mail_key: str, number: int) -> str:
    return f"{mail_key}-{number}"


def mail_key_of(key: str) -> str:
    return key.partition("-")[0]


def format_time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def format_amount(amount: Decimal, currency: str | None) -> str:
    """The amount with its currency's minor digits (two when unknown). Further digits are kept, never rounded away."""
    from babel.numbers import get_currency_precision

    digits = get_currency_precision(currency) if currency else 2
    return f"{amount:.{max(digits, -int(amount.normalize().as_tuple().exponent))}f}"


def canonical(columns: Iterable[Column], cells: Mapping[str, object]) -> Cells:
    """These columns of a row in the one form that is compared and exported, whatever types a database gave them.

    What does not fit its column, as a person may type it, stays as text.
    """
    currency = cells.get("Currency")
    return {
        column.name: _canonical(column.type, cells.get(column.name), str(currency) if currency else None)
        for column in columns
    }


def _canonical(kind: FieldType, value: object, currency: str | None) -> Cell:
    if kind is FieldType.FLAG:
        return str(value).lower() in ("1", "true")
    if value is None or value == "":
        return None
    text = str(value)
    try:
        if kind is FieldType.AMOUNT and abs((amount := Decimal(text)).adjusted()) < 100:
            return format_amount(amount, currency)
        if kind is FieldType.DATE:
            return date.fromisoformat(text[:10]).isoformat()
        if kind is FieldType.TIME:
            moment = datetime.fromisoformat(text)
            return format_time(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    except (ValueError, TypeError, ArithmeticError):
        return text
    return storable(text)


def storable(text: str) -> str:
    """Without NUL, which Postgres refuses, and halves of surrogate pairs, which JSON and every database do."""
    return text.replace("\0", "").encode(errors="replace").decode()
