"""A paper's own date, and the date by which it is to be paid."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from inboxos.extract.finance.draft import Finding
from inboxos.extract.finance.kinds import kind_in
from inboxos.extract.finance.papers import Paper
from inboxos.extract.finance.words import facts as words
from inboxos.extract.values.candidate import Candidate
from inboxos.extract.values.labels import fold
from inboxos.extract.values.layout import lines_of

_NEAREST = 6  # Words before a date that may tell what it is.
_RECENT = timedelta(days=7)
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
    # The words closest to the date speak first, as in "date of invoice 1 May, due date".
    for text in (" ".join(near[-2:]), " ".join(near)):
        if role := next((role for names, role in _BY_PRECEDENCE if names.within(text)), ""):
            return role
    own = fold(re.split(r"\d\S*|[,;] ", label)[-1])
    if own and not words.DATE.pattern.sub("", words.TIME.pattern.sub("", own)).strip() and words.DATE.within(own):
        return "date"  # Nothing but the word: "Date of visit" is another day.
    if words.DATED.gap(" ".join(near)) == 0 and (kind := kind_in(" ".join(label.split()[-_NEAREST:]))):
        return {"order": "ordered", "payment": "paid", "refund": "credited", "quote": "other"}.get(kind, "dated")
    return ""


def _role(day: Candidate) -> str:
    if re.match(r"[-–] ?\d+[./-]", day.after) or re.fullmatch(r".*\d ?[-–]", day.label):
        return "other"  # One end of a period.
    return _role_of(day.label) or _role_of(day.heading)


def find_days(paper: Paper, days: Sequence[Candidate], kind: str) -> tuple[Finding, Finding]:
    """Date and Due_Date."""
    by_role: dict[str, list[Candidate]] = {}
    for day in days:
        role = _role(day)
        is_to_come = role in ("paid", "dated", "credited") and _is_after_mail(day)
        by_role.setdefault("other" if is_to_come else role, []).append(day)
    labelled = next((by_role[role] for role in _ORDER_BY_KIND.get(kind, _ORDER) if role in by_role), [])
    loose = [day for day in by_role.get("", []) if _stands_alone(day)]
    related = [day for role in ("issued", "dated", "paid", "ordered") for day in by_role.get(role, [])]
    own = _labelled(paper, labelled, days) if labelled else _unlabelled(paper, loose, days)
    if own.is_fallback and related and kind == "invoice" and related[0].value != own.value:
        own = Finding(related[0], own.options, "It gives the date of the order or payment, but not its own.")
    return own, _due(by_role.get("due", []), own)


def _is_after_mail(day: Candidate) -> bool:
    """A day later is no later: the mail's clock may be in another time zone."""
    sent = day.passage.sent
    return sent is not None and date.fromisoformat(day.value) > sent + timedelta(days=1)


def _stands_alone(day: Candidate) -> bool:
    """As at the head of a letter: by itself, or after the name of a town."""
    line = lines_of(day.passage.text)[day.line]
    return (
        len(line) < 200 and len(fold(day.after).split()) < 6 and (len(day.label.split()) < 4 or day.label not in line)
    )


def _readings(day: Candidate) -> tuple[Candidate, ...]:
    return tuple(replace(day, value=other) for other in day.others)


def _labelled(paper: Paper, found: list[Candidate], days: Sequence[Candidate]) -> Finding:
    best, sent = found[0], paper.passage.sent
    doubt = best.doubt
    # The same day may be written out elsewhere, as in the subject.
    if plain := next(
        (day for day in days if not day.doubt and doubt and day.value in (best.value, *best.others)), None
    ):
        best, doubt = replace(best, value=plain.value, others=()), ""
    elif other := next((day for day in found if day.value != best.value and day.label == best.label), None):
        doubt = f"There is more than one date: {best.value} and {other.value}."
    if sent and date.fromisoformat(best.value) > sent + _RECENT:
        doubt = doubt or "The date is later than the mail."
    return Finding(best, (*_readings(best), *days[:10]), doubt)


def _unlabelled(paper: Paper, loose: list[Candidate], days: Sequence[Candidate]) -> Finding:
    sent = None if paper.is_forward else paper.passage.sent
    past = [day for day in loose if not _is_after_mail(day)]
    mailed = paper.quote(sent.isoformat(), place="Date header") if sent else None
    options = (*(_readings(past[0]) if past else ()), *days[:10], *filter(None, [mailed]))
    if not past:
        doubt = "" if mailed and not paper.is_file else "No date was found in it."
        return Finding(mailed, options, doubt, is_fallback=True)
    best = past[0]
    is_recent = sent is not None and sent - date.fromisoformat(best.value) <= _RECENT
    is_only = paper.is_file and len({day.value for day in past}) == 1
    if is_recent or is_only:
        return Finding(best, options, best.doubt)
    return Finding(best if paper.is_file else mailed or best, options, "It does not say which date is its own.")


def _due(found: list[Candidate], own: Finding) -> Finding:
    """The first due date that is not before the paper's own. One that can be read two ways follows the paper's."""
    if not found:
        return Finding()
    best = found[0]
    readings = [day for day in (best, *_readings(best)) if own.is_fallback or day.value >= (own.value or "")] or [best]
    return Finding(readings[0], (*readings, *found), best.doubt if len(readings) > 1 else "")
