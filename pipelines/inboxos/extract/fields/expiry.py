"""An offer's last day, told from the other dates of its small print."""

import re
from dataclasses import replace

from inboxos.extract.compact import sentences
from inboxos.extract.fields import words
from inboxos.extract.fields.generic import choose, days_to_come
from inboxos.extract.finance.draft import Finding
from inboxos.extract.letter import Letter
from inboxos.extract.values.candidate import Candidate
from inboxos.extract.values.days import DAY_COUNT, find_day_counts, find_period_ends, find_range_ends, find_short_dates
from inboxos.extract.values.labels import Words, fold, labelled
from inboxos.extract.values.layout import lines_of

_MOST_DAYS = 200
_TAKING = words.CODE + words.ENTER + words.VALID
_AN_OFFER = words.THE_OFFER + words.CODE
_YOURS_RUNS_OUT = re.compile(r"\byour ((?:\w+ ){1,2})(?:expires?|ends|renews)(?: on)?$")
_RUNS_OUT = words.VALID + Words("only")
_CLOCK = re.compile(r"(?i)\d\d?(?:[:.h]\d\d(?::\d\d)? ?(?:[ap]\.?m\b\.?)?| ?[ap]\.?m\b\.?)(?: [a-z]{1,3}t\b)?")
_RANGE_MARK = re.compile(
    r"(?i)(?:[-–]|to|through|until|bis(?: zum)?|au|al|t/m) ?(?:[^\W\d]{3,9}\.? )?\d\d?(?![\d:%]| ?(?:%|[ap]m|uhr|h\b))"
)


def read_expiry(letter: Letter, code: str | None) -> Finding:
    days = [day for passage in (letter.body, letter.title) for day in days_to_come(passage)[:_MOST_DAYS]]
    ends = list(filter(_ends_the_offer, days))
    for passage in (letter.body, letter.title):
        ends += filter(_ends_the_offer, [*find_short_dates(passage), *find_period_ends(passage)][:_MOST_DAYS])
        ends += filter(_is_valid_for, [*find_range_ends(passage), *find_day_counts(passage)][:_MOST_DAYS])
    ranked = [(_rank(day, code), day) for day in ends if not _is_of_something_else(day)]
    ranked.sort(key=lambda pair: pair[0])
    best = [day for rank, day in ranked if rank == ranked[0][0]]
    return choose("Expires", best, [*(day for _, day in ranked), *days])


def _rank(day: Candidate, code: str | None) -> tuple[bool, ...]:
    """The lowest is the likeliest. A date is surer than "tonight", which may be a way of hurrying the reader."""
    written, lead = day.words.removeprefix(day.label), _lead(day)
    is_dated = any(map(str.isdigit, written)) and not DAY_COUNT.search(written)
    is_of_the_code = bool(code) and (words.CODE.within(lead) or fold(code or "") in lead)
    return not is_dated, words.SIDE_OFFER.within(lead), not is_of_the_code, not words.VALID.within(lead)


def _ends_the_offer(day: Candidate) -> bool:
    """In "valid from 1 May to 9 May", that is the second date."""
    label = fold(day.label)
    if _RANGE_MARK.match(_CLOCK.sub("", day.after, count=1).lstrip()) or words.FROM.gap(label) == 0:
        return False
    closes_a_range = words.RANGE.gap(label) in (0, 1) or day.label.endswith(("-", "–"))
    if closes_a_range and (words.EXPIRY.within(_lead(day)) or words.FROM.within(_lead(day))):
        return True
    timeless = replace(day, label=_CLOCK.sub("", day.label))
    bare = replace(day, label=fold(words.FILLER.pattern.sub("", fold(timeless.label))))
    if labelled([timeless], words.VALID, reach=5) or labelled([timeless, bare], words.DEADLINE, reach=1):
        return True
    return _is_the_only_day(day) or bool(words.IS_THE_LAST_DAY.pattern.match(fold(day.after)))


def _is_valid_for(span: Candidate) -> bool:
    if words.VALID.gap(fold(span.label)) in (0, 1, 2):
        return True
    if words.WITHIN.gap(fold(span.label)) == 0 and _TAKING.within(_lead(span)):
        return True
    return bool(_RUNS_OUT.pattern.match(fold(span.after)))


def _is_the_only_day(day: Candidate) -> bool:
    return words.ONLY.within(" ".join([*fold(day.label).split()[-1:], *fold(day.after).split()[:1]]))


def _is_of_something_else(day: Candidate) -> bool:
    """Such as the last day of travel, when the words for taking the offer do not stand closer."""
    owned = _YOURS_RUNS_OUT.search(_lead(day))
    if owned and owned[1].replace(" ", "").isalpha() and not _AN_OFFER.within(owned[1]):
        return True
    other, taking = words.NOT_THE_OFFER.gap(_lead(day)), words.TAKING_THE_OFFER.gap(_lead(day))
    return other is not None and other < 8 and (taking is None or other <= taking)


def _lead(day: Candidate) -> str:
    """Its sentence as far as the date. A label reaches back only to the date before."""
    line, written = lines_of(day.passage.text)[day.line], day.words.removeprefix(day.label).strip()
    end = max(0, line.find(written, max(0, line.find(day.label))))
    return fold(sentences(line[max(0, end - 160) : end].strip() or day.label)[-1])
