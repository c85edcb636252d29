"""What a paper calls itself, and what it was spent on."""

import re
from dataclasses import dataclass

from inboxos.extract.finance.draft import Finding
from inboxos.extract.finance.papers import Paper
from inboxos.extract.finance.words import papers as words
from inboxos.extract.finance.words.categories import CATEGORIES
from inboxos.extract.values.labels import Words, fold
from inboxos.extract.values.layout import cells_of, lines_of

_KINDS = {
    "refund": words.REFUND,
    "reminder": words.REMINDER,
    "quote": words.QUOTE,
    "statement": words.STATEMENT,
    "payment": words.PAYMENT,
    "receipt": words.RECEIPT,
    "invoice": words.INVOICE,
    "order": words.ORDER,
}
ANY_KIND = Words(phrase for kind, names in _KINDS.items() if kind != "quote" for phrase in names.phrases)
_HEAD_LINES = 60
# Bill is a name and a law too, so it needs a word that makes it a debt.
_NOT_A_DEBT = re.compile(r"\bbill\b(?! (?:is|for|no|number|date|period|summary|amount|due|from|payment)\b)")
_A_DEBT = re.compile(r"\b(?:your|monthly|phone|energy|gas|water|electricity|utility)\b|^bill$")


@dataclass(frozen=True)
class Title:
    kind: str  # A key of _KINDS, or empty.
    words: str = ""
    place: str = ""
    is_own: bool = False  # The paper says so, not just the mail around it.


def kind_in(text: str) -> str:
    folded = fold(text)
    if not _A_DEBT.search(folded):
        folded = _NOT_A_DEBT.sub("", folded)
    kind = next((kind for kind, names in _KINDS.items() if names.within(folded)), "")
    return "reminder" if kind == "invoice" and words.REMINDING.within(folded) else kind


def title_of(paper: Paper) -> Title:
    subject = Title(kind_in(paper.subject), paper.subject, "subject", is_own=not paper.is_file)
    if not paper.is_file:
        return subject if subject.kind else _heading(paper)
    name = Title(kind_in(re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", paper.passage.name)), paper.passage.name, is_own=True)
    return next((title for title in (_heading(paper), name, subject) if title.kind), Title(""))


def _heading(paper: Paper) -> Title:
    """The first short cell that names a kind. A bare name beats a label such as "Invoice address"."""
    found = []
    lines = [line for line in lines_of(paper.passage.text)[: 4 * _HEAD_LINES] if line.strip()][:_HEAD_LINES]
    for cell in (cell for line in lines for cell in cells_of(line[:400]) if len(cell) < 70):
        text = re.sub(r"\b(\w) (?=\w\b)", r"\1", cell) if re.fullmatch(r"(?:\w ){4,}\w", cell) else cell
        count = len(re.findall(r"[^\W\d_]{3,}", text))
        if count <= 5 and not words.NO_HEADING.within(fold(text)) and (kind := kind_in(text)):
            is_label = ":" in text or count > 3 or bool(words.LABEL_ENDS.within(fold(text)))
            if not (is_label and kind in ("quote", "payment")):
                found.append((is_label, kind in ("order", "payment"), Title(kind, text, is_own=True)))
    return min(found, key=lambda entry: entry[:2])[2] if found else Title("")


def find_category(paper: Paper, counterparty: str, items: str, kind: str) -> Finding:
    """The category with the most words in the paper. The counterparty and the items count for more than small print."""
    near = fold(f"{counterparty} {items} {'' if paper.is_file else paper.subject}")
    scores = {
        name: 3 * len(hints.all_within(near)) + len(hints.all_within(paper.folded[:3_000]))
        for name, hints in CATEGORIES.items()
    }
    best = max(scores, key=scores.__getitem__)
    return Finding(paper.quote(best if scores[best] > 1 else "shopping" if kind == "order" else "other"), guess=True)
