"""An offer: its code, its saving, its last day and its link."""

import re
from datetime import date

from inboxos.extract.fields import words
from inboxos.extract.fields.generic import choose, days_to_come
from inboxos.extract.finance.draft import Finding
from inboxos.extract.letter import Letter
from inboxos.extract.values.candidate import Candidate
from inboxos.extract.values.codes import find_codes
from inboxos.extract.values.labels import fold, labelled
from inboxos.extract.values.layout import lines_of
from inboxos.extract.values.links import find_links

_SAVING = re.compile(
    r"(?i)(?:(?:up to|bis zu|jusqu.à|hasta(?: un| el)?|fino al?|tot) )?(?P<minus>(?<!\w)[-−–])?(?<![\d.,])"
    r"(?:\d\d?(?:[.,]\d)? ?%|[$€£] ?\d{1,4}(?:[.,]\d\d)?|\d{1,4}(?:[.,]\d\d)? ?(?:€|euros?\b|kr\b|zł|chf\b))"
)
_RANGE_MARK = re.compile(
    r"(?i)(?:[-–]|to|through|until|bis(?: zum)?|au|al|t/m) ?(?:[^\W\d]{3,9}\.? )?\d\d?(?![\d:%]| ?(?:%|[ap]m|uhr|h\b))"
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
    alone = lines_of(code.passage.text)[code.line].strip(" *") == code.value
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
    days = [*days_to_come(letter.body), *days_to_come(letter.title)]
    ends = [day for day in days if _ends_the_offer(day) and not _is_of_something_else(day)]
    # A date in figures is surer than "tonight", which may be the mail's way of hurrying the reader.
    ends.sort(key=lambda day: not any(map(str.isdigit, day.words.removeprefix(day.label))))
    return choose("Expires", ends[:1], days)


def _ends_the_offer(day: Candidate) -> bool:
    """In "valid from 1 May to 9 May", that is the second date."""
    label, line = fold(day.label), fold(lines_of(day.passage.text)[day.line][:2000])
    if _RANGE_MARK.match(day.after) or words.FROM.gap(label) == 0:
        return False
    closes_a_range = words.RANGE.gap(label) in (0, 1) or day.label.endswith(("-", "–"))
    if closes_a_range and (words.EXPIRY.within(line) or words.FROM.within(line)):
        return True
    return bool(labelled([day], words.EXPIRY, reach=4)) or _is_the_only_day(day)


def _is_the_only_day(day: Candidate) -> bool:
    return words.ONLY.within(" ".join([*fold(day.label).split()[-1:], *fold(day.after).split()[:1]]))


def _is_of_something_else(day: Candidate) -> bool:
    """Such as the last day of travel, when the words for taking the offer do not stand closer."""
    label = fold(day.label)
    other, taking = words.NOT_THE_OFFER.gap(label), words.TAKING_THE_OFFER.gap(label)
    return other is not None and other < 4 and (taking is None or other < taking)
