"""Days that are not written as a whole date: tomorrow, Friday, in 7 days, March 5-12. Their values are ISO dates."""

import re
from calendar import monthrange
from contextlib import suppress
from dataclasses import replace
from datetime import MAXYEAR, date, timedelta

from inboxos.extract.values.candidate import Candidate, Passage
from inboxos.extract.values.dates import find_dates
from inboxos.extract.values.layout import Spot, place
from inboxos.extract.values.scan import all_spots

_WEEKDAYS = (
    "monday montag lundi lunes lunedì maandag segunda-feira poniedziałku måndag mandag",
    "tuesday dienstag mardi martes martedì dinsdag terça-feira wtorku tisdag tirsdag",
    "wednesday mittwoch mercredi miércoles mercoledì woensdag quarta-feira środy onsdag",
    "thursday donnerstag jeudi jueves giovedì donderdag quinta-feira czwartku torsdag",
    "friday freitag vendredi viernes venerdì vrijdag sexta-feira piątku fredag",
    "saturday samstag samedi sábado sabato zaterdag soboty lördag lørdag",
    "sunday sonntag dimanche domingo domenica zondag niedzieli söndag søndag",
)
_WEEKDAY_OF = {name: number for number, names in enumerate(_WEEKDAYS) for name in names.split()}
_DAYS_AHEAD = {
    **dict.fromkeys(("today", "tonight", "heute", "ce soir", "hoy", "oggi", "stasera", "vandaag", "vanavond"), 0),
    **dict.fromkeys(("hoje", "dziś", "dzisiaj", "idag", "i dag", "ikväll", "i aften", "i kveld", "tänään"), 0),
    **dict.fromkeys(("tomorrow", "demain", "domani", "amanhã", "jutra", "imorgon", "i morgen"), 1),
    **dict.fromkeys(("morgen", "mañana"), 1),
}
# Not a day that a date follows, nor one that may lie in another week.
_NAMED_DAY = re.compile(
    r"(?i)(?<!next )(?<!last )(?<!black )(?<!cyber )(?<!nächsten )(?<!próximo )"
    r"(?!(?<=guten |heute )morgen|(?<=am )morgen|(?<=la |ta )mañana)"  # Morgen and mañana also mean the morning.
    rf"\b(?:{'|'.join((*_WEEKDAY_OF, *_DAYS_AHEAD))})\b"
    r"(?!,? (?:\w{2,9}\.? )?\d\d?(?![\d:]|\.\d\d\b(?!\.)| ?(?:[ap]m|h|uhr|[ecmp]t)\b))"
    r"(?! (?:next|prochain|prossim|nächste|volgende))"
)
DAY_COUNT = re.compile(
    r"(?i)(?<![\w.,-])(?:(\d\d?) (?:more )?(?:days|tagen?|jours|d[ií]as|giorni|dagen?|dagar|dager|dni)"
    r"|(24|48|72) ?(?:hours|hrs|h|stunden|heures|horas|ore|uur|godzin\w?|timm?[ae]r))\b"
)
_SHORT_DATE = re.compile(r"(?<![\w/.,$€£])(\d\d?)(?:/(\d\d?)|\.(\d\d))(?![\w/%]|[.,:]\d|\.(?<=\.\d\d\.)| ?[%€])")
_WEEKEND = r"(?:this|the|dieses|ce|dit|este|questo) (?:week-?end|wochenende|fin de semana|fim de semana)"
_MONTH_END = r"end of (?:the|this) month|monatsende|ende des monats|fin du mois|fin(?:al)? de mes|fine mese"
_PERIOD = re.compile(rf"(?i)\b(?:(?P<weekend>{_WEEKEND})|{_MONTH_END}|(?:end of|ende|fin|fine|eind) (?P<month>\w+))\b")
_USUAL_OFFER = timedelta(days=14)
_LONGEST_OFFER = timedelta(days=100)
_DAY_RANGE = re.compile(r"\b([A-Z][a-z]{2,8}\.?) \d\d? ?[-–] ?(\d\d?(?:, ?\d{4})?)\b")


