"""Codes that a reader types in, such as coupon codes."""

import re

from inboxos.extract.values.candidate import Candidate, Passage
from inboxos.extract.values.labels import Words, fold
from inboxos.extract.values.layout import MOST_VALUES, Spot, lines_of, place

_CODE = re.compile(r"(?<![\w/@=.&?#%$€£+-])[^\W_](?:[^\W_]|[-_](?=[^\W_])){3,29}+(?![\w@/%]|[.,:]\w)")
_NOT_A_CODE = Words("""
code, codes, codice, código, promo, coupon, voucher, discount, gutschein*, *rabatt, sale, shop, free, here, your,
only, with, this, valid, today, below, checkout, save, enter, copy, terms, click, offer, online, when, required,
needed, pour, avec, para
""")
_QUOTES = "\"'“„«‘*"


def find_codes(passage: Passage) -> list[Candidate]:
    """Each word in capitals, of letters and digits, or in quotes. Only a label tells whether it is a code."""
    found: list[Candidate] = []
    for number, line in enumerate(lines_of(passage.text)):
        for match in _CODE.finditer(line):
            if _may_be_a_code(match):
                found.append(place(passage, Spot(match, number, 0), match[0]))
                if len(found) == MOST_VALUES:
                    return found
    return found


def _may_be_a_code(match: re.Match[str]) -> bool:
    word, before = match[0], match.string[max(0, match.start() - 2) : match.start()].strip()
    if word.isdigit():
        return before.endswith(":")
    mixed = not word.isalpha() and word[0].isalpha() and any(map(str.isdigit, word))
    quoted = before != "" and before[-1] in _QUOTES
    return (word.isupper() or mixed or quoted) and not _NOT_A_CODE.pattern.fullmatch(fold(word))
