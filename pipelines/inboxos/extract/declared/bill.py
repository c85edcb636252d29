"""An invoice or order as machine-readable data states it, whatever the format."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal


@dataclass(frozen=True, slots=True)
class Stated:
    value: str  # As a cell holds it.
    words: str  # The element's name and its text.


@dataclass(frozen=True, kw_only=True)
class Bill:
    kind: str  # invoice, refund, receipt, or quote for what asks for no payment.
    facts: dict[str, Stated]
    """The total; any of net, tax, rounding, currency, date, due, invoice, order, seller(_email), buyer(_email)."""
    items: tuple[str, ...] = ()


def state(fact: str, name: str, text: str) -> Stated | None:
    """The text of the element `name` as this fact, or None if it has not the fact's form."""
    text = " ".join(text.split())
    value = text
    if fact in ("total", "net", "tax", "rounding"):
        value = str(Decimal(text)) if re.fullmatch(r"[-+]?(?=\.?\d)\d{0,15}(\.\d{0,20})?", text) else ""
    elif fact in ("date", "due"):
        value = _date(text)
    elif fact == "currency":
        value = text.upper() if re.fullmatch("[A-Za-z]{3}", text) else ""
    return Stated(value, f"{name} {text}") if value else None


def _date(text: str) -> str:
    match = re.match(r"(\d{4})-?(\d\d)-?(\d\d)", text)
    try:
        return date(*map(int, match.groups())).isoformat() if match else ""
    except ValueError:
        return ""