def find_named_days(passage: Passage) -> list[Candidate]:
    """Today, tomorrow and weekdays: the first such day from the mail's date on."""
    found = []
    for spot in all_spots(passage, _NAMED_DAY) if passage.sent else ():
        name, doubt = spot.match[0].lower(), ""
        ahead = _DAYS_AHEAD.get(name, 0)
        if passage.sent and name in _WEEKDAY_OF:
            ahead = (_WEEKDAY_OF[name] - passage.sent.weekday()) % 7
            doubt = "" if ahead else f"{spot.match[0]} may be the day of the mail or a week later."
        found += _after(passage, spot, ahead, doubt)
    return found


def find_day_counts(passage: Passage) -> list[Candidate]:
    """Each number of days or of hours, as the date that lies so long after the mail's."""
    found = []
    for spot in all_spots(passage, DAY_COUNT):
        days, hours = spot.match.groups()
        doubt = f"{spot.match[0]} may count from another time than the mail's." if hours else ""
        found += _after(passage, spot, int(days) if days else int(hours) // 24, doubt)
    return found


def find_short_dates(passage: Passage) -> list[Candidate]:
    """Figures such as `3/16` and `16.03`, read in whichever order gives a day soon after the mail's."""
    found: list[Candidate] = []
    if (sent := passage.sent) is None:
        return found
    for spot in all_spots(passage, _SHORT_DATE):
        first, second = int(spot.match[1]), int(spot.match[2] or spot.match[3])
        readings = set()
        for month, day in [(second, first), (first, second)] if spot.match[2] else [(second, first)]:
            with suppress(ValueError):
                readings.add(date(sent.year + ((month, day) < (sent.month, sent.day)), month, day))
        if soon := [day for day in sorted(readings) if day - sent <= _LONGEST_OFFER]:
            if soon[0] - sent <= _USUAL_OFFER and soon[-1] - sent > 3 * _USUAL_OFFER:
                del soon[1:]
            doubt = f"{spot.match[0]} may be day first or month first." if soon[1:] else ""
            found.append(place(passage, spot, str(soon[0]), doubt=doubt, others=tuple(map(str, soon[1:]))))
    return found


def find_period_ends(passage: Passage) -> list[Candidate]:
    """The last day of `this weekend`, `the end of the month` and `the end of March`."""
    found: list[Candidate] = []
    if (sent := passage.sent) is None:
        return found
    for spot in all_spots(passage, _PERIOD):
        if spot.match["weekend"]:
            found += _after(passage, spot, 6 - sent.weekday())
            continue
        months = [sent]
        if name := spot.match["month"]:
            is_dated = re.match(r"\.? \d", spot.match.string[spot.match.end() : spot.match.end() + 3])
            firsts = [] if is_dated else find_dates(replace(passage, text=f"28 {name}"), ahead=True)
            months = [date.fromisoformat(day.value) for day in firsts]
        found += [
            place(passage, spot, day.replace(day=monthrange(day.year, day.month)[1]).isoformat()) for day in months
        ]
    return found


def find_range_ends(passage: Passage) -> list[Candidate]:
    """The last day of a range that names its month once, as in `March 5-12`."""
    return [
        place(passage, spot, day.value, doubt=day.doubt)
        for spot in all_spots(passage, _DAY_RANGE)
        for day in find_dates(replace(passage, text=f"{spot.match[1]} {spot.match[2]}"), ahead=True)
    ]


def _after(passage: Passage, spot: Spot, days: int, doubt: str = "") -> list[Candidate]:
    if passage.sent is None or passage.sent.year == MAXYEAR:
        return []
    return [place(passage, spot, (passage.sent + timedelta(days=days)).isoformat(), doubt=doubt)]
