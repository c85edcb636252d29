"""What a paper calls itself, and what it was spent on."""

import re
from dataclasses import dataclass, replace

from inboxos.extract.finance.draft import Finding
from inboxos.extract.finance.papers import Paper
from inboxos.extract.finance.words import papers as words
from inboxos.extract.finance.words.categories import CATEGORIES
from inboxos.extract.values.labels import Words, fold
from inboxos.extract.values.layout import cells_of, lines_of

_KINDS = {
    "refund": words.REFUND,
    "reminder": words.REMINDER,
    "pro forma": words.PRO_FORMA,
    "statement": words.STATEMENT,
    "payment": words.PAYMENT,
    "receipt": words.RECEIPT,
    "invoice": words.INVOICE,
    "quote": words.QUOTE,
    "order": words.ORDER,
}
ANY_KIND = Words(phrase for kind, names in _KINDS.items() if kind != "quote" for phrase in names.phrases)
_HEAD_LINES = 60
_PRICED = re.compile(r"\t.{0,6}\d[\d., ]*[.,]\d\d(?![.\d])(?<!\d\d\.\d\d\.\d\d).{0,4}$")
_OPENING = 600  # Characters.
# Bill is a name and a law too, so it needs a word that makes it a debt.
_NOT_A_DEBT = re.compile(r"\bbill\b(?! (?:is|for|no|number|date|period|summary|amount|due|from|payment)\b)")
_A_DEBT = re.compile(r"\b(?:your|monthly|phone|energy|gas|water|electricity|utility)\b|^bill$")


@dataclass(frozen=True)
class Title:
    kind: str  # A key of _KINDS, or empty.
    words: str = ""
    place: str = ""
    is_own: bool = False  # The paper says so, not just the mail around it.


def ends_in_a_price(line: str) -> bool:
    return bool(_PRICED.search(line[-30:]))


def kind_in(text: str) -> str:
    folded = fold(text)
    if not _A_DEBT.search(folded):
        folded = _NOT_A_DEBT.sub("", folded)
    if folded == "avoir":  # Else it is the verb.
        return "refund"
    kind = next((kind for kind, names in _KINDS.items() if names.within(folded)), "")
    return "reminder" if kind == "invoice" and words.REMINDING.within(folded) else kind


def title_of(paper: Paper) -> Title:
    subject = Title(kind_in(paper.subject), paper.subject, "subject", is_own=not paper.is_file)
    if paper.is_file:
        name = Title(
            kind_in(re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", paper.passage.name)), paper.passage.name, is_own=True
        )
        titles = (_heading(paper), name, subject)
    else:
        opening = _opening(paper)
        # A subject such as "Your order 123" may stand over the news of a refund.
        titles = (
            replace(opening, is_own=True)
            if opening.kind == "refund" and subject.kind in ("order", "payment")
            else subject,
            opening,
            _heading(paper),
        )
    return next((title for title in titles if title.kind), Title(""))


def _opening(paper: Paper) -> Title:
    """What the first sentences of a mail say has happened."""
    for sentence in re.split(r"\n|(?<=[.!?]) ", paper.passage.text[:_OPENING]):
        kind = kind_in(sentence)
        is_done = any(map(str.isdigit, sentence)) or words.REFUNDING.within(fold(sentence))
        if kind in ("payment", "order", "receipt") or (
            kind == "refund" and is_done and not words.CONDITIONS.within(fold(sentence))
        ):
            return Title(kind, sentence)
    return Title("")


def _heading(paper: Paper) -> Title:
    """The first short cell that names a kind. A bare name beats one with a number, and that a label."""
    found: list[tuple[bool, bool, Title]] = []
    lines = [line for line in lines_of(paper.passage.text)[: 4 * _HEAD_LINES] if line.strip()][:_HEAD_LINES]
    lines = [line for line in lines if not ends_in_a_price(line)]  # A table's row is no heading.
    for cell in (cell for line in lines for cell in cells_of(line[:400]) if len(cell) < 70):
        text = cell.replace(" ", "") if re.fullmatch(r"(?:\w ){4,}\w", cell) else cell
        folded = fold(text)
        count = len(re.findall(r"[a-z]{3,}", folded))
        if count <= 5 and not words.NO_HEADING.within(folded) and (kind := kind_in(text)):
            is_bare = count <= 3 and not (re.search(r"[\d:]", text) or words.LABEL_ENDS.within(folded))
            if is_bare or kind not in ("quote", "payment") or (kind == "quote" and not found and "order" not in folded):
                found.append((kind in ("order", "payment"), not is_bare, Title(kind, text, is_own=True)))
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
