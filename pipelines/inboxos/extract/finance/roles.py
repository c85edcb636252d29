"""What an amount is, by its label: a total, a tax, a discount."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto
from functools import lru_cache
from itertools import groupby

from inboxos.extract.finance.words import amounts as words
from inboxos.extract.finance.words.papers import INVOICE, RECEIPT
from inboxos.extract.values.amounts import find_amounts
from inboxos.extract.values.candidate import Candidate, Passage
from inboxos.extract.values.labels import fold
from inboxos.extract.values.layout import lines_of, loose_labels

_LONGEST_LABEL = 7  # Words. More make a sentence, in which only the nearest words tell of the amount.
_NEAREST = 5
_HIGHEST_RATE = 28  # Per cent of tax.
_RATE_ROW = re.compile(r"\d[\d.,]{0,5} ?%\t")
_IN_OPEN_ASIDE = re.compile(r"\w ?\([^()]+$")
_TAX_THEN_QUALIFIER = re.compile(r"\(([\w.]+) (\w+)\.?\)|\b(IVA|TVA) (\w+)\W*$")
_ASIDE = re.compile(r"\(([^()]*)\)")


class Role(Enum):
    GRAND = auto()
    TOTAL = auto()
    DUE = auto()
    PAID = auto()
    REFUNDED = auto()
    AMOUNT = auto()
    BALANCE = auto()
    CLOSING = auto()
    NET = auto()
    TAX = auto()
    CHARGE = auto()
    DISCOUNT = auto()
    PREPAID = auto()
    IRRELEVANT = auto()
    UNKNOWN = auto()


_BY_PRECEDENCE = (
    (words.IRRELEVANT, Role.IRRELEVANT),
    (words.PREPAID, Role.PREPAID),
    (words.DISCOUNT, Role.DISCOUNT),
    (words.NET_TO_PAY, Role.DUE),
    (words.WHOLE, Role.GRAND),
    (words.NET, Role.NET),
    (words.TAX, Role.TAX),
    (words.CHARGE, Role.CHARGE),
    (words.REFUNDED, Role.REFUNDED),
    (words.DUE, Role.DUE),
    (words.GRAND, Role.GRAND),
    (words.BALANCE, Role.BALANCE),
    (words.PAID, Role.PAID),
    (words.TOTAL, Role.TOTAL),
    (words.AMOUNT, Role.AMOUNT),
)
TOTALS = (Role.GRAND, Role.TOTAL, Role.DUE, Role.PAID)
_SUMS = (Role.GRAND, Role.TOTAL, Role.AMOUNT, Role.NET)
_PAPER = INVOICE + RECEIPT + words.PURCHASE
_QUALIFIER = words.INCLUDING + words.EXCLUDING + words.PLUS + words.OF_WHICH


@dataclass(frozen=True, slots=True)
class Figure:
    candidate: Candidate
    role: Role
    in_prose: bool
    is_unnamed: bool = False  # Taken for a total, though no label calls it one.

    @property
    def size(self) -> Decimal:
        return abs(Decimal(self.candidate.value))

    @property
    def positive(self) -> Candidate:
        return replace(self.candidate, value=self.candidate.value.lstrip("-"))

    @property
    def line(self) -> int:
        return self.candidate.line

    @property
    def is_incidental(self) -> bool:
        """Whether it stands in a table of tax rates, or in a sentence, even one as short as "Tolls cost 3.95 a day"."""
        after = self.candidate.after
        runs_on = after[:1].islower() and " " in after and self.role is not Role.DUE
        return self.in_prose or runs_on or bool(_RATE_ROW.match(lines_of(self.candidate.passage.text)[self.line]))


def figures_in(passage: Passage) -> list[Figure]:
    amounts = [
        each for each in find_amounts(passage) if each.unit or not words.NOT_MONEY.pattern.match(fold(each.after))
    ]
    rows: dict[tuple[int, str], list[Candidate]] = {}
    for amount in amounts:
        rows.setdefault((amount.line, amount.label), []).append(amount)
    figures = [figure for row in rows.values() for figure in _row(row)]
    return [figure for _, line in groupby(figures, key=lambda each: each.line) for figure in _at_one_rate(list(line))]


def _at_one_rate(line: list[Figure]) -> list[Figure]:
    """A line of just a base, a rate and the tax on it is known by its arithmetic, whatever heads stand above it."""
    if len(line) != 3 or any(map(str.isalpha, lines_of(line[0].candidate.passage.text)[line[0].line])):
        return line
    for roles in ((Role.NET, Role.IRRELEVANT, Role.TAX), (Role.IRRELEVANT, Role.NET, Role.TAX)):
        sizes = {role: figure.size for role, figure in zip(roles, line, strict=True)}
        rate, tax = sizes[Role.IRRELEVANT], sizes[Role.TAX]
        if tax and rate <= _HIGHEST_RATE and abs(sizes[Role.NET] * rate / 100 - tax) <= Decimal("0.01"):
            return [replace(figure, role=role) for role, figure in zip(roles, line, strict=True)]
    return line


def _row(amounts: list[Candidate]) -> list[Figure]:
    """Amounts that share a label, as in `Total 100.00 19.00 119.00`: the largest bears it, the others their heading."""
    figures = [_figure(amount) for amount in amounts]
    if len(figures) == 1 or figures[0].role not in (*_SUMS, Role.DUE, Role.PAID, Role.TAX):
        return figures
    if figures[0].role is Role.TAX:
        bearer = min(figures, key=lambda figure: figure.size)
    else:
        bearer = max(
            (each for each in figures if each.candidate.unit == amounts[0].unit or not amounts[0].unit),
            key=lambda figure: figure.size,
        )
    headed = {figure: role_of(figure.candidate.heading) for figure in figures}
    return [
        figure
        if figure is bearer
        else Figure(figure.candidate, role if role in (Role.NET, Role.TAX) else Role.UNKNOWN, figure.in_prose)
        for figure, role in headed.items()
    ]


def _figure(amount: Candidate) -> Figure:
    label, after = fold(_ASIDE.sub("", amount.label)).split(), fold(_ASIDE.sub("", amount.after)).split()
    in_prose = sum(map(str.isalpha, label)) > _LONGEST_LABEL or len(after) > 3
    linked = bool(label) and words.LINKING.within(label[-1])
    if words.THRESHOLD.gap(" ".join(label[-3:])) == 0 and "(" in amount.label.rpartition(")")[2]:
        return Figure(amount, Role.IRRELEVANT, in_prose=True)  # Postage (free from 50.00)
    inner = amount.label.rpartition("(")[2]
    if _IN_OPEN_ASIDE.search(amount.label) and role_of(f"{inner} {amount.after.partition(')')[0]}") is Role.TAX:
        return Figure(replace(amount, label=inner), Role.TAX, in_prose=False)  # Total (incl. tax 1.00)
    if amount.label.endswith("=") and "+" in amount.label:
        return Figure(amount, Role.TOTAL, in_prose=True)
    if not (in_prose or linked):
        role = role_of(_with_caption(amount))
    else:
        label = [word for word in label if word.isalpha()]
        role = role_of(" ".join(label[-_NEAREST:]))
        if role is Role.UNKNOWN and linked and _PAPER.within(" ".join(label[-_LONGEST_LABEL:])):
            role = Role.AMOUNT
    if role is Role.GRAND and _RATE_ROW.match(lines_of(amount.passage.text)[amount.line]):
        role = Role.TOTAL  # The gross at one rate of tax, which may not be the only one.
    following = role_of(" ".join(after[:3]))
    if role is Role.UNKNOWN and following in (Role.PAID, Role.DUE, Role.REFUNDED, Role.TAX):
        role = following
    elif role in (Role.UNKNOWN, Role.AMOUNT) and _is_called_gross(amount, after):
        role = Role.TOTAL
    elif words.RATE.pattern.match(" ".join(after)) and (in_prose or linked):
        role = Role.IRRELEVANT
    return Figure(amount, role, in_prose or linked)


def _with_caption(amount: Candidate) -> str:
    """Its label; but a line such as "Includes tax" between a label and its amount is only a caption."""
    is_caption = _QUALIFIER.pattern.match(fold(amount.label)) and len(above := loose_labels(amount)) == 2
    return f"{above[1]} ({amount.label})" if is_caption and above[0] == amount.label else amount.label


def _is_called_gross(amount: Candidate, after: list[str]) -> bool:
    """As in "Yearly plan: 35.88 incl. VAT"."""
    return amount.label.endswith(":") and role_of(" ".join(["total", *after])) is Role.GRAND


@lru_cache(maxsize=2_000)
def role_of(label: str) -> Role:
    """The role of a label such as "Total", "Total VAT", "Total before VAT" or "Total (includes VAT)"."""
    label = _with_qualifier_first(label)
    folded = fold(label)
    if words.WITH_TAX.within(folded) or words.WITHOUT_TAX.within(folded):
        return Role.GRAND if words.WITH_TAX.within(folded) else Role.NET
    split = _QUALIFIER.pattern.search(folded)
    if not split:
        plain = _plain_role(fold(_ASIDE.sub("", label)))
        asides = _plain_role(fold(" ".join(_ASIDE.findall(label))))
        return asides if plain is Role.UNKNOWN or (plain in _SUMS and asides is Role.NET) else plain
    head, word, tail = _plain_role(folded[: split.start()]), split[0], _plain_role(folded[split.end() :])
    if tail not in (Role.TAX, Role.CHARGE, Role.DISCOUNT):
        return head if head is not Role.UNKNOWN else _plain_role(folded)
    if words.OF_WHICH.within(word) and not label.rstrip(": ").endswith(")"):
        return tail
    lacks = words.EXCLUDING.within(word) or words.PLUS.within(word)
    if head in _SUMS:
        return (
            Role.NET
            if lacks or (head is Role.NET and tail is not Role.TAX)
            else Role.TOTAL
            if head in (Role.NET, Role.AMOUNT) or tail is not Role.TAX
            else Role.GRAND
        )
    if head is Role.UNKNOWN and not split.start():
        return Role.NET if words.EXCLUDING.within(word) else tail
    return head


def _with_qualifier_first(label: str) -> str:
    """Turns "Total (tax included)" into "Total included tax"."""
    if not (match := _TAX_THEN_QUALIFIER.search(label)):
        return label
    head, tax, qualifier = label[: match.start()], match[1] or match[3], match[2] or match[4]
    is_turned = words.TAX.within(fold(tax)) and _QUALIFIER.within(fold(qualifier)) and _plain_role(fold(head)) in _SUMS
    return f"{head} {qualifier} {tax}" if is_turned else label


def _plain_role(folded: str) -> Role:
    role = next((role for names, role in _BY_PRECEDENCE if names.within(folded)), Role.UNKNOWN)
    return Role.CLOSING if role is Role.BALANCE and words.CLOSING.within(folded) else role
