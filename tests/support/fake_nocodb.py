"""NocoDB on SQLite, as far as InboxOS uses it, on loopback. The same tests run against the real one."""

import re
import uuid

import pytest

from tests.stack.nocodb import Base
from tests.support.loopback import Loopback

TOKEN, BASE = "test-token", "ptestbase"
ROUTES = (
    ("GET", r"/meta/bases/\w+/tables", "_list_tables"),
    ("POST", r"/meta/bases/\w+/tables", "_create_table"),
    ("GET|PATCH|DELETE", r"/meta/tables/(\w+)", "_table"),
    ("POST", r"/meta/tables/(\w+)/columns", "_create_column"),
    ("POST", r"/meta/tables/(\w+)/grids", "_create_view"),
    ("PATCH", r"/meta/columns/(\w+)", "_change_column"),
    ("PATCH|DELETE", r"/meta/views/(\w+)", "_change_view"),
    ("POST", r"/meta/views/(\w+)/(?:filters|sorts)", "_accept"),
    ("GET", r"/tables/(\w+)/records", "_read"),
    ("GET", r"/tables/(\w+)/records/count", "_count"),
    ("POST|PATCH|DELETE", r"/tables/(\w+)/records", "_write"),
)
TESTS = {
    "gt": lambda cell, values: cell > int(values[0]),
    "in": lambda cell, values: str(cell) in values,
    "blank": lambda cell, values: cell in (None, ""),
}


class Rejection(Exception):
    def __init__(self, status, code, message=""):
        self.answer = status, {"error": code, "message": message} if code else {"msg": message}


def new_id(letter):
    return letter + uuid.uuid4().hex[:14]


class FakeNocoDB(Loopback):
    """It has one base. `base` gives its settings, and a person's hand in it. Pages hold `longest_page` rows at most."""

    def __init__(self):
        super().__init__()
        self.base = Base(self.url, TOKEN, BASE)
        self.env = self.base.env
        self.longest_page = 1000
        self.external = set()  # The ids of tables that lie in a connected database.
        self._tables, self._rows = {}, {}

    def answer(self, request):
        try:
            return 200, self._route(request)
        except Rejection as rejection:
            return rejection.answer

    def _route(self, request):
        for methods, pattern, handler in ROUTES:
            match = re.fullmatch(f"/api/v2{pattern}", request.path)
            if match and request.method in methods:
                if request.headers["xc-token"] != TOKEN:
                    raise Rejection(401, "ERR_AUTHENTICATION_REQUIRED")
                if "/bases/" in pattern and f"/{BASE}/" not in request.path:
                    raise Rejection(404, "ERR_BASE_NOT_FOUND")
                if "/tables/" in pattern and match[1] not in self._tables:
                    raise Rejection(404, "ERR_TABLE_NOT_FOUND")
                return getattr(self, handler)(request, *match.groups())
        raise Rejection(404, None, f"Cannot {request.method} {request.path}")

    def _list_tables(self, request):
        brief = ("id", "title", "description", "created_at")
        return {"list": [{name: table.get(name) for name in brief} for table in self._tables.values()]}

    def _create_table(self, request):
        table = {**request.json, "id": new_id("m"), "created_at": f"{len(self._rows):06}", "views": []}
        if any(each["title"].lower() == table["title"].lower() for each in self._tables.values()):
            raise Rejection(422, "ERR_DUPLICATE_IN_ALIAS")
        columns = [{"title": "Id", "uidt": "ID", "dt": "integer", "pk": 1}, *table["columns"]]
        table["columns"] = [{**column, "id": new_id("c")} for column in columns]
        self._tables[table["id"]], self._rows[table["id"]] = table, {}
        return table

    def _table(self, request, table_id):
        if request.method == "PATCH":
            self._tables[table_id] |= request.json
        return self._tables.pop(table_id) if request.method == "DELETE" else self._tables[table_id]

    def _create_column(self, request, table_id):
        columns = self._tables[table_id]["columns"]
        if any(each["title"].lower() == request.json["title"].lower() for each in columns):
            raise Rejection(422, "ERR_DUPLICATE_IN_ALIAS")
        if request.json.get("unique") and table_id in self.external:
            raise Rejection(400, None, "Unique constraint is only supported for NC-DB (not external databases)")
        columns.append({**request.json, "id": new_id("c")})
        return self._tables[table_id]

    def _create_view(self, request, table_id):
        self._tables[table_id]["views"].append({**request.json, "id": new_id("v")})
        return self._tables[table_id]["views"][-1]

    def _change_column(self, request, column_id):
        return self._change(request, "columns", column_id)

    def _change_view(self, request, view_id):
        return self._change(request, "views", view_id)

    def _change(self, request, kind, part_id):
        lists = (table[kind] for table in self._tables.values())
        parts, part = next((parts, each) for parts in lists for each in parts if each["id"] == part_id)
        if request.method == "DELETE":
            parts.remove(part)
        else:
            part.update(request.json)
        return part

    def _accept(self, request, view_id):
        return request.json

    def _count(self, request, table_id):
        return {"count": len(self._rows[table_id])}

    def _read(self, request, table_id):
        titles = [column["title"] for column in self._tables[table_id]["columns"]]
        rows = list(self._rows[table_id].values())
        for condition in filter(None, request.query.get("where", "").split("~and")):
            title, test, *values = condition.removeprefix("(").removesuffix(")").split(",")
            if title not in titles:
                raise Rejection(422, None, f"Column alias '{title}' not found.")
            rows = [row for row in rows if TESTS[test](row.get(title), values)]
        limit = min(int(request.query.get("limit", 25)), self.longest_page)
        shown = [title for title in titles if title in request.query.get("fields", title).split(",")]
        page = [{title: row.get(title) for title in shown} for row in rows[:limit]]
        return {"list": page, "pageInfo": {"totalRows": len(rows), "isLastPage": len(rows) <= limit}}

    def _write(self, request, table_id):
        rows, sent = self._rows[table_id], request.json
        columns = {column["title"]: column for column in self._tables[table_id]["columns"]}
        if len(sent) > 100:
            raise Rejection(422, "ERR_MAX_PAYLOAD_LIMIT_EXCEEDED")
        if request.method != "POST" and any(each["Id"] not in rows for each in sent):
            raise Rejection(404, "ERR_RECORD_NOT_FOUND")
        # An unknown title is dropped without a word.
        records = [{title: _kept(columns[title], row[title]) for title in row if title in columns} for row in sent]
        for record in records:
            if request.method == "POST":
                record["Id"] = next(reversed(rows), 0) + 1  # So the id of a deleted last row is used again.
            rows[record["Id"]] = rows.get(record["Id"], {}) | record
            if request.method == "DELETE":
                del rows[record["Id"]]
        return [{"Id": record["Id"]} for record in records]


def _kept(column, value):
    """A value as NocoDB gives it back."""
    if value is None:
        return None
    options = [option["title"] for option in (column.get("colOptions") or {}).get("options", [])]
    if column["uidt"] == "SingleSelect" and value not in options:
        raise Rejection(400, None, f'Invalid option(s) "{value}" provided for column "{column["title"]}".')
    if column["uidt"] in ("Decimal", "Currency") and re.fullmatch(r"-?[\d.]+", str(value)):
        return float(value)
    if column["uidt"] == "DateTime":
        return value.replace("T", " ").replace("Z", "+00:00")
    return int(value) if column["uidt"] == "Checkbox" else value


@pytest.fixture
def fake_nocodb():
    with FakeNocoDB().running() as fake:
        yield fake
