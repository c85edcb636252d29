"""What a person types at a prompt, as a cell of a field's type."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime
from decimal import Decimal

from babel.numbers import NumberFormatError, get_currency_precision, list_currencies, parse_decimal

from inboxos.errors import RefusedError
from inboxos.extract.values.currencies import UNIT, code_of
from inboxos.modules import Field
from inboxos.rows import LONGEST_LINE, LONGEST_TEXT, Cell, FieldType, format_amount, format_time

_FLAGS = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}
_LINK = r"https?://[^\s/]+\S*"
_SHAPES = {
    FieldType.EMAIL: (r"[^\s@<>]+@[^\s@<>.]+(\.[^\s@<>.]+)+", "Give an address such as name@example.com."),
    FieldType.PHONE: (r"(?=(\D*\d){5})\+?[\d ()./-]+( ?(x|ext\.?) ?\d+)?", "Give a number such as +44 20 7946 0000."),
    FieldType.LINK: (_LINK, "Give a link that starts with https:// or http://."),
    FieldType.LINKS: (rf"{_LINK}(\s+{_LINK})*", "Give links that start with https:// or http://, with spaces between."),
}


def typed_cell(field: Field, text: str, currency: Cell = None) -> Cell:
    """Text that does not fit raises RefusedError, which says what would. `currency` is the row's."""
    text, kind = text.strip(), field.type
    longest = LONGEST_TEXT if kind in (FieldType.TEXT, FieldType.LINKS) else LONGEST_LINE
    if len(text) > longest:
        raise RefusedError(f"{field.name} holds at most {longest:,} characters.")
    if not text:
        return False if kind is FieldType.FLAG else None
    if kind in _SHAPES and not re.fullmatch(_SHAPES[kind][0], text, re.IGNORECASE):
        raise RefusedError(_SHAPES[kind][1])
    match kind:
        case FieldType.AMOUNT:
            return _amount(text, str(currency) if currency else None)
        case FieldType.CURRENCY:
            return _currency(text)
        case FieldType.DATE | FieldType.TIME:
            return _moment(text, kind)
        case FieldType.CHOICE:
            return _one_of(text, {choice.casefold(): choice for choice in field.choices})
        case FieldType.FLAG:
            return _one_of(text, _FLAGS)
        case FieldType.LINKS:
            return "\n".join(text.split())
    return text


def _one_of(text: str, options: Mapping[str, Cell]) -> Cell:
    if text.casefold() not in options:
        raise RefusedError(f"Give one of: {', '.join(options)}.")
    return options[text.casefold()]


def _amount(text: str, currency: str | None) -> str:
    named = {code_of(unit) for unit in re.findall(UNIT, text)} - {None, currency}
    if named:
        raise RefusedError(
            f"The row's Currency is {currency or 'empty'}. Correct that first, or give the number alone."
        )
    digits = re.sub(r"(?<=\d)[\s'’](?=\d{3}\b)", "", re.sub(UNIT, "", text).strip())
    readings: set[Decimal] = set()
    if re.fullmatch(r"-?[0-9][0-9.,]{0,19}", digits):
        for locale in ("en", "en_IN", "de"):
            with suppress(NumberFormatError):
                readings.add(parse_decimal(digits, locale, strict=True))
    if len(readings) > 1 and currency and get_currency_precision(currency) == 3 and "." in digits:
        readings = {Decimal(digits)}
    if len(readings) > 1:
        raise RefusedError("That could be thousands or decimals. Write it as 1250 or 1.25.")
    if not readings:
        raise RefusedError("Give a number such as 1250.50.")
    return format_amount(readings.pop(), currency)


def _currency(text: str) -> str:
    code = code_of(text) or text.upper()
    if code not in list_currencies():
        raise RefusedError("Give a currency's three-letter code, such as EUR or USD.")
    return code


def _moment(text: str, kind: FieldType) -> str:
    try:
        if kind is FieldType.DATE:
            return date.fromisoformat(text).isoformat()
        moment = datetime.fromisoformat(text)
        return format_time(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    except (ValueError, OverflowError):
        form = "a real day as YYYY-MM-DD" if kind is FieldType.DATE else "a real time in UTC as YYYY-MM-DD HH:MM"
        raise RefusedError(f"Give {form}.") from None
