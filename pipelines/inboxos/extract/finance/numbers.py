"""A paper's invoice, receipt, order and transaction numbers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from inboxos.extract.finance.draft import Finding
from inboxos.extract.finance.kinds import ends_in_a_price, kind_in
from inboxos.extract.finance.papers import Paper
from inboxos.extract.finance.words.amounts import GRAND, TAX, TOTAL
from inboxos.extract.finance.words.facts import CODE, DATED, FILED_UNDER, FILLER, NUMBER, REFERENCES, SORT_OF, STANDING
from inboxos.extract.values.candidate import Candidate, Passage
from inboxos.extract.values.labels import Words, fold
from inboxos.extract.values.layout import cells_of, lines_of, loose_labels, place, spots
from inboxos.extract.values.references import find_references

Number = tuple[str, Candidate]
"""A key of REFERENCES, and the number."""

_LETTERS = re.compile(r"(?<![^\s#:])[A-Z]{5,10}(?=[.,]?(?:\t| [^A-Z]|$))")
_NO_WORD = re.compile("^[^AEIOUY]{4}|[^AEIOUY]{5}")
_SERIES = re.compile(r"(.*[a-z.°º](?: VAT)?) ([A-Z]{1,3})")  # Fatura FT 2025/17
_NO_SERIES = STANDING + TAX + Words("po, nif, cif, nip, abn, uid, eur, usd, gbp, chf")
_SUM = GRAND + TOTAL
_TITLE = REFERENCES["invoice"] + REFERENCES["receipt"]
_ORDINAL = re.compile(r"#\d\d?:$")
_TAIL = NUMBER + FILLER
_ORDER = ("invoice", "receipt", "order", "transaction", "other")
_ORDER_BY_KIND = {
    "order": ("order", "invoice", "receipt", "transaction", "other"),
    "receipt": ("receipt", "invoice", "order", "transaction", "other"),
    "payment": ("transaction", "receipt", "invoice", "order", "other"),
}


def numbers_in(passage: Passage) -> list[Number]:
    found = []
    references = find_references(passage)
    for candidate in references:
        sort = _sort_by_labels(candidate)
        if not sort and candidate.label == "#":
            sort = _sort(_label_before_sign(candidate), candidate)
        if not sort and (series := _SERIES.fullmatch(candidate.label)) and not _NO_SERIES.within(fold(series[2])):
            candidate = replace(candidate, value=f"{series[2]} {candidate.value}")
            sort = _sort(series[1], candidate)
        if sort in ("", "other") and _is_under_title(candidate):
            sort = "invoice"
        if sort and not _is_something_else(candidate, sort):
            found.append((sort, candidate))
    if passage.part != "body" and not any(sort == "invoice" for sort, _ in found):
        taken = {(each.line, each.value) for _, each in found}
        found += _under_loose_label([each for each in references[:60] if (each.line, each.value) not in taken])
    return found or _booking_codes(passage)


def _sort_by_labels(number: Candidate) -> str:
    """By its label or its column's head, unless the other names it as a customer's or a contract's."""
    for text, other in ((number.label, number.heading), (number.heading, number.label)):
        is_overruled = (
            _is_numbered(other) and STANDING.within(fold(other)) and not (text == number.label and _is_numbered(text))
        )
        if not is_overruled and (sort := _sort(text, number)):
            return sort
    return ""


def _is_something_else(number: Candidate, sort: str) -> bool:
    """Such as a product's reference, the start of an amount, or a house number below the title."""
    line = lines_of(number.passage.text)[number.line]
    if sort == "other" and ends_in_a_price(line):
        return True
    is_house = number.value.isdigit() and number.after and number.label not in line and not _is_numbered(number.label)
    is_type = number.after.startswith(")") and number.label.endswith("(") and len(number.value) == 3  # Invoice (380)
    is_ordinal = len(number.value) < 3 and number.after.startswith(":")  # Order #2: 10417
    return bool(is_house) or is_type or is_ordinal or (number.label.endswith(":") and _SUM.within(fold(number.label)))


def _under_loose_label(references: list[Candidate]) -> list[Number]:
    for each in references:
        for label in loose_labels(each) if len(each.value) > 2 else []:
            if _is_numbered(label) and _sort(label, each) == "invoice":
                return [("invoice", replace(each, label=label, words=f"{label} {each.value}"))]
    return []


