"""Tables in a NocoDB base: for each module the one named in NOCODB_MODULE_TABLES, else the one with its title."""

from collections.abc import Sequence
from functools import partial
from urllib.parse import quote

from inboxos.deliver.base import Table
from inboxos.deliver.nocodb_api import NocoApi
from inboxos.deliver.nocodb_columns import Layout, Meta, definition, folded
from inboxos.deliver.nocodb_schema import complete_columns, create_table, create_views, read_layout
from inboxos.deliver.nocodb_table import NocoTable
from inboxos.errors import InboxError, UsageError
from inboxos.modules import Module
from inboxos.reporting import Finding
from inboxos.settings import NocoSettings

# The first table of an empty base says this until all are there, so that a racing or later run finishes the job.
SETTING_UP = "InboxOS is setting up this base."


class NocoTables:
    def __init__(self, settings: NocoSettings) -> None:
        self._api = NocoApi(settings)
        self._path = f"/meta/bases/{quote(settings.project_id, safe='')}/tables"
        self._named = {name.lower(): table for name, table in settings.module_tables.items()}
        if len(set(self._named.values())) < len(self._named):
            raise UsageError("NOCODB_MODULE_TABLES gives two modules one table. Each needs its own.")

    def find(self, module: Module) -> Table | None:
        table_id = self._table_id(module, self._listing())
        return NocoTable(self._api, module, read_layout(self._api, table_id, module)) if table_id else None

    def open(self, modules: Sequence[Module]) -> dict[str, Table]:
        listing = self._listing()
        if _is_new(listing):
            self._create_tables(modules, listing)
            listing = self._listing()
        return {
            module.name: NocoTable(self._api, module, complete_columns(self._api, table_id, module)[0])
            for module in modules
            if (table_id := self._table_id(module, listing))
        }

    def setup(self, modules: Sequence[Module]) -> list[str]:
        created = self._create_tables(modules, self._listing())
        for module in modules:
            created += self._complete(module)
        return created

    def check(self, modules: Sequence[Module]) -> list[Finding]:
        try:
            listing = self._listing()
        except InboxError as error:
            return [Finding("NocoDB", False, str(error))]
        findings = [Finding("NocoDB", True, f"{self._api.label} accepts the token and has the base.")]
        if unknown := sorted(self._named.keys() - {module.name.lower() for module in modules}):
            detail = f"NOCODB_MODULE_TABLES names {', '.join(unknown)}, which is no module. Mend the spelling."
            findings.append(Finding("NocoDB", False, detail))
        return findings + [Finding(f"table {module.name}", *self._verdict(module, listing)) for module in modules]

    def _listing(self) -> list[Meta]:
        return list(self._api.call("GET", self._path)["list"])

    def _table_id(self, module: Module, listing: Sequence[Meta]) -> str | None:
        named = self._named.get(module.name.lower())
        title = folded(named or module.name)
        taken = () if named else self._named.values()
        # Should a base hold two with one title, every run picks the same.
        titled = (each for each in listing if folded(each["title"]) == title and each["id"] not in taken)
        oldest = min(titled, key=lambda each: (each["created_at"], each["id"]), default=None)
        return str(oldest["id"]) if oldest else named

    def _has_table(self, module: Module) -> bool:
        return bool(self._table_id(module, self._listing()))

    def _create_tables(self, modules: Sequence[Module], listing: Sequence[Meta]) -> list[str]:
        created = []
        note = None if listing else SETTING_UP
        for module in modules:
            if not self._table_id(module, listing):
                if create_table(self._api, self._path, module, note, partial(self._has_table, module)):
                    # Only its maker gives a table views, as NocoDB would let each racing run add its own.
                    created += [f"table {module.name}", *self._complete(module)]
                note = None
        for table in self._listing():
            if table.get("description") == SETTING_UP:
                self._api.call("PATCH", f"/meta/tables/{table['id']}", {"description": ""})
        return created

    def _complete(self, module: Module) -> list[str]:
        table_id = self._table_id(module, self._listing())
        if not table_id:
            return []
        layout, added = complete_columns(self._api, table_id, module)
        return added + create_views(self._api, layout, module)

    def _verdict(self, module: Module, listing: Sequence[Meta]) -> tuple[bool, str]:
        table_id = self._table_id(module, listing)
        if not table_id and _is_new(listing):
            return True, "The first run creates it."
        if not table_id:
            return False, "There is none, so its rows wait. Run `inboxos setup`, or name one in NOCODB_MODULE_TABLES."
        try:
            return _column_verdict(read_layout(self._api, table_id, module), module)
        except InboxError as error:
            return False, str(error)


def _is_new(listing: Sequence[Meta]) -> bool:
    return not listing or any(table.get("description") == SETTING_UP for table in listing)


def _column_verdict(layout: Layout, module: Module) -> tuple[bool, str]:
    faults = [
        f"{each.name} is {layout.columns[each.name]['uidt']}, which changes or refuses some values: "
        f"make it {definition(each)['uidt']}."
        for each in layout.unfit(module)
    ]
    lacking = [column.name for column in layout.missing(module)]
    lacking += [f"choices of {name}" for name in layout.lacking_choices(module)]
    if lacking:
        faults.append(f"It lacks {', '.join(lacking)}. Run `inboxos setup`.")
    return not faults, " ".join(faults) or "It has every column."
