"""Codes that a reader types in, such as coupon codes."""

import re

from inboxos.extract.values.candidate import Candidate, Passage
from inboxos.extract.values.labels import Words, fold
from inboxos.extract.values.layout import place
from inboxos.extract.values.scan import all_spots

_CODE = re.compile(r"(?<![\w/@=.&?#%$€£+-])[^\W_](?:[^\W_]|[-_](?=[^\W_])){3,29}+(?![\w@/%]|[.,:]\w)")
_NOT_A_CODE = Words("""
code, codes, codice, código, promo, coupon, voucher, discount, gutschein*, *rabatt, sale, shop, free, here, your,
only, with, this, that, valid, today, below, checkout, save, enter, copy, terms, click, offer, online, when, required,
needed, necessary, applies, expires, ends, from, must, will, cannot, pour, avec, para, gültig, lautet, einlösen,
kopieren
""")
_ANNOUNCED = re.compile(r"(?i)(?:[\"'“„«‘*:]|c[oó]d(?:e|igo|ice)|coupon) ?$")


def find_codes(passage: Passage) -> list[Candidate]:
    """Each word that is written like a code, in reading order. Only a label tells whether it is one."""
    return [place(passage, spot, spot.match[0]) for spot in all_spots(passage, _CODE) if _may_be_a_code(spot.match)]


def _may_be_a_code(match: re.Match[str]) -> bool:
    word, before = match[0], match.string[max(0, match.start() - 8) : match.start()]
    mixed = word[0].isalpha() and any(map(str.isdigit, word))
    quoted = before.rstrip()[-1:] in tuple("\"'“„«‘")
    announced = (quoted or not word.islower()) and bool(_ANNOUNCED.search(before))
    return (word.isupper() or mixed or announced) and not _NOT_A_CODE.pattern.fullmatch(fold(word))
