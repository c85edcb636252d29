"""Tables in SQLite, PostgreSQL or MariaDB: one for each module, under the module's name."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal, InvalidOperation
from functools import partial
from typing import Any

import sqlalchemy as sa

from inboxos.deliver.base import StoredRow, Table
from inboxos.deliver.batches import batches, create_all, write_all
from inboxos.deliver.sql_database import Database
from inboxos.deliver.sql_schema import Shape, complete_table, create_views, schema_lock, shape_of
from inboxos.errors import InboxError, RefusedError
from inboxos.modules import Module
from inboxos.reporting import Finding
from inboxos.rows import Cell, Cells, Column, FieldType, canonical

BATCH = 400
FLOAT_DIGITS = 15  # A decimal of this many digits comes back from a float unchanged.


class SqlTables:
    def __init__(self, url: str) -> None:
        self._database = Database(url)

    def find(self, module: Module) -> Table | None:
        shape = self._shape(module)
        return SqlTable(self._database, module, shape) if shape else None

    def open(self, modules: Sequence[Module]) -> dict[str, Table]:
        tables: dict[str, Table] = {}
        for module in modules:
            shape = self._shape(module)
            if not (shape and shape.complete):
                self._complete(module, with_views=False)
                shape = self._shape(module)
            if shape:
                tables[module.name] = SqlTable(self._database, module, shape)
        return tables

    def setup(self, modules: Sequence[Module]) -> list[str]:
        return [thing for module in modules for thing in self._complete(module, with_views=True)]

    def check(self, modules: Sequence[Module]) -> list[Finding]:
        try:
            shapes = {module.name: self._shape(module) for module in modules}
        except InboxError as error:
            return [Finding("tables", False, str(error))]
        findings = []
        for name, shape in shapes.items():
            if shape is None:
                detail = "The next run creates it."
            elif shape.missing:
                detail = f"The next run adds {', '.join(column.name for column in shape.missing)}."
            else:
                detail = f"{self._database.label} has it, with every column."
            findings.append(Finding(f"table {name}", True, detail))
        return findings

    def _shape(self, module: Module) -> Shape | None:
        return self._database.run(partial(shape_of, module=module)) if self._database.exists() else None

    def _complete(self, module: Module, *, with_views: bool) -> list[str]:
        def work(connection: sa.Connection) -> list[str]:
            with schema_lock(connection):
                return complete_table(connection, module) + (create_views(connection, module) if with_views else [])

        self._database.create()
        return self._database.run(work)


class SqlTable:
    def __init__(self, database: Database, module: Module, shape: Shape) -> None:
        self.id = f"sql-{shape.identity or module.name}"
        self._database, self._columns, self._shape = database, module.columns, shape
        # Untyped, so that no converter can stumble over what a person typed into a cell.
        self._table = sa.table(module.name, *map(sa.column, [*shape.names.values(), *shape.others]))
        self._cell = {name: self._table.c[spelling] for name, spelling in shape.names.items()}

    def find(self, keys: Sequence[str]) -> list[StoredRow]:
        return self._where_in("Key", set(keys))

    def find_keyless(self, message_ids: Sequence[str]) -> list[StoredRow]:
        spellings = {form for each in message_ids if each for form in (each, f"<{each}>")}
        key = self._cell.get("Key")
        return self._where_in("Message_ID", spellings, *([] if key is None else [key.is_(None) | (key == "")]))

    def create(self, rows: Sequence[Cells]) -> dict[str, str]:
        def insert(batch: Sequence[Cells]) -> None:
            named = {name for row in batch for name in row}
            values = [self._values(dict.fromkeys(named) | row) for row in batch]
            self._database.run(lambda connection: connection.execute(self._table.insert(), values))

        return create_all(self, rows, insert, BATCH)

    def update(self, changes: Mapping[int, Cells]) -> dict[int, str]:
        def change(connection: sa.Connection, ids: Sequence[int]) -> None:
            for each in ids:
                if values := self._values(changes[each]):
                    connection.execute(self._table.update().where(self._cell["Id"] == each), values)

        return dict(write_all(sorted(changes), lambda ids: self._database.run(partial(change, ids=ids)), BATCH))

    def delete(self, ids: Sequence[int]) -> None:
        def remove(connection: sa.Connection) -> None:
            for batch in batches(ids, BATCH):
                connection.execute(self._table.delete().where(self._cell["Id"].in_(batch)))

        self._database.run(remove)

    def rows(self) -> Iterator[StoredRow]:
        page = self._select(limit=BATCH)
        while page:
            yield from page
            page = self._select(self._cell["Id"] > page[-1].id, limit=BATCH)

    def count(self) -> int:
        query = sa.select(sa.func.count()).select_from(self._table)
        return self._database.run(lambda connection: connection.execute(query).scalar_one())

    def _where_in(self, name: str, values: set[str], *further: sa.ColumnElement[bool]) -> list[StoredRow]:
        if name not in self._cell:
            return []
        pages = (self._select(self._cell[name].in_(batch), *further) for batch in batches(list(values), BATCH))
        # A collation may match another case or trailing spaces, and so match one row on two pages.
        found = {row.id: row for page in pages for row in page if row.cells[name] in values}
        return [found[each] for each in sorted(found)]

    def _select(self, *conditions: sa.ColumnElement[bool], limit: int | None = None) -> list[StoredRow]:
        # PostgreSQL holds dates, such as "infinity", that its driver refuses to load.
        as_text = self._database.dialect == "postgresql"
        cells = (sa.cast(cell, sa.Text).label(None) if as_text else cell for cell in self._cell.values())
        annotated = sa.or_(sa.false(), *(self._table.c[name].is_not(None) for name in self._shape.others))
        query = sa.select(*cells, annotated).where(*conditions).order_by(self._cell["Id"]).limit(limit)
        rows = []
        for *record, is_annotated in self._database.run(lambda connection: connection.execute(query).all()):
            values = (value.decode(errors="replace") if isinstance(value, bytes) else value for value in record)
            named: dict[str, Any] = dict(zip(self._cell, values, strict=True))
            rows.append(StoredRow(int(named["Id"]), canonical(self._columns, named), bool(is_annotated)))
        return rows

    def _values(self, cells: Cells) -> dict[str, object]:
        columns = [column for column in self._columns if column.name in cells]
        clean = canonical(columns, cells)
        return {self._shape.names[column.name]: self._value(column, clean[column.name]) for column in columns}

    def _value(self, column: Column, cell: Cell) -> object:
        if isinstance(cell, str) and column.type is FieldType.AMOUNT:
            return self._amount(column.name, cell)
        if isinstance(cell, str) and column.type is FieldType.TIME and self._database.dialect == "mysql":
            return cell.removesuffix("Z")
        return cell

    def _amount(self, name: str, text: str) -> object:
        try:
            Decimal(text)
        except InvalidOperation:
            return text
        whole, _, fraction = text.lstrip("-").partition(".")
        decimals = len(fraction.rstrip("0"))
        if self._database.dialect == "sqlite":
            # As a number it sorts and adds up. One too long for a float is kept as bytes, which SQLite leaves alone.
            return float(text) if len(whole) + decimals <= FLOAT_DIGITS else text.encode()
        scale = getattr(self._shape.types[name], "scale", None)
        if scale is not None and decimals > scale:
            raise RefusedError(f"The column {name} would round the amount. Give it more than {scale} decimals.")
        return text
