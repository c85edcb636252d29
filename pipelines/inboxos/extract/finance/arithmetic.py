"""Whether the amounts around a total add up to it."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate, pairwise, takewhile

from inboxos.extract.finance.roles import Figure, Role

_MOST_PARTS = 9  # More would add up to nearly anything by chance.
_NEAR = 30  # Lines.
_MOST_ITEMS = 200
_LONGEST_RUN = 6
_ROUNDING = (Decimal(0), Decimal("0.01"), Decimal("-0.01"))
_SIGNS = {Role.NET: (1,), Role.TAX: (1,), Role.CHARGE: (1,), Role.DISCOUNT: (-1,), Role.PREPAID: (-1, 1)}


def _signs(figure: Figure) -> tuple[int, ...]:
    return (
        (-1,)
        if figure.candidate.value.startswith("-") and figure.role is not Role.TAX
        else _SIGNS.get(figure.role, (1, -1))
    )


def is_deduction(figure: Figure) -> bool:
    return _signs(figure)[0] < 0


def _step(figure: Figure) -> Decimal:
    return -figure.size if is_deduction(figure) else figure.size


def _sums(start: Decimal, parts: Sequence[Figure]) -> set[Decimal]:
    """All that `start` can become by taking in some of the parts."""
    sums = {start}
    for part in parts[:_MOST_PARTS]:
        sums |= {value + sign * part.size for value in sums for sign in _signs(part)}
    return sums


def _parts(figures: Sequence[Figure], base: Figure, total: Figure) -> list[Figure]:
    """What may lead from base to total: whatever stands between them, and named parts nearby."""
    parts = [
        figure
        for figure in figures
        if figure.size
        and figure is not base
        and figure.size != total.size
        and (figure.size != base.size or figure.role in (Role.NET, Role.CHARGE))
        and abs(figure.line - total.line) <= _NEAR
        and (figure.role in _SIGNS or base.line <= figure.line <= total.line)
    ]
    return sorted(parts, key=lambda part: (part.role not in _SIGNS, abs(part.line - total.line)))


def leads_to(base: Figure, total: Figure, figures: Sequence[Figure]) -> bool:
    """Whether base + tax + postage - discount = total, with whichever of those there are."""
    start = base.size
    parts = _parts(figures, base, total)
    if total.candidate.value.startswith("-"):  # A credit note may write every amount with a minus.
        return any(abs(start + part.size - total.size) <= _ROUNDING[1] for part in parts) or start == total.size
    sums = _sums(start, parts)
    return any(total.size + error in sums for error in _ROUNDING)


def running_sums(start: Figure, figures: Sequence[Figure]) -> Iterator[tuple[Figure, Decimal]]:
    """The last amount of each of the next lines, with what `start` and all of them so far come to."""
    below = {each.line: each for each in figures if 0 < each.line - start.line <= _NEAR and each.size}
    value = start.size
    for figure in list(below.values())[:_LONGEST_RUN]:
        value += _step(figure)
        yield figure, value


def goes_on_to(total: Figure, figures: Sequence[Figure]) -> Figure | None:
    """An amount with an unknown label that the total and the lines below it come to."""
    for (before, value), (figure, _) in pairwise(running_sums(total, figures)):
        if before.role is Role.PREPAID:
            return None  # A deposit does not lower the total.
        is_open = total.role is not Role.GRAND or before.role in (Role.TAX, Role.CHARGE)
        if is_open and figure.role is Role.UNKNOWN and figure.size == value != total.size:
            return figure
    return None


def nets_before(total: Figure, figures: Sequence[Figure]) -> list[Figure]:
    nets = [each for each in figures if each.role is Role.NET and each.size and 0 <= total.line - each.line <= _NEAR]
    return nets[-4:]


def adds_up(total: Figure, figures: Sequence[Figure]) -> bool:
    """Whether a subtotal leads to it, or the amounts beside it, above it or below it sum to it."""
    if any(leads_to(net, total, figures) for net in nets_before(total, figures)):
        return True
    row = [figure.size for figure in figures if figure.line == total.line]
    from_right = row[::-1].index(total.size) if total.size in row else 0
    columns = (_column(total, figures, place) for place in {0, from_right})
    return any(_count_parts(total, column) for column in columns) or is_sum(total, figures)


def is_sum(total: Figure, figures: Sequence[Figure]) -> bool:
    """Whether several amounts in a row make it up, so that it is a sum whatever it is called."""
    beside = [figure.size for figure in figures if figure.line == total.line and 0 < figure.size < total.size]
    column = _column(total, figures, 0)
    return (
        (len(beside) > 1 and sum(beside[-2:]) == total.size)
        or _count_parts(total, column) > 1
        or _count_parts(total, [each for each in column if not each.in_prose]) > 1
        or _is_broken_down(total, figures)
    )


def _column(total: Figure, figures: Sequence[Figure], from_right: int) -> list[Figure]:
    """One amount of each line above the total, going up."""
    rows: dict[int, list[Figure]] = {}
    for figure in figures:
        if figure.line < total.line:
            rows.setdefault(figure.line, []).append(figure)
    return [row[max(0, len(row) - 1 - from_right)] for row in reversed(rows.values())][:_MOST_ITEMS]


def _count_parts(total: Figure, column: Sequence[Figure]) -> int:
    """How many of the column's first amounts sum to the total; 0 if none do."""
    sums, count = {Decimal(0)}, 0
    for figure in column:
        if figure.role in (Role.UNKNOWN, Role.CHARGE, Role.DISCOUNT, Role.TAX) or figure.size != total.size:
            step, count = _step(figure), count + bool(figure.size)
            # Tax may be on top of the prices or within them.
            sums = {value + step for value in sums} | (sums if figure.role is Role.TAX and len(sums) < 8 else set())
            if total.size in sums:
                return 1 if figure.size == total.size else count
    return 0


def _is_broken_down(total: Figure, figures: Sequence[Figure]) -> bool:
    """Whether it stands first, as on many a utility's bill, and three or more lines below it sum to it."""
    below = list({each.line: each for each in figures if 0 < each.line - total.line <= _NEAR and each.size}.values())
    parts = list(takewhile(lambda each: each.size < total.size, below))
    return total.size in list(accumulate(map(_step, parts)))[2:]
