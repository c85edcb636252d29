"""Mail to finance rows: declared data first, then rules, then a model's choices among what those found."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from inboxos.extract.context import Content, Context
from inboxos.extract.finance.currency import currency_of
from inboxos.extract.finance.draft import Choices, DraftRow, FinanceDraft, Finding
from inboxos.extract.finance.judge import is_worth_reading
from inboxos.extract.finance.marks import marks_of
from inboxos.extract.finance.merging import merge
from inboxos.extract.finance.names import name_key, tidy_name
from inboxos.extract.finance.papers import papers_in
from inboxos.extract.finance.rules import read_by_rules
from inboxos.extract.finance.spend import spend_for
from inboxos.extract.finance.stated import read_declared
from inboxos.extract.values.candidate import Candidate, Passage, evidence_line
from inboxos.rows import Cells, Item, format_amount

_FIELDS = (
    "Kind",
    "Direction",
    "Counterparty",
    "Amount",
    "Currency",
    "Tax",
    "Date",
    "Due_Date",
    "Reference",
    "Category",
    "Items",
)
_QUOTED = ("Counterparty", "Amount", "Currency", "Tax", "Date", "Due_Date", "Reference")


def read_finance(content: Content, context: Context, *, always: bool = False) -> FinanceDraft:
    """Judge whether the mail is finance, and read its rows. `always` gives at least one row, whatever the judgement."""
    papers, owners = list(papers_in(content)), context.owner_addresses
    found = [row for paper in papers for row in read_declared(paper, owners)]
    declared = {row.part for row in found}
    printed = [paper for paper in papers if not (paper.is_data and paper.passage.part in declared)]
    found += [row for paper in printed if is_worth_reading(paper) for row in read_by_rules(paper, owners)]
    rows = merge(found)
    module = context.prompts.modules.get("finance")
    return FinanceDraft(
        likelihood="yes" if any(row.is_certain for row in rows) else "maybe" if rows else "no",
        rows=tuple(rows or (read_by_rules(papers[-1], owners, always=True) if always and papers else ())),
        fields={field.name: field.choices for field in module.fields} if module else {},
        aliases=context.aliases if rows or always else {},
        is_edited=bool(module and module.edited),
    )


def finish(draft: FinanceDraft, choices: Sequence[Choices] = ()) -> list[Item]:
    """The draft's rows as items, after a model's choices, which come in the order of the rows."""
    return [_item(draft, row, choices[index] if index < len(choices) else {}) for index, row in enumerate(draft.rows)]


def _item(draft: FinanceDraft, row: DraftRow, choices: Choices) -> Item:
    findings = {name: _after_choice(draft, name, row[name], choices.get(name, row[name].value)) for name in _FIELDS}
    amount = findings["Amount"].best
    if amount and amount.value != row["Amount"].value and findings["Currency"] == row["Currency"]:
        findings["Currency"] = currency_of([amount])
    cells = _cells(draft, findings)
    cells["Spend"] = spend_for(cells) if row.is_certain else None
    shown = {name: finding for name, finding in findings.items() if name in draft.fields}
    doubts = dict.fromkeys(filter(None, (*row.doubts, *(finding.doubt for finding in shown.values()))))
    evidence = [evidence_line(name, best) for name in _QUOTED if name in shown and (best := shown[name].best)]
    by_model = any(finding.value != row[name].value for name, finding in findings.items())
    return Item(
        cells={name: cells.get(name) for name in draft.fields if name in cells or name == "Duplicate_Of"}
        | {
            "Method": "model" if by_model else "declared" if row.declared else "rules",
            "Evidence": "\n".join(evidence) or None,
            "Needs_Review": bool(doubts),
            "Review_Reason": "\n".join(doubts) or None,
        },
        part=row.part,
        reference=findings["Reference"].value,
        marks=marks_of(row, cells),
    )


def _after_choice(draft: FinanceDraft, name: str, finding: Finding, choice: str | None) -> Finding:
    """A choice replaces a guess, and under a prompt that the user edited anything else too. It never clears a doubt."""
    chosen = next((option for option in finding.options if option.value == choice), None)
    if choice and choice in draft.fields.get(name, ()):
        chosen = Candidate(value=choice, words=choice, passage=Passage(text=""))
    if choice == finding.value or (choice and not chosen):
        return finding
    if finding.guess and (chosen or draft.is_edited):
        return replace(finding, best=chosen)
    if draft.is_edited:
        return Finding(chosen, doubt=f"{name} is the model's choice; the rules found {finding.value or 'none'}.")
    return replace(finding, doubt=f"{finding.doubt} The model chose {choice}.") if finding.doubt and chosen else finding


def _cells(draft: FinanceDraft, findings: dict[str, Finding]) -> Cells:
    cells: Cells = {name: finding.value for name, finding in findings.items()}
    for name in ("Amount", "Tax"):
        if value := findings[name].value:
            cells[name] = format_amount(Decimal(value), findings["Currency"].value)
    if party := findings["Counterparty"].value:
        cells["Counterparty"] = draft.aliases.get(name_key(party), tidy_name(party))
    if cells["Category"] not in draft.fields.get("Category", ()):
        cells["Category"] = None  # The user has categories of their own.
    return cells
