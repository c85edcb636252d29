"""Codes that a reader types in, such as coupon codes."""

import re

from inboxos.extract.values.candidate import Candidate, Passage
from inboxos.extract.values.labels import Words, fold
from inboxos.extract.values.layout import place
from inboxos.extract.values.scan import all_spots

_CODE = re.compile(r"(?<![\w/@=.&?#%$€£+-])[^\W_](?:[^\W_]|[-_](?=[^\W_])){2,29}+(?![\w@/%]|[.,:]\w)")
_NOT_A_CODE = Words("""
code, codes, codice, código, promo, coupon, voucher, discount, gutschein*, *rabatt, sale, shop, free, here, your, only,
with, this, that, valid, today, below, checkout, save, enter, copy, terms, click, offer, online, when, required, needed,
necessary, applies, expires, ends, from, must, will, cannot, pour, avec, para, gültig, lautet, einlösen, kopieren,
above, applied, automatically, inside, none, shown, again, once, now, and, for, the, off, in store, provided, listed,
printed, given, men, new, app, faq, online only
""")
_ANNOUNCED = re.compile(r"(?i)(?:[\"'“”„«‘*:]|c[oó]d(?:e|igo|ice)|kod(?:en?|em|u)?|coupon|code is(?= )) ?$")
_USE_THE_CODE = re.compile(r"(?i)\b(?:use|with|enter|using) (?:the )?(?:promo |discount |coupon )?code $|: ?$")
ENDS_THE_PHRASE = re.compile(r"(?i)[.!*]|$| ?(?:at|on|for|to|and|until|through|before|by|when|today)\b")


def find_codes(passage: Passage) -> list[Candidate]:
    """Each word that is written like a code, in reading order. Only a label tells whether it is one."""
    return [place(passage, spot, spot.match[0]) for spot in all_spots(passage, _CODE) if _may_be_a_code(spot.match)]


def _may_be_a_code(match: re.Match[str]) -> bool:
    word, before = match[0], match.string[max(0, match.start() - 26) : match.start()]
    announced = bool(_ANNOUNCED.search(before))
    if len(word) == 3:  # In a line of capitals, THE and FOR look the same as VIP.
        is_set_off = announced and (not before.isupper() or before.rstrip().endswith(":"))
        is_shaped = word.isupper() and (is_set_off or word == match.string)
    elif word.isdigit():
        is_shaped = announced or word == match.string
    elif word.islower() and word.isalpha():
        quoted = before.rstrip()[-1:] in tuple("\"'“”„«‘")
        is_shaped = quoted or bool(_USE_THE_CODE.search(before) and ENDS_THE_PHRASE.match(match.string, match.end()))
    else:
        is_shaped = announced or word.isupper() or (word[0].isalpha() and any(map(str.isdigit, word)))
    return is_shaped and not _NOT_A_CODE.pattern.fullmatch(fold(word))
