"""How likely a paper is to record a real charge or payment."""

import re

from inboxos.extract.finance.draft import Likelihood
from inboxos.extract.finance.kinds import ANY_KIND, Title
from inboxos.extract.finance.papers import Paper
from inboxos.extract.finance.roles import Figure, Role
from inboxos.extract.finance.words import amounts
from inboxos.extract.finance.words import papers as words
from inboxos.extract.values.labels import fold

_HINTS = words.DEALING + words.WAITING + ANY_KIND + amounts.GRAND + amounts.TOTAL
_MONEY = re.compile(r"\d[.,]\d\d\b|[$€£¥₹円]|\b(?:kr|EUR|USD|CHF|GBP|JPY|KWD|Rs)\b")
_LONG_MAIL = 6_000  # Characters. A notice that an invoice is waiting is short.


def is_worth_reading(paper: Paper) -> bool:
    """A cheap first look, which most mail fails."""
    if paper.is_file or ANY_KIND.within(fold(paper.subject)):
        return True
    if paper.is_talk or not _MONEY.search(paper.passage.text):
        return len(paper.passage.text) < _LONG_MAIL and words.WAITING.within(paper.folded)
    return _HINTS.within(paper.folded)


def judge(
    paper: Paper, title: Title, total: Figure | None, *, has_number: bool, is_proven: bool
) -> tuple[Likelihood, str]:
    """The likelihood, and why a "maybe" is no more than that."""
    subject = "" if paper.is_file else fold(paper.subject)
    phrases = len(words.DEALING.all_within(paper.folded))
    tabled = total is not None and not total.in_prose and total.role not in (Role.UNKNOWN, Role.AMOUNT, Role.BALANCE)
    named = 0 if title.kind in ("", "quote") else 2 if title.is_own else 1
    signs = named + has_number + min(phrases + is_proven, 2)
    if title.kind == "quote":
        asks = title.is_own and tabled and "forma" in title.words.lower()
        return ("maybe", "It is a pro forma invoice, which charges nothing yet.") if asks else ("no", "")
    if words.SHIPPING.within(subject) and title.kind in ("", "order"):
        return ("maybe", "It is a shipping notice that names a total.") if tabled and has_number else ("no", "")
    if (
        words.ADVERT.within(subject)
        and not (tabled and has_number)
        and title.kind in ("", "order", "payment", "refund")
    ):
        return "no", ""
    if total is None:
        return _without_total(paper, title, phrases, has_number)
    if paper.is_talk and not paper.is_file:
        return ("maybe", "It is a reply that speaks of money.") if signs >= 3 else ("no", "")
    if words.NOT_CHARGED.within(subject) and title.kind not in ("refund", "reminder", "invoice", "receipt"):
        return ("maybe", "The money may not have been charged.") if signs >= 2 else ("no", "")
    if signs + tabled >= 3 and (has_number or phrases or (tabled and named + is_proven >= 2)) and (named or tabled):
        return "yes", ""
    return (
        ("maybe", "It may not be a receipt or an invoice.")
        if signs + tabled >= 3
        or (named == 2 and title.place)
        or (tabled and has_number)
        or (named and total.role is Role.PAID)
        else ("no", "")
    )


def _without_total(paper: Paper, title: Title, phrases: int, has_number: bool) -> tuple[Likelihood, str]:
    if paper.is_file:
        is_likely = title.kind and (title.is_own or paper.note) and (has_number or phrases or not paper.passage.text)
        reason = f"The file could not be read ({paper.note})." if paper.note else ""
        return ("maybe", reason) if is_likely else ("no", "")
    waits = words.WAITING.within(f"{fold(paper.subject)} {paper.folded[:1_500]}")
    in_subject = bool(title.kind and title.place)
    if paper.is_talk:
        is_likely = waits and in_subject and has_number
    elif title.kind in ("order", "payment", "refund"):
        is_likely = (in_subject and has_number + phrases > 0) or (has_number and phrases > 0)
    else:
        is_named = in_subject and (has_number or phrases > 1 or len(paper.subject.split()) < 5)
        is_likely = is_named or (waits and (bool(title.kind) or has_number or phrases > 0))
    return ("maybe", "") if is_likely else ("no", "")
