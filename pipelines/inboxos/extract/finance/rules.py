"""One paper's rows, read by rules."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from inboxos.extract.finance.arithmetic import adds_up, is_sum
from inboxos.extract.finance.currency import find_currency
from inboxos.extract.finance.days import find_days
from inboxos.extract.finance.draft import DraftRow, Finding
from inboxos.extract.finance.judge import judge
from inboxos.extract.finance.kinds import Title, find_category, kind_in, title_of
from inboxos.extract.finance.numbers import Number, find_reference, numbers_in, unnamed_numbers
from inboxos.extract.finance.papers import Paper
from inboxos.extract.finance.parties import find_parties
from inboxos.extract.finance.roles import TOTALS, Figure, Role, figures_in, role_of
from inboxos.extract.finance.taxes import find_tax
from inboxos.extract.finance.totals import find_total
from inboxos.extract.finance.unnamed import name_sums
from inboxos.extract.values.candidate import Candidate
from inboxos.extract.values.dates import find_dates
from inboxos.extract.values.layout import lines_of

MOST_ITEMS = 12
_MOST_ROWS = 100
_MOST_FIGURES = 2_000
_KIND_BY_NUMBER = {"order": "order", "transaction": "payment", "invoice": "invoice"}


@dataclass(frozen=True)
class _Section:
    """The lines that tell of one invoice or order."""

    lines: range
    figures: Sequence[Figure]
    numbers: Sequence[Number]
    in_subject: Sequence[Figure] = ()
    days: Sequence[Candidate] = ()


def read_by_rules(paper: Paper, owners: frozenset[str], *, always: bool = False) -> list[DraftRow]:
    title = title_of(paper)
    figures, numbers = figures_in(paper.passage), numbers_in(paper.passage)
    is_earlier_paper = title.kind == "quote" or (title.kind == "order" and paper.is_file)
    if is_earlier_paper and any(sort == "invoice" for sort, _ in numbers):
        title = replace(title, kind="invoice")  # It only refers to a quote or an order.
    sections = _sections(figures, numbers, title.kind)
    if not sections:
        everything = range(len(lines_of(paper.passage.text)))
        if paper.is_file:
            sections = [_Section(everything, figures, numbers)]
        else:
            sections = [_Section(everything, figures, [*numbers, *numbers_in(paper.title)], figures_in(paper.title))]
    days = find_dates(paper.passage) + ([] if paper.is_file else find_dates(paper.title))
    sections = [replace(each, days=[day for day in days if day.line in each.lines]) for each in sections]
    rows = [row for section in sections[:_MOST_ROWS] if (row := _read(paper, title, section, owners, always))]
    if len(figures) > _MOST_FIGURES:
        return [row.doubting("It lists too many amounts to be checked.") for row in rows]
    if rows and len(sections) > _MOST_ROWS:
        rows[-1] = rows[-1].doubting(f"Only the first {_MOST_ROWS} invoices in it were read.")
    return rows


def _sections(figures: list[Figure], numbers: list[Number], kind: str) -> list[_Section]:
    """A section for each invoice or order number that is followed by a total of its own, if there are several."""
    totals = [figure for figure in figures if figure.role in TOTALS and not figure.in_prose]
    # A number on a priced line is that of a paper which this one lists, such as an earlier part-invoice.
    priced = {figure.line for figure in figures} - {figure.line for figure in totals}
    own = [(of, each) for of, each in numbers if each.line not in priced]
    for sort in ("invoice", "receipt", "order", "transaction") if kind != "statement" else ():
        events = sorted(
            [(each.line, 0, each.value) for of, each in own if of == sort] + [(each.line, 1, "") for each in totals]
        )
        starts: dict[str, tuple[int, int]] = {}  # The line of the number, and of the last total before it.
        current, since, last_total = "", 0, -1
        for line, is_total, value in events:
            if not is_total and value != current:
                current, since = value, line
            elif is_total and current:
                starts.setdefault(current, (since, last_total))
                last_total = line
        if len(starts) > 1:
            return _cut(figures, numbers, sort, starts)
        if starts and sort != "receipt":
            break
    return []


def _cut(figures: list[Figure], numbers: list[Number], sort: str, starts: dict[str, tuple[int, int]]) -> list[_Section]:
    lead = next(iter(starts.values()))[0]  # Each invoice has as many lines above its number as the first.
    cuts = [0, *(max(line - lead, total + 1) for line, total in list(starts.values())[1:]), 10**9]
    sections = []
    for value, (start, end) in list(zip(starts, pairwise(cuts), strict=True))[: _MOST_ROWS + 1]:
        own = [(of, each) for of, each in numbers if (each.value == value if of == sort else start <= each.line < end)]
        sections.append(_Section(range(start, end), [each for each in figures if start <= each.line < end], own))
    return _without_overall_total(sections)


def _without_overall_total(sections: list[_Section]) -> list[_Section]:
    """The sum of all the orders may stand before the first or after the last."""
    for index in (0, len(sections) - 1):
        others = [find_total(section.figures, (), "")[0] for section in sections if section is not sections[index]]
        rest = sum(total.size for total in others if total)
        figures = sections[index].figures
        sizes = {figure.size for figure in figures if figure.role in TOTALS and figure.size}
        kept = [figure for figure in figures if not rest or figure.size - rest not in sizes]
        if len(kept) < len(figures):
            return [*sections[:index], replace(sections[index], figures=kept), *sections[index + 1 :]]
    return sections


def _read(paper: Paper, title: Title, section: _Section, owners: frozenset[str], always: bool) -> DraftRow | None:
    figures, sorts = name_sums(list(section.figures)), {sort for sort, _ in section.numbers}
    kind = title.kind or next((kind for sort, kind in _KIND_BY_NUMBER.items() if sort in sorts), "receipt")
    total, amount = find_total(figures, section.in_subject, kind)
    if total and not title.kind and not paper.is_file and kind_in(total.candidate.label) == "payment":
        title, kind = Title("payment", total.candidate.label), "payment"
    if total and not amount.doubt and _may_be_several(section, total):
        amount = replace(amount, doubt="It names several orders, and the total may be that of only one.")
    likelihood, reason = judge(
        paper,
        title,
        total,
        has_number=bool(sorts - {"other"}),
        is_proven=bool(total and adds_up(total, figures)),
        is_summed=bool(total and is_sum(total, figures)),
        is_priced=bool(amount.options),
    )
    if likelihood == "no":
        if not always:
            return None
        reason = "The rules do not take this mail for finance."
    if (
        total
        and total.candidate.value.startswith("-")
        and kind in ("invoice", "receipt")
        and total.role in (Role.GRAND, Role.TOTAL)
    ):
        kind = "refund"
    if total and total.role is Role.REFUNDED:
        kind = "refund"
    day, due = find_days(paper, section.days, kind, amount.best if kind != "invoice" else None)
    counterparty, sells = find_parties(paper.excerpt(section.lines), kind, owners)
    if counterparty.best is None:
        counterparty, sells = find_parties(paper, kind, owners)
    items = _items(paper, figures, total)
    name = {"order": "receipt", "quote": "invoice", "pro forma": "invoice"}.get(kind, kind)
    return DraftRow(
        findings={
            "Kind": Finding(paper.quote(name, title.words, title.place), guess=not title.kind),
            "Direction": direction(paper, kind, sells=sells),
            "Counterparty": counterparty,
            "Amount": amount,
            "Currency": find_currency(total, amount.best, [*figures, *section.in_subject]),
            "Tax": find_tax(total, figures),
            "Date": day,
            "Due_Date": due if kind not in ("order", "payment", "refund") else Finding(),
            "Reference": find_reference(section.numbers or unnamed_numbers(paper), kind),
            "Category": find_category(paper, counterparty.value or "", items.value or "", kind),
            "Items": items,
        },
        part=paper.passage.part,
        is_file=paper.is_file,
        is_certain=likelihood == "yes",
        numbers=tuple(dict.fromkeys((sort, each.value) for sort, each in section.numbers))[:12],
        sizes=frozenset(figure.size for figure in figures),
        doubts=tuple(
            filter(None, (reason, f"The file was not wholly read ({paper.note})." if paper.note and total else ""))
        ),
    )


def _may_be_several(section: _Section, total: Figure) -> bool:
    orders = {each.value for sort, each in section.numbers if sort == "order"}
    labels = [each.candidate.label for each in section.figures if each.size == total.size]
    return total.candidate.passage.part == "body" and len(orders) > 1 and labels.count(total.candidate.label) > 1


def direction(paper: Paper, kind: str, *, sells: bool) -> Finding:
    return Finding(paper.quote("in" if sells != (kind == "refund") else "out"))


def _items(paper: Paper, figures: Sequence[Figure], total: Figure | None) -> Finding:
    """The wordiest cell of each priced line above the sums."""
    lines = lines_of(paper.passage.text)
    names: dict[str, None] = {}
    last = max((each.line for each in figures if total and each.size == total.size), default=-1)
    for figure in {each.line: each for each in reversed(figures) if each.line <= last and each.size}.values():
        cells = lines[figure.line][:400].split("\t")
        name = max(cells if len(cells) > 1 else [figure.candidate.label], key=lambda cell: sum(map(str.isalpha, cell)))
        is_item = len(cells) > 1 if figure.in_prose else role_of(name) is Role.UNKNOWN and not kind_in(name)
        if is_item and re.search(r"[^\W\d]{4}", name) and not name.endswith(":"):
            names[name.strip()[:120]] = None
    return Finding(paper.quote("\n".join(list(names)[::-1][:MOST_ITEMS]))) if names else Finding()