def unnamed_numbers(paper: Paper) -> list[Number]:
    """Where none is labelled: one that the file's name or the subject repeats, or that is called just "number"."""
    name = fold(paper.passage.name if paper.is_file else paper.subject).replace(" ", "")
    found = []
    for each in find_references(paper.passage)[:200]:
        key, words = fold(each.value).replace(" ", ""), " ".join(_words(each.label)[-3:])
        digits = sum(map(str.isdigit, key))
        is_pointed_to = digits > 3 and len(key) > 4 and (key in name or FILED_UNDER.gap(words) == 0)
        if (is_pointed_to or (digits > 1 and _is_bare(each))) and not STANDING.within(words):
            found.append((key not in name, each))
    return [("other", each) for _, each in sorted(found, key=lambda pair: pair[0])]


def _is_bare(number: Candidate) -> bool:
    """Whether it is called just "number". A short one after "No." may be a house's or an item's."""
    label, heading = (
        " ".join(_words(re.split(r"\d", text)[-1].partition("/")[0])) for text in (number.label, number.heading)
    )
    return any(NUMBER.pattern.fullmatch(text) and (len(text) > 4 or len(number.value) > 4) for text in (label, heading))


def _booking_codes(passage: Passage) -> list[Number]:
    """Codes with no digit. One that can be read as a word needs a label that says that a code follows."""
    found = (place(passage, spot, spot.match[0]) for spot in spots(passage, _LETTERS, bool, needs_digit=False))
    return [("order", each) for each in islice(found, 200) if _is_booking_code(each)][:1]


def _is_booking_code(word: Candidate) -> bool:
    label = " ".join(_words(word.label))
    if _NO_WORD.search(word.value) and REFERENCES["order"].gap(label) == 0:
        return True
    return CODE.gap(label) in (0, 1) and (word.label.endswith(":") or not word.label.isupper())


def _label_before_sign(candidate: Candidate) -> str:
    """The cell before one such as "#1042", or the line above it."""
    lines = lines_of(candidate.passage.text)[max(0, candidate.line - 2) : candidate.line + 1]
    before = "\t".join([*lines[:-1], lines[-1].partition("#")[0]])
    return "".join(cells_of(before[-200:])[-1:])


def _is_under_title(candidate: Candidate) -> bool:
    """Whether it has only "#" or "No." for a label, at the head of a file that calls itself an invoice."""
    is_bare = candidate.label == "#" or NUMBER.pattern.fullmatch(" ".join(_words(candidate.label)))
    runs_on = candidate.after and not DATED.pattern.match(fold(candidate.after))
    if not is_bare or runs_on or candidate.passage.part == "body":
        return False
    nearby = lines_of(candidate.passage.text)[max(0, candidate.line - 2) : candidate.line + 1]
    return any(_TITLE.within(fold(line[:200])) for line in nearby)


def _words(label: str) -> list[str]:
    return fold(label.replace("º", " ").replace("°", " ")).split()[-7:]


def _is_numbered(label: str) -> bool:
    words = _words(label)
    is_compound = any(word.endswith(("nummer", "nr")) for word in words[-2:])
    return is_compound or label.endswith(("#", ":")) or NUMBER.within(" ".join(words[-4:]))


def _sort(label: str, candidate: Candidate) -> str:
    """The label must end in the name of a paper, or in that and words such as "number"."""
    words, tail = _words(_ORDINAL.sub("#", label)), 0
    while tail < min(4, len(words)) and _TAIL.within(words[-1 - tail]):
        tail += 1
    if not words or (STANDING.within(" ".join(words[-tail - 2 :])) and not label.endswith("#")):
        return ""
    is_slight = len(candidate.value) < 3 or (FILLER.within(words[-1]) and candidate.value.isdigit())
    if (is_slight and not _is_numbered(label)) or SORT_OF.within(" ".join(words[-3:])):
        return ""
    for sort, names in REFERENCES.items():
        if any(names.gap(" ".join(words[: len(words) - cut])) == 0 for cut in range(tail + 1)):
            return sort
    is_issued = label.endswith("#") and words[1:2] == ["from"]  # Receipt from Kite Books #12
    return next((sort for sort, names in REFERENCES.items() if is_issued and names.within(words[0])), "")


def find_reference(numbers: Sequence[Number], kind: str) -> Finding:
    order = _ORDER_BY_KIND.get(kind, _ORDER)

    def rank(number: Number) -> tuple[int, ...]:
        sort, each = number
        return order.index(sort), len(each.value) < 3, kind == "refund" and kind_in(each.label) != kind

    ranked = [candidate for _, candidate in sorted(numbers, key=rank)]
    return Finding(ranked[0], tuple(ranked[1:10])) if ranked else Finding()
