"""Days that are not written as a whole date: tomorrow, Friday, in 7 days, March 5-12. Their values are ISO dates."""

import re
from dataclasses import replace
from datetime import MAXYEAR, timedelta

from inboxos.extract.values.candidate import Candidate, Passage
from inboxos.extract.values.dates import find_dates
from inboxos.extract.values.layout import Spot, place
from inboxos.extract.values.scan import all_spots

_WEEKDAYS = (
    "monday montag lundi lunes lunedì maandag",
    "tuesday dienstag mardi martes martedì dinsdag",
    "wednesday mittwoch mercredi miércoles mercoledì woensdag",
    "thursday donnerstag jeudi jueves giovedì donderdag",
    "friday freitag vendredi viernes venerdì vrijdag",
    "saturday samstag samedi sábado sabato zaterdag",
    "sunday sonntag dimanche domingo domenica zondag",
)
_WEEKDAY_OF = {name: number for number, names in enumerate(_WEEKDAYS) for name in names.split()}
_DAYS_AHEAD = {
    **dict.fromkeys(("today", "tonight", "heute", "ce soir", "hoy", "oggi", "stasera", "vandaag", "vanavond"), 0),
    **dict.fromkeys(("tomorrow", "demain", "domani"), 1),
}
# Not a day that a date follows, nor one that may lie in another week.
_NAMED_DAY = re.compile(
    r"(?i)(?<!next )(?<!last )(?<!black )(?<!cyber )(?<!nächsten )(?<!próximo )"
    rf"\b(?:{'|'.join((*_WEEKDAY_OF, *_DAYS_AHEAD))})\b"
    r"(?!,? (?:\w{2,9}\.? )?\d\d?(?![\d:]|\.\d\d\b(?!\.)| ?(?:[ap]m|h|uhr|[ecmp]t)\b))"
    r"(?! (?:next|prochain|prossim|nächste|volgende))"
)
_DAY_COUNT = re.compile(r"(?i)(?<![\w.,-])(\d\d?) (?:more )?(?:days|tagen?|jours|días|giorni|dagen)\b")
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
    """Each number of days, as the date that lies so long after the mail's."""
    return [day for spot in all_spots(passage, _DAY_COUNT) for day in _after(passage, spot, int(spot.match[1]))]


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
