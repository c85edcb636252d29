"""The total of a paper that does not call it one in any words we know."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from inboxos.extract.finance.arithmetic import is_sum
from inboxos.extract.finance.draft import Finding
from inboxos.extract.finance.roles import TOTALS, Figure, Role, role_of
from inboxos.extract.finance.words.amounts import CARDS
from inboxos.extract.values.labels import fold
from inboxos.extract.values.layout import cells_of, lines_of

_MOST_FIGURES = 60  # Among more, sums come about by chance.


def name_sums(figures: list[Figure]) -> list[Figure]:
    """Where no table names a total, what a card was charged is one, and so is what the others add up to."""
    if len(figures) > _MOST_FIGURES or any(
        each.role in TOTALS and each.size and not each.is_incidental for each in figures
    ):
        return figures
    return [_named(each, figures) for each in figures]


def _named(figure: Figure, figures: Sequence[Figure]) -> Figure:
    if figure.role not in (Role.UNKNOWN, Role.AMOUNT) or figure.is_incidental or not figure.size:
        return figure
    if CARDS.within(" ".join(fold(figure.candidate.label).split()[:3])) or (len(figures) == 1 and _has_caption(figure)):
        return replace(figure, role=Role.PAID, is_unnamed=True)
    return replace(figure, role=Role.TOTAL, is_unnamed=True) if is_sum(figure, figures) else figure


def _has_caption(figure: Figure) -> bool:
    """Whether it stands alone over words such as "Paid successfully"."""
    line, *below = lines_of(figure.candidate.passage.text)[figure.line : figure.line + 4]
    caption = next(filter(str.strip, below), "")
    return sum(map(str.isalpha, line)) < 4 and len(caption) < 30 and role_of(caption) is Role.PAID


def guess_total(figures: Sequence[Figure], in_subject: Sequence[Figure]) -> Finding:
    """The likeliest amount, flagged: one in the subject, a sum, one that closes a table, or a repeated one."""
    possible = [each for each in (*figures, *in_subject) if each.role in (Role.UNKNOWN, Role.NET) and each.size]
    sizes = Counter(each.size for each in possible)
    parts = [each.size for each in figures[:_MOST_FIGURES] if each.size]
    sums = set(map(sum, combinations(parts, 2))) - {each.size for each in figures if each.role is Role.NET}
    tabled = [each for each in possible if not each.in_prose and _has_own_cell(each)]
    closing = tabled[-1:] if all(each.size <= tabled[-1].size for each in tabled) else []

    def signs(figure: Figure) -> tuple[bool, ...]:
        return figure in in_subject, figure.size in sums, figure in closing, sizes[figure.size] > 1

    ranked = sorted(possible, key=lambda each: (signs(each), each.size, each.line), reverse=True)[:12]
    options = tuple(each.positive for each in ranked)
    if ranked and any(signs(ranked[0])):
        return Finding(options[0], options, "No amount is called a total.", guess=True, is_fallback=True)
    return Finding(None, options, "No total was found.", guess=True)


def _has_own_cell(figure: Figure) -> bool:
    cells = cells_of(lines_of(figure.candidate.passage.text)[figure.line][-400:])
    return figure.candidate.label.endswith(":") or any(sum(map(str.isalpha, cell)) < 4 for cell in cells)
