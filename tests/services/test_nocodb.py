"""Tests that take `any_base` run on both the fake and the real NocoDB. Faults can be injected only into the fake."""

import dataclasses

import pytest

from inboxos import retrying
from inboxos.deliver import nocodb_api
from inboxos.deliver.nocodb import NocoTables
from inboxos.errors import ServiceError, UsageError
from tests.support.deliveries import FINANCE, MODULES, key, row, without

ALL = list(MODULES.values())


@pytest.fixture(
    params=[
        "fake_nocodb",
        pytest.param("base", marks=pytest.mark.stack, id="nocodb"),
        pytest.param("base_on_postgres", marks=pytest.mark.full, id="nocodb_on_postgres"),
    ]
)
def any_base(request):
    found = request.getfixturevalue(request.param)
    return getattr(found, "base", found)


@pytest.fixture
def table(fake_nocodb):
    return connect(fake_nocodb.base).open([FINANCE])["finance"]


def connect(base, **changes):
    return NocoTables(dataclasses.replace(base.settings, **changes))


def faults(tables, modules=(FINANCE,)):
    return " ".join(finding.detail for finding in tables.check(modules) if not finding.ok)


def keys_in(table):
    return [each.cells["Key"] for each in table.rows()]


def test_module_waits_for_setup_unless_the_base_is_empty(any_base):
    connect(any_base).open([FINANCE])
    assert list(connect(any_base).open(ALL)) == ["finance"]
    assert "Run `inboxos setup`" in faults(connect(any_base), ALL)
    assert "table crm" in connect(any_base).setup(ALL)
    assert connect(any_base).open(ALL).keys() == MODULES.keys()


def test_first_run_that_was_cut_short_is_finished_by_the_next(fake_nocodb):
    fake_nocodb.fail("POST", "/filters", times=retrying.ATTEMPTS)
    with pytest.raises(ServiceError):
        connect(fake_nocodb.base).open(ALL)
    assert len(fake_nocodb.base.tables()) == 1
    assert connect(fake_nocodb.base).open(ALL).keys() == MODULES.keys()
    assert "view crm: Needs review" in connect(fake_nocodb.base).setup(ALL)
    views = fake_nocodb.base.api("GET", f"/meta/tables/{fake_nocodb.base.tables()['crm']}")["views"]
    assert [view["title"] for view in views] == ["Needs review", "Follow-ups"]


def test_idle_open_only_reads_the_list_and_each_table(fake_nocodb):
    connect(fake_nocodb.base).open(ALL)
    fake_nocodb.requests.clear()
    connect(fake_nocodb.base).open(ALL)
    assert [each.method for each in fake_nocodb.requests] == ["GET"] * (1 + len(ALL))


def test_named_table_with_other_titles_types_and_columns_is_filled(any_base):
    columns = {"message id": "LongText", "AMOUNT": "SingleLineText", "Tax": "Currency", "Date": "DateTime"}
    table_id = any_base.create_table("Money", columns | {"Needs_Review": "SingleLineText", "Notes": "LongText"})
    any_base.records("Money", "POST", [{"message id": "<1@example.com>", "Notes": "mine"}])
    tables = connect(any_base, module_tables={"finance": table_id})
    assert [each.id for each in tables.find(FINANCE).find_keyless(["1@example.com"])] == [1]
    assert "It lacks Subject, From" in faults(tables)
    table = tables.open([FINANCE])["finance"]
    cells = row(1, Amount="12345678901234567890.10", Tax="1.90", Date="2025-03-04", Needs_Review=True)
    assert table.update({1: cells}) == {}
    assert [each.cells for each in table.find([key(1)])] == [cells]
    assert [each["Notes"] for each in any_base.records("Money")] == ["mine"]
    assert faults(tables) == ""
    tables.setup([FINANCE])
    assert list(any_base.tables()) == ["Money"]


