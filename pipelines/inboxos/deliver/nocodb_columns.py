"""How a module's columns meet those of a NocoDB table, which a person may have made."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

from inboxos.errors import RefusedError, UsageError
from inboxos.modules import Module
from inboxos.rows import Cell, Column, FieldType

Meta = Mapping[str, Any]

TEXTS = ("SingleLineText", "LongText", "Email", "URL", "PhoneNumber")
NUMBERS = ("Decimal", "Currency")
COMPUTED = (
    *("Formula", "Lookup", "Rollup", "QrCode", "Barcode", "Button", "AutoNumber"),
    *("CreatedTime", "LastModifiedTime", "CreatedBy", "LastModifiedBy"),
)
# The type that we give a column comes first. The others keep its values too, as any text column does.
TYPES = {
    FieldType.TEXT: ("LongText",),
    FieldType.LINKS: ("LongText",),
    FieldType.CHOICE: ("SingleSelect", "MultiSelect"),
    FieldType.AMOUNT: NUMBERS,
    FieldType.DATE: ("Date", "DateTime"),
    FieldType.TIME: ("DateTime",),
    FieldType.EMAIL: ("Email",),
    FieldType.PHONE: ("PhoneNumber",),
    FieldType.LINK: ("URL",),
    FieldType.FLAG: ("Checkbox",),
}


def folded(title: str) -> str:
    return title.strip().lower().replace(" ", "_")


@dataclass(frozen=True)
class Layout:
    """One table as NocoDB describes it. `columns` holds those of the module's that it has, by the module's names."""

    id: str
    title: str
    id_title: str
    columns: dict[str, Meta]
    others: tuple[str, ...]  # The titles of a person's own columns, except those that fill themselves.
    views: dict[str, str]  # Ids by title.

    def missing(self, module: Module) -> list[Column]:
        return [column for column in module.columns if column.name not in self.columns]

    def lacking_choices(self, module: Module) -> dict[str, list[str]]:
        lacking = {}
        for column in module.columns:
            meta = self.columns.get(column.name)
            if meta and meta["uidt"] in TYPES[FieldType.CHOICE]:
                known = {option["title"] for option in options_of(meta)}
                lacking[column.name] = [choice for choice in column.choices if choice not in known]
        return {name: choices for name, choices in lacking.items() if choices}

    def unfit(self, module: Module) -> list[Column]:
        """The columns whose type would change or refuse some values."""
        present = (column for column in module.columns if column.name in self.columns)
        return [each for each in present if self.columns[each.name]["uidt"] not in TYPES.get(each.type, ()) + TEXTS]


def layout_of(table: Meta, module: Module) -> Layout:
    keys = [column for column in table["columns"] if column.get("pk")]
    if len(keys) != 1 or not (keys[0].get("ai") or "int" in str(keys[0].get("dt"))):
        raise UsageError(
            f"The NocoDB table {table['title']} has no whole-number Id. Rename it, then run `inboxos setup`."
        )
    exact = {column["title"]: column for column in table["columns"]}
    loose = {folded(title): column for title, column in exact.items()}
    found = {column.name: exact.get(column.name) or loose.get(folded(column.name)) for column in module.columns}
    if found["Key"] and found["Key"]["uidt"] not in TEXTS:
        raise UsageError(f"The column Key of the NocoDB table {table['title']} is not text. Rename that column.")
    return Layout(
        id=table["id"],
        title=table["title"],
        id_title=keys[0]["title"],
        columns={name: column for name, column in found.items() if column},
        others=tuple(
            title
            for title, column in exact.items()
            if column not in (*found.values(), *keys) and not column.get("system") and column["uidt"] not in COMPUTED
        ),
        views={view["title"]: view["id"] for view in table["views"]},
    )


def options_of(column: Meta) -> list[Meta]:
    return list((column.get("colOptions") or {}).get("options") or [])


def definition(column: Column) -> dict[str, Any]:
    """What NocoDB needs to create the column."""
    made: dict[str, Any] = {"title": column.name, "column_name": column.name, "uidt": TYPES.get(column.type, TEXTS)[0]}
    if column.type is FieldType.CHOICE:
        made["colOptions"] = {"options": [{"title": choice} for choice in column.choices]}
        made["dtxp"] = ",".join("'" + choice.replace("'", "''") + "'" for choice in column.choices)  # MySQL's enum.
    if column.type is FieldType.AMOUNT:
        made["meta"] = {"precision": 2}  # How it is shown; the default is one decimal.
    if column.name == "Key":
        made["unique"] = True  # On PostgreSQL this brings an index. On SQLite it is ignored.
    return made


def value_for(target: Meta, column: Column, cell: Cell) -> Cell:
    """What to send for a cell. One that NocoDB would change without a word is refused."""
    if not isinstance(cell, str):
        return cell
    if target["uidt"] in ("Date", "DateTime") and cell.startswith("00"):
        raise RefusedError(
            f"NocoDB would misread the year in {column.name}, which is before 100. Make that column text."
        )
    if target["uidt"] in NUMBERS and not _fits(cell, target):
        raise RefusedError(f"NocoDB would round the number in {column.name}, which is too long. Make that column text.")
    if target["uidt"] == "DateTime" and column.type is FieldType.DATE:
        return f"{cell}T00:00:00Z"  # A bare date would be taken in the server's zone.
    return cell


def _fits(text: str, target: Meta) -> bool:
    """Whether a number outlives NocoDB's floats, and the column's own limits, which it has on MySQL."""
    digits, decimals = str(target.get("dtxp")), str(target.get("dtxs"))
    if digits.isdecimal() and decimals.isdecimal():
        whole, _, fraction = text.lstrip("-").partition(".")
        if len(fraction.rstrip("0")) > int(decimals) or len(whole) > int(digits) - int(decimals):
            return False
    try:
        return Decimal(repr(float(text))) == Decimal(text)
    except (ValueError, InvalidOperation):
        return False
