"""How likely a paper is to record a real charge or payment."""

import re

from inboxos.extract.finance.draft import Likelihood
from inboxos.extract.finance.kinds import ANY_KIND, Title
from inboxos.extract.finance.papers import Paper
from inboxos.extract.finance.roles import Figure, Role
from inboxos.extract.finance.words import amounts
from inboxos.extract.finance.words import papers as words
from inboxos.extract.values.labels import fold
from inboxos.extract.values.people import looks_like_a_person

_HINTS = words.DEALING + words.WAITING + words.NUMBERED + ANY_KIND + amounts.GRAND + amounts.TOTAL
_SLIGHT_HINTS = _HINTS + amounts.PAID + amounts.AMOUNT + amounts.DUE
_TO_PAY = amounts.GRAND + amounts.DUE
_MONEY = re.compile(r"\d[.,]\d\d\b|[$€£¥₹円]|\b(?:kr|Rs|zł|Kč|Ft|[Ee]uros?|EUR|USD|CHF|GBP|JPY|KWD)\b")
_MOVED = (Role.PAID, Role.REFUNDED)
_OPENING = 500  # Characters.
_LONG_MAIL = 6_000  # Characters. A notice that an invoice is waiting is short.


def is_worth_reading(paper: Paper) -> bool:
    """A cheap first look, which most mail fails."""
    if paper.is_file or ANY_KIND.within(fold(paper.subject)):
        return True
    if paper.is_talk or not _MONEY.search(paper.passage.text):
        return len(paper.passage.text) < _LONG_MAIL and words.WAITING.within(paper.folded)
    hints = _HINTS if len(paper.passage.text) > _LONG_MAIL else _SLIGHT_HINTS
    return hints.within(paper.folded) or words.REFERRING.within(fold(paper.subject))


def judge(
    paper: Paper,
    title: Title,
    total: Figure | None,
    *,
    has_number: bool,
    is_proven: bool,
    is_summed: bool,
    is_priced: bool,
) -> tuple[Likelihood, str]:
    """The likelihood, and why a "maybe" is no more than that.

    The signs of a real charge are a title, a number, the phrases of trade, sums that add up and a total in a table.
    """
    subject = "" if paper.is_file else fold(paper.subject)
    phrases = len(words.DEALING.all_within(paper.folded))
    tabled = total is not None and not total.in_prose and total.role not in (Role.UNKNOWN, Role.AMOUNT, Role.BALANCE)
    named = 0 if not title.kind else 2 if title.is_own else 1
    signs = named + has_number + min(phrases + is_proven, 2) + tabled
    is_vague = title.kind in ("", "order", "payment")
    if title.kind in ("quote", "pro forma"):
        return _maybe(title.kind == "pro forma" and tabled, "It is a pro forma invoice, which charges nothing yet.")
    if words.SHIPPING.within(subject) and (title.kind in ("", "order") or not (title.place or title.is_own or total)):
        return _maybe(tabled and has_number, "It is a shipping notice that names a total.")
    if words.ADVERT.within(subject) and (is_vague or title.kind == "refund") and not (tabled and has_number):
        return _maybe(tabled and phrases > 1, "It may be an advertisement.")
    if total is None:
        if has_number and is_priced and _is_notice(paper):
            return "maybe", ""
        return _without_total(paper, title, phrases + is_priced * paper.is_file, has_number)
    if paper.is_talk and not paper.is_file:
        return _maybe(signs - tabled >= 3, "It is a reply that speaks of money.")
    is_void = not paper.is_file and words.VOID.within(paper.folded[:_OPENING])
    if is_void or (words.NOT_CHARGED.within(subject) and is_vague):
        return _maybe(signs >= 2, "The money may not have been charged.")
    # People write of other people's invoices, and add up costs, in their own words.
    is_chat = not paper.is_file and looks_like_a_person(paper.sender) and not (tabled and (has_number or named == 2))
    is_backed = has_number or (phrases > 0 and named > 0) or (tabled and (phrases > 1 or named + is_proven >= 2))
    is_deal = phrases > 0 or paper.is_file or total.role is Role.PAID or (has_number and is_summed)
    is_deal = is_deal or amounts.PAID.within(fold(total.candidate.label))
    is_aimless = not has_number and not paper.is_file and _may_be_for_anyone(paper, total)
    if signs >= 3 and is_backed and (named or (tabled and is_deal)) and not is_chat and not is_aimless:
        return "yes", ""
    is_hinted = (named == 2 and not paper.is_file) or (tabled and has_number) or (named > 0 and total.role in _MOVED)
    is_hinted = is_hinted or (named == 2 and title.kind in ("invoice", "receipt", "refund"))
    # A machine's notice that lists a sum, or tells of one that was paid, is worth a look.
    is_listed = not total.in_prose and total.candidate.unit != ""
    is_listed = is_listed and (has_number or is_summed or total.candidate.label.endswith(":"))
    is_hinted = is_hinted or (_is_notice(paper) and (is_listed or (total.role in _MOVED and phrases + named > 0)))
    # So is a file with a sum to pay, whatever it calls itself.
    is_hinted = is_hinted or (paper.is_file and tabled and _TO_PAY.within(fold(total.candidate.label)))
    return _maybe(signs >= 3 or is_hinted, "It may not be a receipt or an invoice.")


def _is_notice(paper: Paper) -> bool:
    is_written = paper.is_file or paper.is_talk or looks_like_a_person(paper.sender)
    return not is_written and not words.MAILING.within(paper.folded)


def _may_be_for_anyone(paper: Paper, total: Figure) -> bool:
    """Whether it is a mailing, or its total stands in a sentence that speaks to nobody, as in a story."""
    sentence = fold(f"{total.candidate.label} {total.candidate.after}")
    return words.MAILING.within(paper.folded) or (total.in_prose and not words.ADDRESSING.within(sentence))


def _maybe(is_likely: bool, reason: str = "") -> tuple[Likelihood, str]:
    return ("maybe", reason) if is_likely else ("no", "")


def _without_total(paper: Paper, title: Title, phrases: int, has_number: bool) -> tuple[Likelihood, str]:
    if paper.is_file:
        is_likely = title.kind and (title.is_own or paper.note) and (has_number or phrases or not paper.passage.text)
        reason = f"The file could not be read ({paper.note})." if paper.note else ""
        return _maybe(bool(is_likely), reason)
    waits = words.WAITING.within(f"{fold(paper.subject)} {paper.folded[:1_500]}")
    in_subject = bool(title.kind and title.place)
    if paper.is_talk:
        is_likely = waits and in_subject and has_number
    elif title.kind in ("order", "payment", "refund"):
        is_likely = (in_subject and has_number + phrases > 0) or (has_number and phrases > 0)
    else:
        is_named = in_subject and (has_number or phrases > 1 or len(paper.subject.split()) < 5)
        is_likely = is_named or (waits and (bool(title.kind) or has_number or phrases > 0))
    return _maybe(is_likely)