def test_table_in_an_external_database_gets_its_key_column(fake_nocodb):
    fake_nocodb.external.add(fake_nocodb.base.create_table("finance", {"Subject": "SingleLineText"}))
    table = connect(fake_nocodb.base).open([FINANCE])["finance"]
    assert table.create([row(1)]) == {}
    assert keys_in(table) == [key(1)]


def test_table_is_found_by_its_title_in_any_case(any_base):
    any_base.create_table("Finance", {"Subject": "SingleLineText"})
    assert list(connect(any_base).open(ALL)) == ["finance"]


def test_new_choice_is_added_and_old_cells_stay(any_base):
    kind = next(field for field in FINANCE.fields if field.name == "Kind")
    others = without(FINANCE, "Kind").fields
    wider = dataclasses.replace(FINANCE, fields=(*others, dataclasses.replace(kind, choices=("quote", "receipt"))))
    connect(any_base).open([FINANCE])["finance"].create([row(1, Kind="invoice")])
    assert "choices of Kind" in faults(connect(any_base), [wider])
    table = connect(any_base).open([wider])["finance"]
    assert table.create([row(2, Kind="quote")]) == {}
    assert [each.cells["Kind"] for each in table.rows()] == ["invoice", "quote"]


def test_refused_row_holds_back_no_other_and_is_not_quoted(any_base):
    table = connect(any_base).open([FINANCE])["finance"]
    refused = table.create([row(number, Kind="private" if number == 3 else "invoice") for number in range(6)])
    assert list(refused) == [key(3)]
    assert "in Kind" in refused[key(3)]
    assert "private" not in refused[key(3)]
    assert list(table.update({1: {"Kind": "private"}, 2: {"Kind": "refund"}})) == [1]
    assert [each.cells["Kind"] for each in table.rows()] == ["invoice", "refund", "invoice", "invoice", "invoice"]


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({"api_token": "wrong"}, "NOCODB_API_TOKEN"),
        ({"project_id": "pwrong"}, "NOCODB_PROJECT_ID"),
        ({"module_tables": {"finance": "mwrong"}}, "Check NOCODB_MODULE_TABLES"),
        ({"module_tables": {"finanse": "mwrong"}}, "finanse, which is no module"),
    ],
)
def test_check_names_the_wrong_setting(any_base, changes, advice):
    assert advice in faults(connect(any_base, **changes))


def test_check_names_an_address_copied_from_the_browser(any_base):
    assert "NOCODB_BASE_URL" in faults(connect(any_base, base_url=f"{any_base.url}/dashboard"))


def test_check_names_a_column_whose_type_loses_values(any_base):
    any_base.create_table("finance", {"Reference": "Number"})
    assert "Reference is Number, which changes or refuses some values: make it SingleLineText" in faults(
        connect(any_base)
    )


def test_key_column_that_is_not_text_stops_the_run(any_base):
    any_base.create_table("finance", {"Key": "Number"})
    with pytest.raises(UsageError, match="not text"):
        connect(any_base).open([FINANCE])


def test_one_table_for_two_modules_is_refused(fake_nocodb):
    with pytest.raises(UsageError, match="two modules one table"):
        connect(fake_nocodb.base, module_tables={"finance": "m1", "crm": "m1"})


@pytest.mark.parametrize("fault", ["lose_answer", "fail"])
def test_post_without_an_answer_stores_each_row_once(fake_nocodb, table, fault):
    getattr(fake_nocodb, fault)("POST", "/records")
    assert table.create([row(1), row(2)]) == {}
    assert keys_in(table) == [key(1), key(2)]


def test_lost_answers_to_other_writes_do_no_harm(fake_nocodb):
    for method, path in (("POST", "/tables"), ("PATCH", "/records"), ("DELETE", "/records")):
        fake_nocodb.lose_answer(method, path)
    table = connect(fake_nocodb.base).open([FINANCE])["finance"]
    table.create([row(1), row(2)])
    assert table.update({1: {"Subject": "new"}}) == {}
    table.delete([2])
    assert [each.cells for each in table.rows()] == [row(1, Subject="new")]


