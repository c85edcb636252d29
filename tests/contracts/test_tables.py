"""What every Tables does."""

import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from inboxos import retrying
from inboxos.deliver.nocodb import NocoTables
from inboxos.deliver.sql import SqlTables
from inboxos.rows import canonical
from tests.support.deliveries import FINANCE, MODULES, key, row, without
from tests.support.memory import MemoryTables

KINDS = [
    "memory",
    "sqlite",
    "fake_nocodb",
    pytest.param("base", marks=pytest.mark.stack, id="nocodb"),
    pytest.param("base_on_postgres", marks=pytest.mark.full, id="nocodb_on_postgres"),
    pytest.param("postgres", marks=pytest.mark.full),
    pytest.param("mariadb", marks=pytest.mark.full),
]
TEXTS = ["007", "1e5", " 😀 trailing  ", "a\r\nb\n", "😀" * 20_000, "null", '{"a": 1}', "=1+1", "'; --%s :a ? \\?", " "]
AMOUNTS = [("1.250", "KWD"), ("1200", "JPY"), ("0.10", "EUR"), ("0.00", None), ("-5.00", "USD"), ("0.00000001", "BTC")]
EXTREMES = [
    {"Date": "0001-01-01"},
    {"Received": "0001-01-01T00:00:00Z"},
    {"Amount": "99999999999999.99"},
    {"Amount": "12345678901234567890.12"},
    {"Amount": "0.123456789012345678"},
]


@pytest.fixture(params=KINDS)
def place(request):
    """`connect()` is a new run's view of the tables, and `drop()` is a person removing the finance table."""
    if request.param == "memory":
        memory = MemoryTables()
        return SimpleNamespace(connect=lambda: memory, drop=lambda: memory.tables.pop("finance"))
    server = request.getfixturevalue(request.param)
    if request.param in ("fake_nocodb", "base", "base_on_postgres"):
        base = getattr(server, "base", server)
        return SimpleNamespace(
            connect=lambda: NocoTables(base.settings),
            drop=lambda: base.api("DELETE", f"/meta/tables/{base.tables()['finance']}"),
        )
    drop = "DROP TABLE finance" + ("" if request.param == "sqlite" else " CASCADE")
    return SimpleNamespace(connect=lambda: SqlTables(server.url), drop=lambda: server.execute(drop))


@pytest.fixture
def table(place):
    return place.connect().open([FINANCE])["finance"]


def cells_of(rows):
    return [each.cells for each in rows]


def test_find_and_check_create_nothing(place):
    assert all(finding.ok for finding in place.connect().check([FINANCE]))
    assert place.connect().find(FINANCE) is None


def test_every_module_gets_a_table_that_takes_each_of_its_columns(place):
    samples = {"amount": "12.50", "date": "2025-03-04", "time": "2025-03-04T09:30:01Z", "flag": True}
    tables = place.connect().open(list(MODULES.values()))
    for name, module in MODULES.items():
        cells = {each.name: (*each.choices, samples.get(each.type, "x"))[0] for each in module.columns}
        assert tables[name].create([cells]) == {}
        assert cells_of(place.connect().find(module).rows()) == [cells]
    assert len({table.id for table in tables.values()}) == len(MODULES)
    assert all(finding.ok for finding in place.connect().check(list(MODULES.values())))


def test_setup_says_what_it_created_and_is_safe_to_repeat(place):
    assert "table finance" in place.connect().setup([FINANCE])
    assert place.connect().setup([FINANCE]) == []


def test_id_lasts_until_the_table_is_dropped(place, table):
    assert "/" not in table.id
    assert place.connect().find(FINANCE).id == place.connect().open([FINANCE])["finance"].id == table.id
    place.drop()
    assert place.connect().open([FINANCE])["finance"].id != table.id


def test_racing_first_runs_end_on_the_same_tables(place, monkeypatch):
    monkeypatch.setattr(retrying, "sleep", time.sleep)

    def run(number):
        tables = place.connect().open([FINANCE, MODULES["crm"]])
        assert tables["finance"].create([row(number, Amount="1.00")]) == {}
        return tables["finance"].id, tables["crm"].id

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(run, range(4)))) == 1
    assert [cells["Amount"] for cells in cells_of(place.connect().find(FINANCE).rows())] == ["1.00"] * 4
    assert place.connect().setup([FINANCE, MODULES["crm"]]) == []


def test_new_column_reads_as_empty_until_open_adds_it(place):
    older = without(FINANCE, "Tax", "Category")
    first = place.connect().open([older])["finance"]
    first.create([canonical(older.columns, row(1))])
    assert cells_of(place.connect().find(FINANCE).rows()) == [row(1)]
    table = place.connect().open([FINANCE])["finance"]
    table.create([row(2, Tax="1.90", Category="food")])
    assert cells_of(table.rows()) == [row(1), row(2, Tax="1.90", Category="food")]
    assert table.id == first.id


