"""An offer: its code, its saving, its last day and its link."""

import re
from datetime import date

from inboxos.extract.fields import words
from inboxos.extract.fields.coupon import read_code
from inboxos.extract.fields.expiry import read_expiry
from inboxos.extract.fields.generic import choose
from inboxos.extract.finance.draft import Finding
from inboxos.extract.letter import Letter
from inboxos.extract.values.candidate import Candidate
from inboxos.extract.values.labels import fold, labelled
from inboxos.extract.values.links import find_links

_SAVING = re.compile(
    r"(?i)(?:(?:up to|bis zu|jusqu.à|hasta(?: un| el)?|fino al?|tot) )?(?P<minus>(?<!\w)[-−–])?(?<![\d.,])"
    r"(?:\d\d?(?:[.,]\d)? ?%|[$€£] ?\d{1,4}(?:[.,]\d\d)?|\d{1,4}(?:[.,]\d\d)? ?(?:€|euros?\b|kr\b|zł|chf\b))"
)


def read_promotions(letter: Letter) -> dict[str, Finding]:
    links, code = find_links(letter.links), read_code(letter)
    found = {
        "Code": code,
        "Discount": Finding(_discount(letter)),
        "Expires": read_expiry(letter, code.value),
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
