"""Routing with no model."""

from dataclasses import dataclass

from inboxos.extract.context import Content, Context
from inboxos.extract.finance.draft import Likelihood
from inboxos.extract.letter import Letter
from inboxos.extract.routing.signals import find_signals
from inboxos.extract.routing.weights import KINDS, NONE, START, WEIGHTS
from inboxos.extract.values.labels import Words, fold
from inboxos.modules import Module

_TOSS_UP = 0.75  # Points between two kinds, below which the rules are no better than a coin.
_WORDS_NEEDED = 2  # Of a user's module, in the body. One in the subject is enough.


@dataclass(frozen=True, kw_only=True)
class Routing:
    kind: str  # A built-in module, or NONE.
    rival: str | None = None  # A kind that is about as likely.
    besides: tuple[str, ...] = ()  # Modules that the mail belongs to whatever its kind.

    def modules(self, *kinds: str) -> tuple[str, ...]:
        return tuple(sorted({*kinds, *self.besides} - {NONE}))


def route(content: Content, letter: Letter, context: Context, finance: Likelihood, *, signs_in: bool) -> Routing:
    modules = context.prompts.modules
    signals = find_signals(content, letter, context.owner_addresses, signs_in=signs_in)
    if "bounce or automatic reply" in signals:
        return Routing(kind=NONE)  # It may hold a whole invoice, which is not thereby a new one.
    own = tuple(name for name, module in modules.items() if module.words and _has_words(letter, module))
    if finance == "yes":
        return Routing(kind="finance" if "finance" in modules else NONE, besides=own)
    points = _points(signals)
    first, second = sorted(points, key=lambda kind: -points[kind])[:2]
    unsure = points[first] - points[second] < _TOSS_UP
    kind, rival = (name if name in modules else NONE for name in (first, second))
    return Routing(
        kind=kind,
        rival=rival if unsure and rival != kind else None,
        besides=(*own, "finance") if finance == "maybe" else own,
    )


def _points(signals: dict[str, float]) -> dict[str, float]:
    return {
        kind: START[index] + sum(WEIGHTS[name][index] * signals[name] for name in signals if name in WEIGHTS)
        for index, kind in enumerate(KINDS)
    }


def _has_words(letter: Letter, module: Module) -> bool:
    words = Words(module.words)
    found = words.all_within(fold(letter.body.text))
    return words.within(fold(letter.subject)) or len(found) >= min(_WORDS_NEEDED, len(module.words))