def test_row_deleted_during_an_update_holds_back_no_other(fake_nocodb, table):
    table.create([row(1)])
    fake_nocodb.fail("PATCH", "/records", status=404, body={"error": "ERR_RECORD_NOT_FOUND"})
    assert table.update({1: {"Subject": "new"}}) == {}
    assert [each.cells for each in table.rows()] == [row(1, Subject="new")]


@pytest.mark.parametrize("code", ["SQLITE_FULL", "53100", "ECONNREFUSED"])
def test_failure_of_nocodbs_database_is_an_outage_and_no_refusal(fake_nocodb, table, code):
    fake_nocodb.fail("POST", "/records", status=400, body={"error": "ERR_DATABASE_OP_FAILED", "code": code}, times=99)
    with pytest.raises(ServiceError, match=code):
        table.create([row(1)])


def test_amount_that_a_narrow_column_would_change_is_refused(fake_nocodb):
    as_on_mysql = {"title": "Amount", "uidt": "Decimal", "dtxp": "10", "dtxs": "2"}
    base = fake_nocodb.base
    base.api("POST", f"/meta/bases/{base.id}/tables", {"title": "finance", "columns": [as_on_mysql]})
    amounts = ["99999999.99", "100000000.00", "1.255", "1.250"]
    refused = connect(base).open([FINANCE])["finance"].create([row(n, Amount=each) for n, each in enumerate(amounts)])
    assert list(refused) == [key(1), key(2)]


def test_outage_is_reported(fake_nocodb, table):
    fake_nocodb.down = True
    with pytest.raises(ServiceError, match="could not be reached"):
        table.create([row(1)])
    assert "NOCODB_BASE_URL" in faults(connect(fake_nocodb.base))


def test_rate_limit_is_waited_out_and_then_kept(fake_nocodb, table, monkeypatch):
    waits = []
    monkeypatch.setattr(retrying, "sleep", waits.append)
    monkeypatch.setattr(nocodb_api, "sleep", waits.append)
    fake_nocodb.fail("GET", "/count", status=429)
    assert table.count() == table.count() == 0
    assert waits == [30, 0.25, 0.25]


def test_server_with_short_pages_gives_every_row(fake_nocodb, table):
    table.create([row(number) for number in range(7)])
    fake_nocodb.longest_page = 3
    assert len(keys_in(table)) == len(table.find([key(number) for number in range(7)])) == 7


def test_keyless_rows_are_listed_only_once(fake_nocodb, table):
    table.create([{"Message_ID": f"{number}@example.com"} for number in range(30)])
    fake_nocodb.longest_page = 3
    table.find_keyless(["1@example.com"])
    fake_nocodb.requests.clear()
    assert len(table.find_keyless(["29@example.com"])) == 1
    assert len(fake_nocodb.requests) == 2


@pytest.mark.stack
def test_views_pick_the_right_rows(base):
    tables = connect(base).open(ALL)
    bill = {"Kind": "invoice", "Direction": "out", "Due_Date": "2999-01-01"}
    changes = [{}, {"Due_Date": "2001-01-01"}, {"Direction": "in"}, {"Kind": "receipt"}, {"Duplicate_Of": key(0)}]
    tables["finance"].create([*(row(n, **bill | each) for n, each in enumerate(changes)), row(9, Needs_Review=True)])
    for name, column in (("crm", "Follow_Up_Date"), ("promotions", "Expires")):
        tables[name].create([{"Key": key(1), column: "2001-01-01"}, {"Key": key(2), column: "2999-01-01"}])
    for name, title, number in (
        ("finance", "Bills due", 0),
        ("finance", "Needs review", 9),
        ("crm", "Follow-ups", 2),
        ("promotions", "Live offers", 2),
    ):
        views = base.api("GET", f"/meta/tables/{base.tables()[name]}/views")["list"]
        [view] = (each for each in views if each["title"] == title)
        assert [each["Key"] for each in base.records(name, viewId=view["id"])] == [key(number)]
