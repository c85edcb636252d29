"""A module's findings for one mail, and the item that they become."""

from collections.abc import Callable
from dataclasses import replace

from inboxos.extract.fields.crm import read_crm
from inboxos.extract.fields.generic import read_field
from inboxos.extract.fields.intel import read_intel
from inboxos.extract.fields.promotions import read_promotions
from inboxos.extract.finance.draft import Finding
from inboxos.extract.letter import Letter
from inboxos.extract.values.candidate import evidence_line
from inboxos.modules import Module
from inboxos.rows import Cells, FieldType, Item

Sheet = dict[str, Finding]
"""By field."""

FINANCE_FIELDS = (
    *("Kind", "Direction", "Counterparty", "Amount", "Spend", "Currency", "Tax", "Date", "Due_Date", "Reference"),
    *("Category", "Items", "Duplicate_Of"),
)
"""Those that the finance reader fills. Its module's sheet holds only the fields that a user has added."""

_READERS: dict[str, Callable[[Letter], Sheet]] = {"crm": read_crm, "intel": read_intel, "promotions": read_promotions}


def read_sheet(module: Module, letter: Letter) -> Sheet:
    """A shipped module's own reader fills the fields that it knows, unless the user has given them labels."""
    known = _READERS[module.name](letter) if module.name in _READERS else {}
    return {
        field.name: known[field.name] if field.name in known and not field.labels else read_field(field, letter)
        for field in module.fields
        if module.name != "finance" or field.name not in FINANCE_FIELDS
    }


def as_item(module: Module, sheet: Sheet, by_model: Sheet) -> Item:
    declared = any(finding.best and finding.best.passage.name == "schema.org" for finding in sheet.values())
    return with_sheet(Item(cells={"Method": "declared" if declared else "rules"}), module, sheet, by_model)


def with_sheet(item: Item, module: Module, sheet: Sheet, by_model: Sheet) -> Item:
    """The item with the sheet's fields added. The model's findings stand in for those of the rules."""
    findings = {name: by_model.get(name, finding) for name, finding in sheet.items()}
    flags = {field.name for field in module.fields if field.type is FieldType.FLAG}
    cells: Cells = {name: each.value == "true" if name in flags else each.value for name, each in findings.items()}
    if by_model.keys() & sheet.keys():
        cells["Method"] = "model"
    return with_notes(
        replace(item, cells=item.cells | cells),
        evidence=[evidence_line(name, finding.best) for name, finding in findings.items() if finding.best],
        doubts=[finding.doubt for finding in findings.values()],
    )


def with_notes(item: Item, *, evidence: list[str], doubts: list[str]) -> Item:
    """The item with further lines of Evidence and of Review_Reason."""
    cells = dict(item.cells)
    for name, lines in (("Evidence", evidence), ("Review_Reason", doubts)):
        cells[name] = "\n".join(str(line) for line in (cells.get(name), *lines) if line) or None
    return replace(item, cells=cells | {"Needs_Review": bool(cells["Review_Reason"])})
