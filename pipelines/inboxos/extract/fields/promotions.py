"""An offer: its code, its saving, its last day and its link."""

import re
from dataclasses import replace
from datetime import date

from inboxos.extract.compact import sentences
from inboxos.extract.fields import words
from inboxos.extract.fields.generic import choose, days_to_come
from inboxos.extract.finance.draft import Finding
from inboxos.extract.letter import Letter
from inboxos.extract.values.candidate import Candidate
from inboxos.extract.values.codes import find_codes
from inboxos.extract.values.days import find_day_counts, find_range_ends
from inboxos.extract.values.labels import fold, labelled
from inboxos.extract.values.layout import lines_of
from inboxos.extract.values.links import find_links

_SAVING = re.compile(
    r"(?i)(?:(?:up to|bis zu|jusqu.à|hasta(?: un| el)?|fino al?|tot) )?(?P<minus>(?<!\w)[-−–])?(?<![\d.,])"
    r"(?:\d\d?(?:[.,]\d)? ?%|[$€£] ?\d{1,4}(?:[.,]\d\d)?|\d{1,4}(?:[.,]\d\d)? ?(?:€|euros?\b|kr\b|zł|chf\b))"
)
_CLOCK = re.compile(r"(?i)\d\d?[:.h]\d\d ?(?:[ap]\.?m\b\.?)?")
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
    found = [code for code in found if words.NOT_A_COUPON.gap(fold(code.label)) not in (0, 1)]
    # The further from its label, the more a word must look like a code.
    near = [
        code
        for code in labelled(found, words.CODE, reach=1)
        if code.value.isupper() or words.CODE.gap(fold(code.label)) == 0
    ]
    far = [code for code in labelled(found, words.CODE, reach=7) if _stands_out(code)]
    likely = [*filter(_stands_out, near), *near, *far, *filter(_is_entered, found)]
    return choose("Code", likely[:1], likely)


def _stands_out(code: Candidate) -> bool:
    alone = lines_of(code.passage.text)[code.line].strip(" *") == code.value
    return code.value.isupper() and (alone or code.label.endswith(":") or any(map(str.isdigit, code.value)))


def _is_entered(code: Candidate) -> bool:
    """With no label of its own, as in "save 10% with SAVE10" or "enter SAVE at checkout"."""
    label, after = fold(code.label), fold(code.after[:30])
    if words.ENTER.gap(label) != 0:
        return _stands_out(code) and bool(words.IS_THE_CODE.pattern.match(after))
    saves = "%" in code.label + code.after or words.SAVE.within(label) or words.SAVED.within(after)
    return code.value.isupper() and (words.AT_CHECKOUT.within(after) or (saves and _stands_out(code)))


def _discount(letter: Letter) -> Candidate | None:
    texts = [(letter.subject, "subject"), *((paragraph, "body") for paragraph in letter.paragraphs)]
    for text, place in texts:
        for match in _SAVING.finditer(text):
            before, after = text[max(0, match.start() - 20) : match.start()], text[match.end() : match.end() + 24]
            saved = words.SAVE.gap(fold(before)) in (0, 1, 2) or words.SAVED.within(" ".join(fold(after).split()[:2]))
            if saved or ("%" in match[0] and (match["minus"] or place == "subject")):
                return letter.quote(match[0].lstrip("-−–"), f"{before}{match[0]}{after}", place)
    for text, place in texts:
        for phrase in words.PERK.phrases:
            if (start := text.lower().find(phrase := phrase.strip())) >= 0:
                return letter.quote(text[start : start + len(phrase)], place=place)
    return None


def _expiry(letter: Letter) -> Finding:
    days = [*days_to_come(letter.body), *days_to_come(letter.title)]
    ends = [day for day in days if _ends_the_offer(day) and not _is_of_something_else(day)]
    spans = [*find_range_ends(letter.body), *find_day_counts(letter.body)]
    ends += [day for day in spans if _is_valid_for(day) and not _is_of_something_else(day)]
    # A date in figures is surer than "tonight", which may be the mail's way of hurrying the reader.
    ends.sort(key=lambda day: not any(map(str.isdigit, day.words.removeprefix(day.label))))
    return choose("Expires", ends[:1], [*ends, *days])


def _ends_the_offer(day: Candidate) -> bool:
    """In "valid from 1 May to 9 May", that is the second date."""
    label = fold(day.label)
    if _RANGE_MARK.match(day.after) or words.FROM.gap(label) == 0:
        return False
    closes_a_range = words.RANGE.gap(label) in (0, 1) or day.label.endswith(("-", "–"))
    if closes_a_range and (words.EXPIRY.within(_lead(day)) or words.FROM.within(_lead(day))):
        return True
    timeless = replace(day, label=_CLOCK.sub("", day.label))
    return bool(labelled([timeless], words.EXPIRY, reach=5)) or _is_the_only_day(day)


def _is_valid_for(span: Candidate) -> bool:
    return words.VALID.gap(fold(span.label)) in (0, 1, 2) or bool(words.VALID.pattern.match(fold(span.after)))


def _is_the_only_day(day: Candidate) -> bool:
    return words.ONLY.within(" ".join([*fold(day.label).split()[-1:], *fold(day.after).split()[:1]]))


def _is_of_something_else(day: Candidate) -> bool:
    """Such as the last day of travel, when the words for taking the offer do not stand closer."""
    other, taking = words.NOT_THE_OFFER.gap(_lead(day)), words.TAKING_THE_OFFER.gap(_lead(day))
    return other is not None and other < 8 and (taking is None or other < taking)


def _lead(day: Candidate) -> str:
    """Its sentence as far as the date. A label reaches back only to the date before."""
    line, written = lines_of(day.passage.text)[day.line], day.words.removeprefix(day.label).strip()
    end = max(0, line.find(written))
    return fold(sentences(line[max(0, end - 160) : end].strip() or day.label)[-1])
