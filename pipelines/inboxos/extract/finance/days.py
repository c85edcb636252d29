"""A paper's own date, and the date by which it is to be paid."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

from inboxos.extract.finance.draft import Finding
from inboxos.extract.finance.kinds import kind_in
from inboxos.extract.finance.papers import Paper
from inboxos.extract.finance.words import facts as words
from inboxos.extract.values.candidate import Candidate
from inboxos.extract.values.labels import fold

_NEAREST = 6  # Words before a date that may tell what it is.
_RECENT = timedelta(days=7)
_BY_PRECEDENCE = (
    (words.ISSUED, "issued"),
    (words.DUE_ON, "due"),
    (words.ORDERED, "ordered"),
    (words.OTHER_DAY, "other"),
    (words.PAID_ON, "paid"),
    (words.DATE, "date"),
)
_ORDER = ("issued", "dated", "date", "paid", "ordered")
_ORDER_BY_KIND = {
    "order": ("ordered", "issued", "date", "dated", "paid"),
    "receipt": ("paid", "issued", "dated", "date", "ordered"),
    "payment": ("paid", "date"),
    "refund": ("issued", "date"),
}


def _role_of(label: str) -> str:
    near = fold(label).split()[-_NEAREST:]
    # The words closest to the date speak first: "invoice date 1 May, due date".
    for text in (" ".join(near[-2:]), " ".join(near)):
        role = next((role for names, role in _BY_PRECEDENCE if names.within(text)), "")
        if role and (role != "date" or len(near) <= 2):
            return role
    if role:
        return role
    if words.DATED.gap(" ".join(near)) == 0 and (kind := kind_in(label[-70:])):
        return {"order": "ordered", "payment": "paid", "quote": "other"}.get(kind, "dated")
    return ""


def _role(day: Candidate) -> str:
    if day.after.startswith(("-", "–")) and not day.after[1:].strip()[:1].isalpha() or day.label.endswith(("-", "–")):
        return "other"  # One end of a period.
    return _role_of(day.label) or _role_of(day.heading)


def find_days(paper: Paper, days: Sequence[Candidate], kind: str) -> tuple[Finding, Finding]:
    """Date and Due_Date."""
    by_role: dict[str, list[Candidate]] = {}
    for day in days:
        by_role.setdefault(_role(day), []).append(day)
    labelled = next((by_role[role] for role in _ORDER_BY_KIND.get(kind, _ORDER) if role in by_role), [])
    loose = [day for day in by_role.get("", []) if _stands_alone(day)]
    own = _labelled(paper, labelled, days) if labelled else _unlabelled(paper, loose, days)
    return own, _due(by_role.get("due", []), own)


def _stands_alone(day: Candidate) -> bool:
    """As at the head of a letter: by itself, or after the name of a town."""
    line = day.passage.text.split("\n", day.line + 1)[day.line]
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
    past = [day for day in loose if not sent or date.fromisoformat(day.value) <= sent + timedelta(days=1)]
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
