"""A module's findings for one mail, and the item that they become."""

from collections.abc import Callable, Iterable

from inboxos.extract.fields.crm import read_crm
from inboxos.extract.fields.generic import read_field
from inboxos.extract.fields.intel import read_intel
from inboxos.extract.fields.promotions import read_promotions
from inboxos.extract.finance.draft import Finding
from inboxos.extract.letter import Letter
from inboxos.extract.values.candidate import evidence_line
from inboxos.modules import Field
from inboxos.rows import Cells, FieldType, Item

Sheet = dict[str, Finding]
"""By field."""

_READERS: dict[str, Callable[[Letter], Sheet]] = {"crm": read_crm, "intel": read_intel, "promotions": read_promotions}


def read_sheet(module: str, fields: Iterable[Field], letter: Letter) -> Sheet:
    """A shipped module's own reader fills the fields that it knows, unless the user has given them labels."""
    known = _READERS[module](letter) if module in _READERS else {}
    return {
        field.name: known[field.name] if field.name in known and not field.labels else read_field(field, letter)
        for field in fields
    }


def as_item(fields: Iterable[Field], sheet: Sheet, *, by_model: bool) -> Item:
    found = {name: finding.best for name, finding in sheet.items() if finding.best}
    doubts = [finding.doubt for finding in sheet.values() if finding.doubt]
    declared = any(candidate.passage.name == "schema.org" for candidate in found.values())
    cells: Cells = {
        field.name: sheet[field.name].value == "true" if field.type is FieldType.FLAG else sheet[field.name].value
        for field in fields
    }
    cells["Method"] = "model" if by_model else "declared" if declared else "rules"
    cells["Evidence"] = "\n".join(evidence_line(name, candidate) for name, candidate in found.items()) or None
    cells["Needs_Review"] = bool(doubts)
    cells["Review_Reason"] = " ".join(doubts) or None
    return Item(cells=cells)
