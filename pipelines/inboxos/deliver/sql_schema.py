"""What a module's SQL table looks like now, and how it is brought up to date."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import mysql
from sqlalchemy.exc import NoSuchTableError
from sqlalchemy.schema import CreateColumn
from sqlalchemy.types import TypeEngine

from inboxos.deliver.views import Condition, Test, views_of
from inboxos.errors import UsageError
from inboxos.modules import Module
from inboxos.rows import Column, FieldType

# The index on Key has a random name, which is the table's identity: a DROP ends it, and a dump and restore keeps it.
INDEX_PREFIX = "inboxos_key_"
KEY_LENGTH = 191  # The most that every MySQL can index.
TEXT = sa.Text().with_variant(mysql.MEDIUMTEXT(charset="utf8mb4", collation="utf8mb4_bin"), "mysql")
TYPES: dict[FieldType, TypeEngine[Any]] = {
    FieldType.AMOUNT: sa.Numeric().with_variant(sa.Numeric(38, 8), "mysql"),
    FieldType.DATE: sa.Date(),
    FieldType.TIME: sa.DateTime(timezone=True),
    FieldType.FLAG: sa.Boolean(),
}
LOCKS = {
    "sqlite": "BEGIN IMMEDIATE",
    "postgresql": "SELECT pg_advisory_xact_lock(hashtext('inboxos'))",
    "mysql": "SELECT GET_LOCK('inboxos', 100)",
}


@dataclass(frozen=True)
class Shape:
    names: dict[str, str]  # The table's own spelling of Id and of those of the module's columns that it has.
    types: dict[str, TypeEngine[Any]]
    missing: tuple[Column, ...]
    others: tuple[str, ...]  # A person's own columns, except those that fill themselves.
    identity: str | None

    @property
    def complete(self) -> bool:
        return bool(self.identity) and not self.missing


def shape_of(connection: sa.Connection, module: Module) -> Shape | None:
    inspector = sa.inspect(connection)
    try:
        found = {each["name"].lower(): each for each in inspector.get_columns(module.name)}
    except NoSuchTableError:
        return None
    if not found:
        return None  # Another run made the table between SQLAlchemy's look at its columns and its look for it.
    if "id" not in found or not isinstance(found["id"]["type"], sa.Integer):
        raise UsageError(
            f"The database's table {module.name} has no whole-number Id column. "
            "Add one that counts up by itself, or rename the table so that InboxOS can make its own."
        )
    present = {name: found[name.lower()] for name in ("Id", *(c.name for c in module.columns)) if name.lower() in found}
    indexes = (index["name"] or "" for index in inspector.get_indexes(module.name))
    return Shape(
        names={name: each["name"] for name, each in present.items()},
        types={name: each["type"] for name, each in present.items()},
        missing=tuple(column for column in module.columns if column.name not in present),
        others=tuple(
            each["name"]
            for each in found.values()
            if each not in present.values() and not each.get("computed") and not each.get("default")
        ),
        identity=min(
            (name.removeprefix(INDEX_PREFIX) for name in indexes if name.startswith(INDEX_PREFIX)), default=None
        ),
    )


@contextmanager
def schema_lock(connection: sa.Connection) -> Iterator[None]:
    """Keep other runs from changing the schema. MySQL commits each change at once; the others hold on until the end."""
    connection.exec_driver_sql(LOCKS[connection.dialect.name])
    try:
        yield
    finally:
        if connection.dialect.name == "mysql" and not connection.invalidated:
            connection.exec_driver_sql("SELECT RELEASE_LOCK('inboxos')")


def complete_table(connection: sa.Connection, module: Module) -> list[str]:
    """Create the table, or what it lacks, and say what that was. Call it under the schema lock."""
    shape = shape_of(connection, module)
    if shape is None:
        identifier = sa.Column("Id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True)
        columns = map(_column, module.columns)
        sa.Table(module.name, sa.MetaData(), identifier, *columns, sqlite_autoincrement=True).create(connection)
        return [f"table {module.name}", *complete_table(connection, module), *create_views(connection, module)]
    table = connection.dialect.identifier_preparer.quote(module.name)
    for column in shape.missing:
        definition = CreateColumn(_column(column)).compile(connection)
        connection.exec_driver_sql(f"ALTER TABLE {table} ADD COLUMN {definition}")
    if not shape.identity:
        _index_keys(connection, module, shape)
    return [f"column {module.name}.{column.name}" for column in shape.missing]


def create_views(connection: sa.Connection, module: Module) -> list[str]:
    shape = shape_of(connection, module)
    assert shape
    existing = sa.inspect(connection).get_view_names()
    created = []
    for view in views_of(module):
        name = f"{module.name}_{re.sub('[ -]', '_', view.title.lower())}"
        if name not in existing:
            tests = (_holds(each, sa.column(shape.names[each.column])) for each in view.conditions)
            query = sa.select(sa.text("*")).select_from(sa.table(module.name)).where(*tests)
            query = query.order_by(sa.column(shape.names[view.sort_by]))
            text = query.compile(connection, compile_kwargs={"literal_binds": True})
            connection.exec_driver_sql(f"CREATE VIEW {connection.dialect.identifier_preparer.quote(name)} AS {text}")
            created.append(f"view {name}")
    return created


def _column(column: Column) -> sa.Column[Any]:
    return sa.Column(column.name, sa.String(KEY_LENGTH) if column.name == "Key" else TYPES.get(column.type, TEXT))


def _index_keys(connection: sa.Connection, module: Module, shape: Shape) -> None:
    key = sa.Column(shape.names.get("Key", "Key"), sa.Text())
    table = sa.Table(module.name, sa.MetaData(), key)
    repeats = connection.scalar(sa.select(sa.func.count(key) - sa.func.count(key.distinct())).select_from(table))
    length = min(getattr(shape.types.get("Key"), "length", None) or KEY_LENGTH, KEY_LENGTH)
    sa.Index(INDEX_PREFIX + secrets.token_hex(8), key, unique=not repeats, mysql_length=length).create(connection)


def _holds(condition: Condition, cell: sa.ColumnClause[Any]) -> sa.ColumnElement[bool]:
    match condition.test:
        case Test.CHECKED:
            return cell == sa.true()
        case Test.EMPTY:
            return sa.func.coalesce(cell, "") == ""
        case Test.ONE_OF:
            return cell.in_(condition.values)
        case Test.TODAY_OR_LATER:
            return cell >= sa.func.current_date()
