"""A paper's own date, and the date by which it is to be paid."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise

from inboxos.extract.finance.draft import Finding
from inboxos.extract.finance.kinds import PRICED, kind_in
from inboxos.extract.finance.papers import Paper
from inboxos.extract.finance.words import facts as words
from inboxos.extract.values.candidate import Candidate
from inboxos.extract.values.labels import fold
from inboxos.extract.values.layout import cells_of, lines_of, loose_labels

_NEAREST = 6  # Words before a date that may tell what it is.
_DAY = timedelta(days=1)
_RECENT = timedelta(days=7)
_MONTH = timedelta(days=31)
_HEAD = 6  # Lines with text.
_TOWN = re.compile(r"(?:Fait à )?[A-ZÀ-Ý][^\d,:]{2,25},(?: (?:den|am|le|a|il|lì|dnia|dn\.))?")  # Bremen, den 3. Mai
_RANGE = re.compile(r"(?:[-–]|to|al|au|bis|t/m|tot) ?\d+[./-]")
_NUMBERED = re.compile(r"([^\d\t]{3,30}) [\w/-]{0,12}\d{3}[\w/-]{0,20}[ (,/–-]{0,3}$")
_CLOCK = re.compile(r"\b\d\d?[:h]\d\d\b")
_YEAR = re.compile(r"(?:\d{4}|[./-]\d\d?[./-]\d\d|[A-Za-z]-\d\d)$")
_BY_PRECEDENCE = (
    (words.ISSUED, "issued"),
    (words.DUE_ON, "due"),
    (words.ORDERED, "ordered"),
    (words.OTHER_DAY, "other"),
    (words.PAID_ON, "paid"),
)
_ORDER = ("issued", "dated", "date")
_ORDER_BY_KIND = {
    "order": ("issued", "ordered", "date", "dated", "paid"),
    "receipt": ("paid", "issued", "dated", "date", "ordered"),
    "payment": ("paid", "date"),
    "refund": ("credited", "issued", "date"),
    "reminder": ("date",),
}


def _role_of(label: str) -> str:
    near = fold(label).split()[-_NEAREST:]
    if words.OTHER_PAPER.within(" ".join(near[-4:])):
        return "other"
    if near and words.UP_TO.gap(" ".join(near[-2:])) == 0 and not words.DUE_ON.within(" ".join(near)):
        return "other"
    # The words closest to the date speak first, as in "date of invoice 1 May, due date".
    for text in (" ".join(near[-2:]), " ".join(near)):
        if role := next((role for names, role in _BY_PRECEDENCE if names.within(text)), ""):
            return role
    own = fold(re.split(r"\d\S*|[,;] |(?i:^(?:number|nummer|no|nr)\.? ?/)", label)[-1])
    if own and not words.DATE.pattern.sub("", words.TIME.pattern.sub("", own)).strip() and words.DATE.within(own):
        return "date"  # Nothing but the word: "Date of visit" is another day.
    if words.DATED.gap(" ".join(near)) == 0 and (kind := kind_in(" ".join(label.split()[-_NEAREST:]))):
        return {"order": "ordered", "payment": "paid", "refund": "credited", "quote": "other"}.get(kind, "dated")
    return ""


def _role(day: Candidate, total: Candidate | None) -> str:
    if _RANGE.match(day.after) or re.fullmatch(r".*\d ?[-–]", day.label):
        return "other"  # One end of a period.
    lines = lines_of(day.passage.text)
    line = lines[day.line][:400]
    label = lines[day.line - 1][-80:] + day.label if day.label.startswith("/") else day.label
    if "/" in label and any(_role_of(name) == "issued" for name in label.split("/")[-2:]):
        return "issued"  # Invoice date / Delivery date
    role = _role_of(label) or _role_of(day.heading)
    if role == "date" and day.label not in line and PRICED.search(line[-30:]):
        return "listed"  # The first of a column, which may be the day of one item.
    if not role and day.passage.part != "body" and _TOWN.fullmatch(day.label) and day.label in line and not day.after:
        return "date"
    if not role and day.passage.part != "body" and not day.after.strip(")") and _follows_number(day):
        return "dated"
    if not role and day.passage.part != "body" and (loose := set(map(_role_of, loose_labels(day))) - {""}):
        return "issued" if loose == {"issued"} else ""
    is_with_total = total is not None and (total.passage, total.line) == (day.passage, day.line)
    return "paid" if not role and is_with_total and words.ON.gap(fold(day.label)) == 0 else role


def _is_booked_on(day: Candidate) -> bool:
    label = fold(day.label)
    return words.ON.gap(label) == 0 and words.BOOKED.within(label) and _age(day) <= _RECENT


def _follows_number(day: Candidate) -> bool:
    """As in "Invoice 17 (3 May)", or with a break of the line in "Invoice no. 17 of 3 May"."""
    label = day.label
    if words.DATED.pattern.fullmatch(fold(label)) and fold(label) != "from":
        label = lines_of(day.passage.text)[max(0, day.line - 1)][-80:]
    elif words.NUMBER.pattern.match(fold(label)) and words.DATED.gap(fold(label)) == 0:
        label = f"{lines_of(day.passage.text)[max(0, day.line - 1)][-24:]} {label.rpartition(' ')[0]}"
    numbered = _NUMBERED.search(label)
    return bool(numbered and words.REFERENCES["invoice"].within(fold(numbered[1])) and _role_of(numbered[1]) != "other")


def find_days(
    paper: Paper, days: Sequence[Candidate], kind: str, total: Candidate | None = None
) -> tuple[Finding, Finding]:
    """Date and Due_Date."""
    by_role: dict[str, list[Candidate]] = {}
    for day in days:
        role = _role(day, total)
        if not role and kind == "payment" and _is_booked_on(day):
            role = "paid"
        is_to_come = role in ("", "listed", "paid", "dated", "credited") and _is_after_mail(day)
        by_role.setdefault("other" if is_to_come else role, []).append(day)
    role = next((role for role in _ORDER_BY_KIND.get(kind, _ORDER) if role in by_role), "")
    if role:
        own = _labelled(by_role[role], days)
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


def _is_beside_an_order(day: Candidate) -> bool:
    """Whether its head is a bare "Date" that follows one such as "Order no."."""
    above = lines_of(day.passage.text)[max(0, day.line - 2) : day.line]
    heads = (fold(first) for line in above for first, second in pairwise(cells_of(line[:400])) if _is_head(second, day))
    return any(map(words.REFERENCES["order"].within, heads))


def _is_head(cell: str, day: Candidate) -> bool:
    return cell in (day.label, day.heading) and _role_of(cell) == "date"


def _labelled(found: list[Candidate], days: Sequence[Candidate]) -> Finding:
    found = [day for day in found if not _is_beside_an_order(day)] or found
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
