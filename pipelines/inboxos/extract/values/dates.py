"""Dates, in figures or with a month's name. A month with no day is not a date."""

import re
from collections import Counter
from dataclasses import replace
from datetime import date, timedelta
from functools import cache, partial

from inboxos.extract.values.candidate import Candidate, Passage
from inboxos.extract.values.labels import Words, fold
from inboxos.extract.values.layout import Spot, place, spots
from inboxos.extract.values.regions import countries_of, language_of

_LANGUAGES = ("en", "de", "de_AT", "fr", "es", "it", "nl", "pt", "pl", "sv", "da", "nb", "fi")
_ORDINAL = r"(?:st|nd|rd|th|er|º|°|\.)?"
_MONTH = r"[^\W\d_]{3,12}"
_DATE = re.compile(
    r"(?<![\w/])(?<!\d[.,-])(?:"
    r"(?P<y>\d{4})(?P<s>[-/.]|年 ?)(?P<m>\d\d?)(?:(?P=s)|月 ?)(?P<d>\d\d?)(?:日|(?=T\d))?"
    r"|(?P<a>\d\d?)(?P<mark>[-/.]|\. | / | - )(?P<b>\d\d?)(?P=mark)(?P<c>\d{4}|\d\d)"
    r"|(?P<day0>\d\d?)\.(?P<month0>\d\d?)\.(?!\d)"
    rf"|(?P<day1>\d\d?){_ORDINAL}(?:\s(?:of|de)\s|[\s/-]{{0,2}})(?P<month1>{_MONTH})"
    r"(?:\.?,?(?:\sdel?\s|[\s/-]{0,2})(?P<year1>(?:19|20)\d\d)"
    r"|\.?(?:[/-]|,? '?|(?<=\d[a-z]{3}))(?P<short1>\d\d)(?![:.,]\d|\s?[ap]m|h))?"
    rf"|(?P<month2>{_MONTH})\.?[\s-]{{1,2}}(?P<day2>\d\d?)(?:st|nd|rd|th)?"
    r"(?:(?:\s?,\s{0,2}|[\s-]{1,2})(?P<year2>(?:19|20)\d\d)|-(?P<short2>\d\d)(?=\s\d\d:))?"
    r")(?!\d|[.,/:]\d|-\d(?!\d?[./]))(?![^\WT\d])",
    re.IGNORECASE,
)
_LAST_WORD = re.compile(r"\b([^\W\d_]{2,12})\.?,? {1,2}(?:(?:the|den|le) )?$")
_NEXT_WORD = re.compile(rf" (?:de )?({_MONTH})")
_DATE_HEADS = Words("""
    date, dated, due, issued, *datum, fällig*, fecha, vencimiento, data, scadenza, échéance, termin, *dato, check in,
    check out, arrival, departure
""")
_RECENT = timedelta(days=7)
_FURTHEST = timedelta(days=150)


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    months = {"sept": 9, "mrz": 3, "maerz": 3, "fev": 2}
    for language in _LANGUAGES:
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language).items():
                    months.setdefault(fold(name), number)
    return months


@cache
def _weekdays() -> frozenset[str]:
    from babel.dates import get_day_names

    names = [name for language in _LANGUAGES for name in get_day_names("wide", locale=language).values()]
    names += [
        name for language in ("en", "fr", "es", "it") for name in get_day_names("abbreviated", locale=language).values()
    ]
    return frozenset(map(fold, names))


def _with_weekday(spot: Spot) -> Spot:
    """A weekday would otherwise pass for the label, and hide the real one on the line above."""
    start = spot.match.start()
    word = _LAST_WORD.search(spot.match.string, max(spot.since, start - 24), start)
    return replace(spot, lead=len(word[0])) if word and fold(word[1]) in _weekdays() else spot


def _date_head(rank: int, heads: list[str]) -> str:
    """A row's second date stands under the second head that names a date."""
    dated = [head for head in heads if _DATE_HEADS.within(fold(head))]
    return dated[rank] if rank < len(dated) else ""


def find_dates(passage: Passage, *, ahead: bool = False) -> list[Candidate]:
    """The dates in reading order, as ISO text.

    A date with no year takes the one nearest to the mail's date, or with `ahead` (deadlines) the next one. With no
    mail date it is left out.
    """
    found = list(spots(passage, _DATE, _has_month))
    orders = {order for spot in found if (order := _shown_order(spot.match))}
    candidates = []
    ranks: Counter[int] = Counter()
    for spot in found:
        placed = replace(_with_weekday(spot), head_among=partial(_date_head, ranks[spot.line]))
        ranks[spot.line] += 1
        readings, doubt = _read(spot, passage, orders, ahead)
        if readings:
            first, *others = (reading.isoformat() for reading in readings)
            candidates.append(place(passage, placed, first, doubt=doubt, others=tuple(others)))
    return candidates


