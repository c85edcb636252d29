"""Routing with no model."""

from dataclasses import dataclass

from inboxos.extract.context import Content, Context
from inboxos.extract.finance.draft import FinanceDraft
from inboxos.extract.finance.kinds import ANY_KIND
from inboxos.extract.letter import Letter
from inboxos.extract.routing.signals import find_signals, header_signals
from inboxos.extract.routing.weights import KINDS, NONE, WEIGHTS
from inboxos.extract.values.labels import Words, fold
from inboxos.modules import Module

_TOSS_UP = 0.75  # Points between two kinds, below which the rules are no better than a coin.
_SURE = 6.0  # Points at which a kind holds even for mail that may be finance.
_WORDS_NEEDED = 2  # Of a user's module, in the body. One in the subject is enough.


@dataclass(frozen=True, kw_only=True)
class Routing:
    kind: str  # A built-in module, or NONE.
    rival: str | None = None  # A kind that is about as likely.
    besides: tuple[str, ...] = ()  # Modules that the mail belongs to whatever its kind.

    def modules(self, *kinds: str) -> tuple[str, ...]:
        return tuple(sorted({*kinds, *self.besides} - {NONE}))


def route(content: Content, letter: Letter, context: Context, finance: FinanceDraft, *, signs_in: bool) -> Routing:
    """Mail of a module that is switched off goes nowhere, and not to the next best one."""
    modules = context.prompts.modules
    headers = header_signals(content.mail)
    # A bounce may hold a whole invoice, which is not thereby a new one.
    if headers["bounce"] or (headers["automatic reply"] and finance.likelihood != "yes"):
        return Routing(kind=NONE)
    besides = [name for name, module in modules.items() if module.words and _has_words(letter, module)]
    kind = rival = NONE if finance.likelihood == "no" else "finance"
    if finance.likelihood != "yes" and not headers["reply on a list"]:
        points = _points(find_signals(content, letter, context.owner_addresses, signs_in=signs_in))
        first, second = sorted(points, key=lambda name: -points[name])[:2]
        if finance.likelihood == "no":
            kind, rival = first, second if points[first] - points[second] < _TOSS_UP else first
        elif first != NONE and points[first] >= _SURE:
            kind = rival = first
            besides += [] if _only_talks_of_money(first, letter, finance) else ["finance"]
    kind, rival = (name if name in modules else NONE for name in (kind, rival))
    return Routing(kind=kind, rival=rival if rival != kind else None, besides=tuple(sorted(modules.keys() & besides)))


def _only_talks_of_money(kind: str, letter: Letter, finance: FinanceDraft) -> bool:
    """News and offers are full of prices and invoices. One's own charge has a number, or is named in the subject."""
    if kind == "promotions" and all(row.size is None and row["Kind"].value == "receipt" for row in finance.rows):
        return True  # A basket left behind, or a nudge to order again.
    if any(row.numbers or (row.declared and row["Reference"].value) for row in finance.rows):
        return False
    return kind == "intel" or (kind == "promotions" and not ANY_KIND.within(fold(letter.subject)))


def _points(signals: dict[str, float]) -> dict[str, float]:
    return {kind: sum(points[kind] * signals.get(name, 0) for name, points in WEIGHTS.items()) for kind in KINDS}


def _has_words(letter: Letter, module: Module) -> bool:
    words = Words(module.words)
    found = words.all_within(fold(letter.body.text))
    return words.within(fold(letter.subject)) or len(found) >= min(_WORDS_NEEDED, len(module.words))
