"""An offer: its code, its saving, its last day and its link."""

import re
from dataclasses import replace
from datetime import date
from itertools import pairwise

from inboxos.extract.fields import words
from inboxos.extract.fields.generic import choose, find_days
from inboxos.extract.finance.draft import Finding
from inboxos.extract.letter import Letter
from inboxos.extract.values.candidate import Candidate
from inboxos.extract.values.codes import find_codes
from inboxos.extract.values.labels import fold, labelled
from inboxos.extract.values.links import find_links

_SAVING = re.compile(
    r"(?i)(?:(?:up to|bis zu|jusqu.à|hasta(?: un| el)?|fino al?|tot) )?(?P<minus>(?<!\w)[-−–])?(?<![\d.,])"
    r"(?:\d\d?(?:[.,]\d)? ?%|[$€£] ?\d{1,4}(?:[.,]\d\d)?|\d{1,4}(?:[.,]\d\d)? ?(?:€|euros?\b|kr\b|zł|chf\b))"
)


def read_promotions(letter: Letter) -> dict[str, Finding]:
    links = find_links(letter.links)
    found = {
        "Code": _code(letter),
        "Discount": Finding(_discount(letter)),
        "Expires": _expiry(letter),
        "Link": choose("Link", (labelled(links, words.CALL_TO_ACTION, reach=8) or links)[:1], links),
    }
    return found | {name: Finding(value) for name, value in _declared(letter).items()}


def _declared(letter: Letter) -> dict[str, Candidate]:
    values = dict(letter.offer)
    try:
        values["Expires"] = date.fromisoformat(values.get("Expires", "")[:10]).isoformat()
    except ValueError:
        values["Expires"] = ""
    return {name: letter.quote(value, letter.offer[name], "schema.org") for name, value in values.items() if value}


def _code(letter: Letter) -> Finding:
    found = [*find_codes(letter.body), *find_codes(letter.title)]
    found = [code for code in found if not words.NOT_A_COUPON.within(fold(code.label[-25:]))]
    # A word in capitals with no digit is a code only where nothing else could stand.
    likely = [
        code
        for code in labelled(found, words.CODE, reach=6)
        if _is_marked(code) or labelled([code], words.CODE, reach=1)
    ]
    likely = [code for code in likely if _is_marked(code) or not code.label.isupper() or not code.after.isupper()]
    entered = [code for code in labelled(found, words.ENTER, reach=0) if code.value.isupper()]
    likely = likely or [code for code in entered if _is_marked(code) or words.AT_CHECKOUT.within(fold(code.after[:40]))]
    others = [code for code in found if code.value.isupper() and _is_marked(code)]
    return choose("Code", likely[:1], [*likely, *others])


def _is_marked(code: Candidate) -> bool:
    alone = code.passage.text.split("\n")[code.line].strip(" *") == code.value
    return alone or code.label.endswith(":") or (code.value.isupper() and any(map(str.isdigit, code.value)))


def _discount(letter: Letter) -> Candidate | None:
    texts = [(letter.subject, "subject"), *((paragraph, "body") for paragraph in letter.paragraphs)]
    for text, place in texts:
        for match in _SAVING.finditer(text):
            before, after = text[max(0, match.start() - 20) : match.start()], text[match.end() : match.end() + 24]
            near = " ".join([*fold(before).split()[-2:], *fold(after).split()[:2]])
            if words.SAVING.within(near) or ("%" in match[0] and (match["minus"] or place == "subject")):
                return letter.quote(match[0].lstrip("-−–"), f"{before}{match[0]}{after}", place)
    for text, place in texts:
        for phrase in words.PERK.phrases:
            if (start := text.lower().find(phrase := phrase.strip())) >= 0:
                return letter.quote(text[start : start + len(phrase)], place=place)
    return None


def _expiry(letter: Letter) -> Finding:
    sent = letter.body.sent.isoformat() if letter.body.sent else ""
    days = [day for passage in (letter.body, letter.title) for day in find_days(passage, ahead=True)]
    # In "valid from 1 May to 9 May" the label stands before the first date and means the second.
    starts = set()
    for index, (first, second) in enumerate(pairwise(list(days))):
        between = fold(second.label)
        joined = (
            words.RANGE.pattern.fullmatch(between)
            or words.DEADLINE.pattern.match(between)
            or second.label == first.label
        )
        if first.line == second.line and first.value < second.value and joined and between.count(" ") < 3:
            starts.add(index)
            days[index + 1] = replace(second, label=f"{first.label} until")
    days = [day for index, day in enumerate(days) if index not in starts and day.value >= sent]
    ends = [day for day in days if labelled([day], words.EXPIRY, reach=4) or _is_the_only_day(day)]
    ends.sort(key=lambda day: (_is_of_something_else(day), not any(map(str.isdigit, day.words[-12:]))))
    return choose("Expires", [day for day in ends[:1] if not _is_of_something_else(day)], days)


def _is_the_only_day(day: Candidate) -> bool:
    return words.ONLY.within(" ".join([*fold(day.label).split()[-1:], *fold(day.after).split()[:1]]))


def _is_of_something_else(day: Candidate) -> bool:
    """Such as the last day of travel, when the words for taking the offer do not stand closer."""
    label = fold(day.label)
    other, taking = words.NOT_THE_OFFER.gap(label), words.TAKING_THE_OFFER.gap(label)
    return other is not None and other < 4 and (taking is None or other < taking)
