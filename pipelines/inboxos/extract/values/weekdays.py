"""Days that are named by their distance from the mail's date: today, tomorrow, Friday."""

import re
from datetime import timedelta
from itertools import islice

from inboxos.extract.values.candidate import Candidate, Passage
from inboxos.extract.values.layout import MOST_VALUES, Spot, lines_of, place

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
_DAY = re.compile(
    rf"(?<!next )(?<!last )(?<!black )(?<!cyber )(?<!nächsten )(?<!próximo )\b(?:{'|'.join((*_WEEKDAY_OF, *_DAYS_AHEAD))})\b"
    r"(?!,? (?:\w{2,9}\.? )?\d\d?(?![\d:]|\.\d\d\b(?!\.)| ?[ap]m| ?h\b| uhr)| (?:next|prochain|prossim|nächste|volgende))",
    re.IGNORECASE,
)


def find_named_days(passage: Passage) -> list[Candidate]:
    """Each as an ISO date: the first such day from the mail's date on."""
    if passage.sent is None:
        return []
    lines = enumerate(lines_of(passage.text))
    found = []
    for spot in islice(
        (Spot(match, number, 0) for number, line in lines for match in _DAY.finditer(line)), MOST_VALUES
    ):
        name = spot.match[0].lower()
        ahead = (_WEEKDAY_OF[name] - passage.sent.weekday()) % 7 if name in _WEEKDAY_OF else _DAYS_AHEAD.get(name)
        if ahead is not None and passage.sent.year < 9999:
            doubt = (
                f"{spot.match[0]} may be the day of the mail or a week later."
                if name in _WEEKDAY_OF and not ahead
                else ""
            )
            found.append(place(passage, spot, (passage.sent + timedelta(days=ahead)).isoformat(), doubt=doubt))
    return found
