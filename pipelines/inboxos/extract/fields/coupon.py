"""An offer's code, told from product names and headings by the words around it."""

import re

from inboxos.extract.fields import words
from inboxos.extract.fields.generic import choose
from inboxos.extract.finance.draft import Finding
from inboxos.extract.letter import Letter
from inboxos.extract.values.candidate import Candidate
from inboxos.extract.values.codes import ENDS_THE_PHRASE, find_codes
from inboxos.extract.values.labels import fold, labelled
from inboxos.extract.values.layout import cells_of, lines_of

_NAMED_FOR_A_SAVING = re.compile(r"[^\W\d]{4,}-?(\d\d)|(\d\d)[^\W\d]{3,}")
_CAPTION = words.CODE + words.COPY + words.AT_CHECKOUT
_MOST_CODES = 300


def read_code(letter: Letter) -> Finding:
    found = [*find_codes(letter.body)[:_MOST_CODES], *find_codes(letter.title)]
    found = [code for code in found if words.NOT_A_COUPON.gap(fold(code.label)) not in (0, 1)]
    # The further from its label, the more a word must look like a code.
    near = list(filter(_follows_its_label, labelled(found, words.CODE, reach=1)))
    far = list(filter(_stands_out, labelled(found, words.CODE, reach=7)))
    boxed = [code for code in found if _is_boxed(code, letter)]
    likely = [*filter(_stands_out, near), *near, *filter(_is_entered, found), *far, *boxed]
    return choose("Code", likely[:1], likely)


def _is_mixed(code: Candidate) -> bool:
    return any(map(str.isdigit, code.value)) and any(map(str.isalpha, code.value))


def _is_alone(code: Candidate) -> bool:
    line = lines_of(code.passage.text)[code.line][:300]
    return any(re.sub(r"^\W+|\W+$", "", cell) == code.value for cell in cells_of(line))


def _stands_out(code: Candidate) -> bool:
    if _is_mixed(code):
        return code.value.isupper() or _is_alone(code)
    is_a_line = lines_of(code.passage.text)[code.line].strip(" *") == code.value
    return code.value.isupper() and len(code.value) > 3 and (is_a_line or code.label.endswith(":"))


def _follows_its_label(code: Candidate) -> bool:
    """A plain word needs more than "coupon" before it, or "Coupon Savings" would be a code."""
    label = fold(code.label)
    if code.value.isalpha() and not code.value.isupper():
        return words.CODE.gap(label) == 0 and (words.USE.within(label) or not code.label[-1].isalpha())
    is_shaped = code.value.isupper() or _is_mixed(code) or _is_alone(code)
    return (is_shaped and len(code.value) > 3) or words.CODE.gap(label) == 0 or label.endswith("code is")


def _is_entered(code: Candidate) -> bool:
    """With no label of its own, as in "save 10% with SAVE10" or "enter SAVE at checkout"."""
    label, after = fold(code.label), fold(code.after[:30])
    if words.USE.gap(label) != 0:
        return _stands_out(code) and bool(words.IS_THE_CODE.pattern.match(after))
    if words.AT_CHECKOUT.within(after):
        return code.value.isupper() or _is_mixed(code)
    saves = "%" in code.label + code.after or words.SAVE.within(label) or words.SAVED.within(after)
    if _is_mixed(code) and words.ENTER.gap(label) == 0:
        return True
    # In "10% off with USB4 cables", a noun follows.
    is_whole = ENDS_THE_PHRASE.match(code.after) or _NAMED_FOR_A_SAVING.fullmatch(code.value)
    return _stands_out(code) and bool(saves and is_whole)


def _is_boxed(code: Candidate, letter: Letter) -> bool:
    """Alone in a box or on a button, with a caption below or named for the saving: SPRING20 beside 20% off."""
    if not (_is_mixed(code) and code.value.isupper() and _is_alone(code)):
        return False
    line, *below = [each[:300] for each in lines_of(code.passage.text)[code.line : code.line + 4] if each][:2]
    if _CAPTION.within(fold(" ".join([line.partition(code.value)[2], *below])[:40])):
        return True
    named = _NAMED_FOR_A_SAVING.fullmatch(code.value)
    number = named and (named[1] or named[2])
    return bool(number and re.search(rf"(?i)\b{number} ?(?:%|off\b)", f"{letter.subject} {letter.body.text}"))
