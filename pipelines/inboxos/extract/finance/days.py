"""A paper's own date, and the date by which it is to be paid."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from inboxos.extract.finance.day_roles import is_beside_an_order, is_in_a_row, role_of_day
from inboxos.extract.finance.draft import Finding
from inboxos.extract.finance.papers import Paper
from inboxos.extract.finance.words import facts as words
from inboxos.extract.values.candidate import Candidate
from inboxos.extract.values.labels import fold
from inboxos.extract.values.layout import lines_of

_DAY = timedelta(days=1)
_RECENT = timedelta(days=7)
_MONTH = timedelta(days=31)
_HEAD = 6  # Lines with text.
_CLOCK = re.compile(r"\b\d\d?[:h]\d\d\b")
_YEAR = re.compile(r"(?:\d{4}|[./-]\d\d?[./-]\d\d|[A-Za-z]-\d\d)$")
_ORDER = ("issued", "dated", "date")
_ORDER_BY_KIND = {
    "order": ("issued", "ordered", "date", "dated", "paid"),
    "receipt": ("paid", "issued", "dated", "date", "ordered"),
    "payment": ("paid", "date"),
    "refund": ("credited", "issued", "date"),
    "reminder": ("date",),
}


def _is_booked_on(day: Candidate) -> bool:
    label = fold(day.label)
    return words.ON.gap(label) == 0 and words.BOOKED.within(label) and _age(day) <= _RECENT


def find_days(
    paper: Paper, days: Sequence[Candidate], kind: str, total: Candidate | None = None
) -> tuple[Finding, Finding]:
    """Date and Due_Date."""
    by_role: dict[str, list[Candidate]] = {}
    for day in days:
        role = role_of_day(day, total)
        if not role and kind == "payment" and _is_booked_on(day):
            role = "paid"
        is_loose = role in ("", "listed", "paid", "dated", "credited") or (role == "date" and is_in_a_row(day))
        is_to_come = is_loose and _is_after_mail(day)
        by_role.setdefault("other" if is_to_come else role, []).append(day)
    role = next((role for role in _ORDER_BY_KIND.get(kind, _ORDER) if role in by_role), "")
    if role:
        own = _labelled(by_role[role] + (by_role.get("date", []) if role == "dated" else []), days)
    else:
        own = _unlabelled(paper, by_role.get("listed", []), by_role.get("", []), days)
    related = [day for role in ("issued", "dated", "paid", "ordered") for day in by_role.get(role, [])]
    if (
        own.is_fallback
        and related
        and kind not in ("refund", "reminder")
        and own.value not in [day.value for day in related]
    ):
        best = related[0] if kind == "invoice" or paper.is_file else own.best
        own = Finding(best, (*related, *own.options), "It gives the date of an order or a payment, but not its own.")
    elif kind == "refund" and role == "date" and own.best and not paper.is_file and _age(own.best) > _DAY:
        stamp = next(filter(_is_stamp, by_role.get("", [])[:5]), None)
        own = _labelled([stamp], days) if stamp else replace(own, doubt="The date may be that of the purchase.")
    return own, _due(by_role.get("due", []), own)


def _age(day: Candidate) -> timedelta:
    """How long before the mail it is."""
    return day.passage.sent - date.fromisoformat(day.value) if day.passage.sent else timedelta(0)


def _is_after_mail(day: Candidate) -> bool:
    """A day later is no later: the mail's clock may be in another time zone."""
    return _age(day) < -_DAY


def _stands_alone(day: Candidate) -> bool:
    """As at the head of a letter: by itself, or after the name of a town."""
    line = lines_of(day.passage.text)[day.line]
    return (
        len(line) < 200 and len(fold(day.after).split()) < 6 and (len(day.label.split()) < 4 or day.label not in line)
    )


def _readings(day: Candidate) -> tuple[Candidate, ...]:
    return tuple(replace(day, value=other) for other in day.others)


def _labelled(found: list[Candidate], days: Sequence[Candidate]) -> Finding:
    found = [day for day in found if not is_beside_an_order(day)] or found
    found = found if is_in_a_row(found[0]) else [day for day in found if not is_in_a_row(day)]
    best, doubt = found[0], found[0].doubt
    # The same day may be written out elsewhere, as in the subject.
    if plain := next(
        (day for day in days if not day.doubt and doubt and day.value in (best.value, *best.others)), None
    ):
        best, doubt = replace(best, value=plain.value, others=()), ""
    elif other := next((day for day in found if best.value not in (day.value, *day.others)), None):
        doubt = f"There is more than one date: {best.value} and {other.value}."
    if _age(best) < -_RECENT:
        doubt = doubt or "The date is later than the mail."
    return Finding(best, (*_readings(best), *days[:10]), doubt)


def _unlabelled(paper: Paper, listed: list[Candidate], unknown: list[Candidate], days: Sequence[Candidate]) -> Finding:
    """With no label, a date is trusted for its place at the head of a mail, or because no other can be meant."""
    sent = None if paper.is_forward else paper.passage.sent
    mailed = paper.quote(sent.isoformat(), place="Date header") if sent else None
    if mailed and not paper.is_file:
        if stamp := next(filter(_is_stamp, unknown[:5]), None):
            return Finding(stamp, (*_readings(stamp), *days[:10], mailed), stamp.doubt)
        listed = [day for day in listed if _age(day) >= timedelta(0)]
        unknown = [day for day in unknown if timedelta(0) <= _age(day) <= _MONTH]
    loose = [*listed, *filter(_stands_alone, unknown)]
    values = {day.value for day in (*listed, *unknown)}
    options = (*(_readings(loose[0]) if loose else ()), *days[:10], *filter(None, [mailed]))
    unsure = "It does not say which date is its own."
    if not loose:
        is_plain = mailed and not paper.is_file and (not values or mailed.value in values)
        doubt = "" if is_plain else unsure if values else "No date was found in it."
        best = unknown[0] if unknown and paper.is_file else mailed
        return Finding(best, options, doubt, is_fallback=best is mailed)
    recent = [day for day in loose if paper.is_file and sent and timedelta(0) <= _age(day) <= _RECENT]
    # An account closes with its last entry, and a file is mostly sent when it is new.
    best = max(recent or loose, key=lambda day: day.value) if listed or recent else loose[0]
    is_only = len(values) == 1 and (paper.is_file or bool(listed))
    if is_only or (mailed and best.value == mailed.value):
        return Finding(best, options, best.doubt)
    return Finding(best if paper.is_file or _age(best) <= _RECENT else mailed or best, options, unsure)


def _is_stamp(day: Candidate) -> bool:
    """Whether it stands in full at the head of a mail, and is recent or has a time of day."""
    above = lines_of(day.passage.text)[: day.line]
    if sum(bool(line.strip()) for line in above) >= _HEAD or not (_stands_alone(day) and _YEAR.search(day.words)):
        return False
    is_recent = timedelta(0) <= _age(day) <= _RECENT
    return not day.label.endswith(":") and (is_recent or bool(_CLOCK.search(day.after)))


def _due(found: list[Candidate], own: Finding) -> Finding:
    """The first due date that is not before the paper's own. One that can be read two ways follows the paper's."""
    if not found:
        return Finding()
    best = found[0]
    readings = [day for day in (best, *_readings(best)) if own.is_fallback or day.value >= (own.value or "")] or [best]
    return Finding(readings[0], (*readings, *found), best.doubt if len(readings) > 1 else "")
