import sqlite3
import stat
import subprocess
import sys
import traceback
from contextlib import closing

import pytest
from sqlalchemy.dialects.sqlite.base import SQLiteDialect

from inboxos.deliver.sql import SqlTables
from inboxos.errors import ServiceError, UsageError
from tests.stack.databases import PASSWORD
from tests.stack.programs import free_port
from tests.support.deliveries import FINANCE, MODULES, key, row

SERVERS = [pytest.param(name, marks=pytest.mark.full) for name in ("postgres", "mariadb")]
OPEN = """
import sys
from inboxos.deliver.sql import SqlTables
from inboxos.modules import load_prompts
modules = list(load_prompts().modules.values())
print("ready", flush=True)
input()
print([table.id for table in SqlTables(sys.argv[1]).open(modules).values()])
"""


@pytest.fixture(params=["sqlite", *SERVERS])
def database(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=SERVERS)
def server(request):
    return request.getfixturevalue(request.param)


def opened(database):
    return SqlTables(database.url).open([FINANCE])["finance"]


def test_file_is_made_only_by_open_and_only_for_its_owner(tmp_path):
    file = tmp_path / "odd ?%20#é" / "tables.sqlite"
    tables = SqlTables(f"sqlite:///{file}")
    tables.find(FINANCE), tables.check([FINANCE])
    assert not file.parent.exists()
    tables.open([FINANCE])
    assert [stat.S_IMODE(each.stat().st_mode) for each in (file.parent, file)] == [0o700, 0o600]


def test_racing_processes_agree_on_the_tables(database):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    runs = [subprocess.Popen([sys.executable, "-c", OPEN, database.url], **pipes) for _ in range(2)]
    assert [run.stdout.readline() for run in runs] == ["ready\n"] * 2
    for run in runs:
        print(file=run.stdin, flush=True)
    assert len({run.communicate()[0] for run in runs}) == 1
    assert [run.returncode for run in runs] == [0, 0]


def test_other_tools_can_add_and_compare_amounts_and_keys_are_unique(database):
    opened(database).create([row(1, Amount="9.50"), row(2, Amount="100.25"), row(2, Amount="100.25")])
    assert database.execute('SELECT SUM("Amount") FROM finance') == [(109.75,)]
    assert database.execute('SELECT "Key" FROM finance WHERE "Amount" > 20') == [(key(2),)]


def test_views_pick_the_right_rows(database):
    tables = SqlTables(database.url).open(list(MODULES.values()))
    bill = {"Kind": "invoice", "Direction": "out", "Due_Date": "2999-01-01"}
    changes = [{}, {"Due_Date": "2001-01-01"}, {"Direction": "in"}, {"Kind": "receipt"}, {"Duplicate_Of": key(0)}]
    tables["finance"].create([*(row(n, **bill | each) for n, each in enumerate(changes)), row(9, Needs_Review=True)])
    for name, column in (("crm", "Follow_Up_Date"), ("promotions", "Expires")):
        tables[name].create([{"Key": key(1), column: "2001-01-01"}, {"Key": key(2), column: "2999-01-01"}])
    expected = {"finance_bills_due": 0, "finance_needs_review": 9, "crm_follow_ups": 2, "promotions_live_offers": 2}
    for view, number in expected.items():
        assert database.execute(f'SELECT "Key" FROM {view}') == [(key(number),)]


def test_table_made_by_a_person_is_completed_and_keeps_its_rows(sqlite, tmp_path):
    (tmp_path / "tables").mkdir()
    sqlite.execute('CREATE TABLE finance (id INTEGER PRIMARY KEY, "key" TEXT, message_id TEXT, Notes TEXT)')
    sqlite.execute("INSERT INTO finance VALUES (1, '', '<a@b>', 'mine'), (2, '', 'c@d', NULL)")
    assert [each.id for each in SqlTables(sqlite.url).find(FINANCE).find_keyless(["a@b"])] == [1]
    assert opened(sqlite).update({1: {"Key": key(1), "Amount": "2.00"}}) == {}
    assert sqlite.execute("SELECT key, Amount, Notes FROM finance WHERE id = 1") == [(key(1), 2, "mine")]


def test_table_without_an_id_is_left_alone(sqlite, tmp_path):
    (tmp_path / "tables").mkdir()
    sqlite.execute("CREATE TABLE finance (name TEXT)")
    with pytest.raises(UsageError, match="no whole-number Id"):
        opened(sqlite)


