"""A paper's invoice, receipt, order and transaction numbers."""

from collections.abc import Sequence

from inboxos.extract.finance.draft import Finding
from inboxos.extract.finance.words.facts import NUMBER, REFERENCES, STANDING
from inboxos.extract.values.candidate import Candidate, Passage
from inboxos.extract.values.labels import fold
from inboxos.extract.values.references import find_references

Number = tuple[str, Candidate]
"""A key of REFERENCES, and the number."""

_ORDER = ("invoice", "receipt", "order", "transaction", "other")
_ORDER_BY_KIND = {
    "order": ("order", "invoice", "receipt", "transaction", "other"),
    "receipt": ("receipt", "invoice", "order", "transaction", "other"),
    "payment": ("transaction", "receipt", "invoice", "order", "other"),
}


def numbers_in(passage: Passage) -> list[Number]:
    found = []
    for candidate in find_references(passage):
        sort = _sort(candidate.label, candidate) or _sort(candidate.heading, candidate)
        if sort:
            found.append((sort, candidate))
    return found


def _sort(label: str, candidate: Candidate) -> str:
    """The label must end in the name of a paper, or in that and words such as "number"."""
    words = fold(label.replace("º", "").replace("°", "")).split()[-7:]
    tail = 0
    while tail < min(4, len(words)) and NUMBER.within(words[-1 - tail]):
        tail += 1
    if STANDING.within(" ".join(words[-tail - 2 :])) and not label.endswith("#"):
        return ""
    is_numbered = (
        "#" in label[-4:]
        or label.endswith(":")
        or NUMBER.within(" ".join(words[-3:]))
        or any(word.endswith(("nummer", "nr")) for word in words[-1:])
    )
    value = candidate.value
    if not is_numbered and (
        len(value) < 3
        or (value.isdigit() and len(value) < 5 and candidate.after[:1].isalpha() and value[:2] in ("19", "20"))
    ):
        return ""
    for sort, names in REFERENCES.items():
        if any(names.gap(" ".join(words[: len(words) - cut])) == 0 for cut in range(tail + 1)):
            return sort
    return ""


def find_reference(numbers: Sequence[Number], kind: str) -> Finding:
    order = _ORDER_BY_KIND.get(kind, _ORDER)
    ranked = [
        candidate
        for _, candidate in sorted(numbers, key=lambda number: (order.index(number[0]), len(number[1].value) < 3))
    ]
    return Finding(ranked[0], tuple(ranked[1:10])) if ranked else Finding()
