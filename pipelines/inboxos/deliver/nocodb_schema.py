"""Creating tables, columns and views in a NocoDB base, while other runs may be doing the same."""

from collections.abc import Callable
from contextlib import suppress

from inboxos.deliver.nocodb_api import NocoApi, RejectedError
from inboxos.deliver.nocodb_columns import TYPES, Layout, definition, layout_of, options_of
from inboxos.deliver.views import Condition, Test, View, views_of
from inboxos.errors import TransientError
from inboxos.modules import Module
from inboxos.retrying import with_retries
from inboxos.rows import Column

UNFINISHED = " (unfinished)"
COMPARISONS = {Test.CHECKED: "checked", Test.EMPTY: "blank", Test.ONE_OF: "anyof", Test.TODAY_OR_LATER: "gte"}


def read_layout(api: NocoApi, table_id: str, module: Module) -> Layout:
    def read() -> Layout:
        table = api.call_once("GET", f"/meta/tables/{table_id}")
        if not table["columns"]:
            raise TransientError(f"{api.label} is still creating the table {table['title']}. Run again.")
        return layout_of(table, module)

    return with_retries(read)


def create_table(api: NocoApi, path: str, module: Module, description: str | None, exists: Callable[[], bool]) -> bool:
    """Whether this call made the table. NocoDB's database lets only one of several racing runs do so."""
    columns = [definition(column) for column in module.columns]
    table = {"title": module.name, "table_name": module.name, "description": description, "columns": columns}

    def attempt() -> bool:
        if exists():
            return False
        try:
            api.call_once("POST", path, table)
        except RejectedError as error:
            raise TransientError(f"The table {module.name} could not be made. {error}") from None
        return True

    return with_retries(attempt)


def complete_columns(api: NocoApi, table_id: str, module: Module) -> tuple[Layout, list[str]]:
    """Add the columns and choices that the table lacks. Returns the table as it is then, and what was added."""
    added: list[str] = []

    def attempt() -> Layout:
        layout = read_layout(api, table_id, module)
        missing, lacking = layout.missing(module), layout.lacking_choices(module)
        try:
            for column in missing:
                _add_column(api, table_id, column)
                added.append(f"column {layout.title}.{column.name}")
            for name, choices in lacking.items():
                # NocoDB empties the cells of any option that is left out, so all the old ones go along.
                old = layout.columns[name]
                options = [*options_of(old), *({"title": choice} for choice in choices)]
                api.call_once("PATCH", f"/meta/columns/{old['id']}", {**old, "colOptions": {"options": options}})
                added.append(f"choices of {layout.title}.{name}")
        except RejectedError as error:  # Most likely another run was quicker.
            raise TransientError(f"A column of {layout.title} could not be made. {error}") from None
        return read_layout(api, table_id, module) if missing or lacking else layout

    return with_retries(attempt), added


def create_views(api: NocoApi, layout: Layout, module: Module) -> list[str]:
    wanted = [view for view in views_of(module) if view.title not in layout.views and _can_filter(layout, view)]
    for view in wanted:
        # It gets its title last, so that one left without its filters is never taken for finished.
        if left := layout.views.get(view.title + UNFINISHED):
            with suppress(RejectedError):
                api.call("DELETE", f"/meta/views/{left}")
        made = api.call_once("POST", f"/meta/tables/{layout.id}/grids", {"title": view.title + UNFINISHED})
        path = f"/meta/views/{made['id']}"
        for condition in view.conditions:
            api.call("POST", f"{path}/filters", _filter(layout, condition))
        api.call("POST", f"{path}/sorts", {"fk_column_id": layout.columns[view.sort_by]["id"], "direction": "asc"})
        api.call("PATCH", path, {"title": view.title})
    return [f"view {layout.title}: {view.title}" for view in wanted]


def _add_column(api: NocoApi, table_id: str, column: Column) -> None:
    path, wanted = f"/meta/tables/{table_id}/columns", definition(column)
    try:
        api.call_once("POST", path, wanted)
    except RejectedError as error:
        if "unique constraint is only supported" not in error.text.lower():  # Said of a table in an external database.
            raise
        api.call_once("POST", path, wanted | {"unique": False})


def _can_filter(layout: Layout, view: View) -> bool:
    typed = (each for each in view.conditions if each.type in TYPES)
    return all(layout.columns[each.column]["uidt"] in TYPES[each.type] for each in typed)


def _filter(layout: Layout, condition: Condition) -> dict[str, object]:
    return {
        "fk_column_id": layout.columns[condition.column]["id"],
        "comparison_op": COMPARISONS[condition.test],
        "comparison_sub_op": "today" if condition.test is Test.TODAY_OR_LATER else None,
        "value": ",".join(condition.values) or None,
        "logical_op": "and",
    }