def test_anything_typed_into_a_sqlite_cell_can_be_read(sqlite):
    table = opened(sqlite)
    table.create([row(1)])
    sqlite.execute(
        "UPDATE finance SET Amount = 'ten', Tax = 1e999, Date = 'soon', Received = 5, Needs_Review = 'maybe',"
        " Subject = x'ff41', Items = CAST(x'ff42' AS TEXT)"
    )
    typed = {"Amount": "ten", "Tax": "inf", "Date": "soon", "Received": "5", "Subject": "\ufffdA", "Items": "\ufffdB"}
    assert [each.cells for each in table.rows()] == [row(1) | typed]


def test_sqlite_keeps_every_amount_and_year(sqlite):
    rows = [row(1, Amount="12345678901234567890.12", Tax="0.123456789012345678", Date="0001-01-01")]
    assert opened(sqlite).create(rows) == {}
    assert [each.cells for each in opened(sqlite).rows()] == rows


def test_row_that_breaks_a_persons_rule_is_refused_alone(sqlite, tmp_path):
    table = opened(sqlite)
    with closing(sqlite3.connect(tmp_path / "tables/inboxos.sqlite")) as connection:
        connection.execute("CREATE UNIQUE INDEX mine ON finance (Reference)")
    assert list(table.create([row(number, Reference=each) for number, each in enumerate("aabc")])) == [key(1)]
    assert list(table.update({2: {"Reference": "a"}, 3: {"Reference": "d"}})) == [2]
    assert [each.cells["Reference"] for each in table.rows()] == ["a", "b", "d"]


def test_file_that_is_no_database_is_named_and_left_as_it_is(tmp_path):
    file = tmp_path / "notes.txt"
    file.write_text("my notes " * 100)
    with pytest.raises(ServiceError, match=r"notes\.txt failed: file is not a database"):
        SqlTables(f"sqlite:///{file}").open([FINANCE])
    assert file.read_text() == "my notes " * 100


@pytest.mark.parametrize(
    "url",
    [
        "tables.db",
        "sqlite://",
        "sqlite:///:memory:",
        "redis://u:secret@127.0.0.1/1",
        "postgres://u:secret@127.0.0.1:x/d",
        "mysql://u:secret@127.0.0.1",
    ],
)
def test_unusable_url_says_what_is_wanted_without_its_password(url):
    with pytest.raises(UsageError, match=r"TABLES_URL.* must be sqlite:///") as raised:
        SqlTables(url)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(("scheme", "driver"), [("postgresql", "psycopg"), ("mysql", "pymysql")])
def test_missing_driver_says_what_to_install(scheme, driver, monkeypatch):
    monkeypatch.setitem(sys.modules, driver, None)
    with pytest.raises(UsageError, match=f"pip install '{driver}"):
        SqlTables(f"{scheme}://user@127.0.0.1/mail")


@pytest.mark.parametrize(("scheme", "driver"), [("postgres", "psycopg"), ("mariadb", "pymysql")])
def test_server_that_is_down_is_reported_without_the_password(scheme, driver):
    pytest.importorskip(driver)
    [finding] = SqlTables(f"{scheme}://user:se@cr/et@127.0.0.1:{free_port()}/mail").check([FINANCE])
    assert not finding.ok
    assert finding.detail.startswith("The database mail at 127.0.0.1 failed")
    assert "cr/et" not in finding.detail


def test_wrong_password_is_an_outage_that_does_not_show_it(server):
    with pytest.raises(ServiceError, match=r"authentication failed|Access denied") as raised:
        SqlTables(server.url.replace(PASSWORD, "not-" + PASSWORD)).open([FINANCE])
    assert PASSWORD not in "".join(traceback.format_exception(raised.value))


def test_refusal_by_a_server_quotes_no_cell(server):
    table = opened(server)
    refused = table.create([row(1, Date="private"), row(2, Amount="private"), row(3, Date="0001-01-01")])
    assert list(refused) == [key(1), key(2)]
    assert "private" not in str(refused)
    assert [each.cells for each in table.rows()] == [row(3, Date="0001-01-01")]


@pytest.mark.full
def test_endless_date_in_postgres_can_be_read(postgres):
    opened(postgres).create([row(1)])
    postgres.execute("""UPDATE finance SET "Date" = 'infinity'""")
    assert [each.cells["Date"] for each in opened(postgres).rows()] == ["infinity"]


def test_a_table_that_another_run_makes_while_it_is_looked_at_is_no_fault(tmp_path, monkeypatch):
    url, has_table = f"sqlite:///{tmp_path}/tables.sqlite", SQLiteDialect.has_table
    (tmp_path / "tables.sqlite").touch()

    def after_the_other_run(*arguments, **options):
        monkeypatch.setattr(SQLiteDialect, "has_table", has_table)
        SqlTables(url).open([FINANCE])
        return has_table(*arguments, **options)

    monkeypatch.setattr(SQLiteDialect, "has_table", after_the_other_run)
    assert SqlTables(url).open([FINANCE])["finance"].count() == 0