def test_what_is_written_reads_back_equal_after_create_and_update(table):
    cases = [
        *({"Subject": text, "Reference": text, "Items": text} for text in TEXTS),
        *({"Amount": amount, "Currency": currency} for amount, currency in AMOUNTS),
        {"Amount": "1234567890123.45", "Message_ID": "a/)~or(," * 50, "Needs_Review": True},
        {"Date": "0100-01-01", "Received": "0100-01-01T00:00:00Z"},
        {"Date": "9999-12-31", "Received": "9999-12-31T23:59:59Z"},
    ]
    rows = [row(number) | cells for number, cells in enumerate(cases)]
    assert table.create(rows) == {}
    stored = list(table.rows())
    assert cells_of(stored) == rows
    shifted = [cells | {"Key": each.cells["Key"]} for each, cells in zip(stored, rows[1:] + rows[:1], strict=True)]
    assert table.update({each.id: cells for each, cells in zip(stored, shifted, strict=True)}) == {}
    assert cells_of(table.rows()) == shifted


def test_extreme_value_is_kept_exactly_or_refused_and_holds_back_no_other(table):
    rows = [row(number) | cells for number, cells in enumerate([{}, *EXTREMES, {}])]
    refused = table.create(rows)
    assert cells_of(table.rows()) == [cells for cells in rows if cells["Key"] not in refused]
    assert refused.keys().isdisjoint({key(0), key(len(rows) - 1)})


def test_text_that_no_database_takes_is_stored_in_canonical_form(table):
    assert table.create([row(1) | {"Subject": "a\0b\udc80"}]) == {}
    assert cells_of(table.rows()) == [row(1, Subject="ab?")]


def test_find_gives_exactly_the_rows_asked_for(table):
    table.create([row(10), row(11), row(12) | {"Key": key(12).upper()}, row(13) | {"Key": key(10) + "0"}])
    assert cells_of(table.find([key(10), key(10), key(12), key(99), "x)~or(Id,gt,0"])) == [row(10)]
    assert table.find([]) == []


def test_creating_a_key_twice_is_no_refusal(table):
    table.create([row(1)])
    assert table.create([row(1), row(2)]) == {}
    assert {cells["Key"] for cells in cells_of(table.rows())} == {key(1), key(2)}


def test_keyless_rows_are_found_by_message_id_until_they_are_adopted(table):
    odd = "a,b)~or(Id,gt,0)'%@example.com"
    ids = [odd, "<b@example.com>", "B@example.com", "other@example.com", None]
    table.create([*({"Message_ID": each} for each in ids), row(1, Message_ID=odd)])
    found = table.find_keyless([odd, "b@example.com", ""])
    assert [each.cells["Message_ID"] for each in found] == ids[:2]
    table.update({found[0].id: {"Key": key(2)}})
    table.update({found[0].id: {"Subject": "adopted"}})
    assert cells_of(table.find([key(2)])) == [row(2, Message_ID=odd, Subject="adopted")]
    table.create([{"Message_ID": "b@example.com"}])
    still = table.find_keyless([odd, "b@example.com"])
    assert [each.cells["Message_ID"] for each in still] == ["<b@example.com>", "b@example.com"]
    assert table.find_keyless([]) == []


def test_update_sets_just_the_named_cells_and_passes_over_rows_that_are_gone(table):
    table.create([row(number, Subject="old", Amount="1.00", Needs_Review=True) for number in range(3)])
    first, gone, last = (each.id for each in table.rows())
    table.delete([gone])
    assert (
        table.update({first: {"Subject": "new"}, gone: {"Subject": "x"}, last: {"Amount": None, "Needs_Review": False}})
        == {}
    )
    assert table.update({first: {}}) == table.update({}) == {}
    assert cells_of(table.rows()) == [row(0, Subject="new", Amount="1.00", Needs_Review=True), row(2, Subject="old")]


def test_delete_passes_over_rows_that_are_gone(table):
    table.create([row(1), row(2), row(3)])
    _, second, third = (each.id for each in table.rows())
    table.delete([third])
    table.delete([second, third])
    table.delete([])
    assert cells_of(table.rows()) == [row(1)]


def test_id_of_a_deleted_row_never_reaches_a_newer_row(place, table):
    table.create([row(1), row(2)])
    [read_earlier] = table.find([key(2)])
    other_run = place.connect().find(FINANCE)
    other_run.delete([read_earlier.id])
    other_run.create([row(3)])
    table.update({read_earlier.id: {"Subject": "meant for the second"}})
    table.delete([read_earlier.id])
    assert cells_of(table.rows()) == [row(1), row(3)]


def test_more_rows_than_any_page_or_batch(table):
    assert table.create([{"Key": key(number)} for number in range(520)]) == table.create([]) == {}
    ids = [each.id for each in table.rows()]
    assert ids == sorted(set(ids))
    assert table.count() == len(ids) == 520
    assert table.update({each: {"Subject": "seen"} for each in ids[:410]}) == {}
    found = table.find([key(number) for number in range(520)])
    assert [each.id for each in found if each.cells["Subject"]] == ids[:410]
    table.delete(ids[:410])
    assert table.count() == 110


def test_a_row_tells_whether_it_has_something_in_a_column_that_is_not_the_modules(place, table):
    table.create([row(1, Items="A note"), row(2)])
    narrower = place.connect().find(without(FINANCE, "Items"))
    assert [each.annotated for each in narrower.find([key(1), key(2)])] == [True, False]


@pytest.mark.parametrize("typed", ["1e999999999", "NaN", "about five"])
def test_what_a_person_typed_for_an_amount_stays_text(typed):
    assert row(1, Amount=typed)["Amount"] == typed