def ends_in_a_day(text: str) -> bool:
    """Whether a year would complete it, as it would "3 May" or "May 3,"."""
    words = fold(text).split()[-2:]
    return any(word in _months() for word in words) and any(word[0].isdigit() for word in words)


def _has_month(match: re.Match[str]) -> bool:
    name = match["month1"] or match["month2"]
    if not name:
        return True
    month = fold(name)
    if match["month2"] and month == "mar" and (following := _NEXT_WORD.match(match.string, match.end())):
        return fold(following[1]) not in _months()  # Else it is Tuesday, in French, Spanish and Italian: mar. 18 avr.
    return month in _months()


def _shown_order(match: re.Match[str]) -> tuple[str, bool] | None:
    """The separator, and whether the day comes first, for figures that can be read only one way."""
    if not match["a"] or len(_both_ways(match)) != 1 or int(match["a"]) == int(match["b"]):
        return None
    return match["mark"], int(match["a"]) > 12


def _valid(year: int, month: int, day: int) -> list[date]:
    year += 0 if year > 99 else 2000 if year < 70 else 1900
    try:
        return [date(year, month, day)] if 1970 <= year < 2100 else []
    except ValueError:
        return []


def _both_ways(match: re.Match[str]) -> list[date]:
    a, b, year = int(match["a"]), int(match["b"]), int(match["c"])
    return list(dict.fromkeys(_valid(year, b, a) + _valid(year, a, b)))


def _read(spot: Spot, passage: Passage, orders: set[tuple[str, bool]], ahead: bool) -> tuple[list[date], str]:
    match = spot.match
    if match["y"]:
        return _valid(int(match["y"]), int(match["m"]), int(match["d"])), ""
    if match["a"]:
        readings = _both_ways(match)
        if year_first := _year_first(match, readings, passage.sent):
            return year_first + readings, f"{match[0]} may begin with the year."
        if len(readings) < 2:
            return readings, ""
        day_first, sure = _order(match["mark"], readings, passage, orders, ahead)
        readings = readings if day_first else readings[::-1]
        return (readings[:1], "") if sure else (readings, f"{match[0]} may be day first or month first.")
    name = match["month1"] or match["month2"]
    month = _months()[fold(name)] if name else int(match["month0"])
    day = int(match["day0"] or match["day1"] or match["day2"])
    if year := match["year1"] or match["year2"] or match["short1"] or match["short2"]:
        return _valid(int(year), month, day), ""
    return _without_year(month, day, passage.sent, ahead, match[0])


def _year_first(match: re.Match[str], readings: list[date], sent: date | None) -> list[date]:
    """The reading of 25-02-14 that begins with the year, if only that one is near the mail's date."""
    if sent is None or len(match["c"]) > 2 or any(abs(each - sent) <= 3 * _FURTHEST for each in readings):
        return []
    return [each for each in _valid(*map(int, match.group("a", "b", "c"))) if abs(each - sent) <= _FURTHEST]


def _without_year(month: int, day: int, sent: date | None, ahead: bool, words: str) -> tuple[list[date], str]:
    if sent is None:
        return [], ""
    readings = [reading for year in range(sent.year - 1, sent.year + 2) for reading in _valid(year, month, day)]
    readings.sort(key=lambda reading: (ahead and reading < sent - 4 * _RECENT, abs(reading - sent)))
    far = bool(readings) and abs(readings[0] - sent) > _FURTHEST * (2 if ahead else 1)
    return readings[:1], f"{words} has no year." if far else ""


def _order(
    mark: str, readings: list[date], passage: Passage, orders: set[tuple[str, bool]], ahead: bool
) -> tuple[bool, bool]:
    """Whether the day comes first, and whether that is sure. `readings` has the day-first one first."""
    shown = {day_first for other, day_first in orders if other == mark}
    if len(shown) == 1:
        return shown.pop(), True
    if language_of(passage) not in ("en", None):
        return True, True
    countries = countries_of(passage) - {"CA"}  # Canada writes both.
    local = None if not countries or ("US" in countries and len(countries) > 1) else "US" not in countries
    is_weak = countries == {"EU"} and "." not in mark  # American software bills in euros too.
    if local is None and "." in mark:
        local = True
    if sent := passage.sent:
        earliest, latest = (sent - _RECENT, sent + 6 * _RECENT) if ahead else (sent - _RECENT, sent + timedelta(days=1))
        near = [earliest <= reading <= latest for reading in readings]
        # Mail from anywhere may come out of American software, but seldom with nothing American about it.
        is_plausible = local is True and sent not in readings and sent - _FURTHEST <= readings[0] <= latest
        if near[0] != near[1] and (is_weak or not is_plausible):
            return near[0], local in (None, near[0]) or sent in readings
        if local is None:
            return abs(readings[0] - sent) <= abs(readings[1] - sent), False
    return local is not False, local is not None and not is_weak
