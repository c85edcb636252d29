"""A real PostgreSQL and a real MariaDB on loopback, with an unhelpful zone, date style and charset."""

import getpass
import os
import shutil
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import pytest
import sqlalchemy as sa

from tests.stack.programs import free_port, from_debian, running

USER, PASSWORD = "inboxos", "p@ss/word:1"
DEBIAN_POSTGRES = Path("/usr/lib/postgresql")  # Not conda's, as nobody cannot enter a cache in root's home.


@dataclass(frozen=True)
class Database:
    """`url` is as a person would type it."""

    url: str
    engine_url: str

    @property
    def env(self):
        return {"TABLES_URL": self.url}

    def execute(self, statement):
        """Run SQL as another tool would, with names in double quotes. Returns the rows, if any."""
        engine = sa.create_engine(self.engine_url, poolclass=sa.NullPool, isolation_level="AUTOCOMMIT")
        with engine.connect() as connection:
            if engine.dialect.name == "mysql":
                statement = statement.replace('"', "`")
            result = connection.exec_driver_sql(statement)
            return [tuple(row) for row in result] if result.returns_rows else None


class Server:
    """`with server.running():` may be entered again and again, and finds the same port and data."""

    def __init__(self, folder):
        self.folder, self.port = folder, free_port()

    def database(self):
        name = f"test_{uuid.uuid4().hex[:12]}"
        self.named(self.first_database).execute(f"CREATE DATABASE {name}")
        return self.named(name)

    def named(self, name):
        place = f"127.0.0.1:{self.port}/{name}"
        return Database(
            f"{self.scheme}://{USER}:{PASSWORD}@{place}", f"{self.driver}://{USER}:{quote(PASSWORD, safe='')}@{place}"
        )

    @contextmanager
    def running(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        first = self.named(self.first_database)
        with running(self.prepare(), ready=lambda: first.execute("SELECT 1"), log=self.folder / "log", cwd=self.folder):
            yield self


class Postgres(Server):
    """As root it runs as nobody, who must be able to reach the folder."""

    scheme, driver, first_database = "postgres", "postgresql+psycopg", "postgres"

    def prepare(self):
        if not list(DEBIAN_POSTGRES.glob("*/bin/initdb")):
            from_debian("initdb", "postgresql")
        programs = max(DEBIAN_POSTGRES.glob("*/bin/initdb")).parent
        as_user = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"] if os.geteuid() == 0 else []
        data, secret = self.folder / "data", self.folder / "password"
        if not data.exists():
            secret.write_text(PASSWORD)
            if as_user:
                shutil.chown(self.folder, "nobody")
            create = [programs / "initdb", data, "-U", USER, f"--pwfile={secret}", "-A", "scram-sha-256", "-E", "UTF8"]
            subprocess.run([*as_user, *create, "-N", "--no-locale"], check=True, capture_output=True, cwd=self.folder)
        (data / "postmaster.pid").unlink(missing_ok=True)
        options = ("listen_addresses=127.0.0.1", "unix_socket_directories=", "timezone=Asia/Tokyo", "datestyle=German")
        return [*as_user, programs / "postgres", "-D", data, "-p", self.port, *(f"--{each}" for each in options)]


class MariaDB(Server):
    scheme, driver, first_database = "mariadb", "mysql+pymysql", "mysql"

    def prepare(self):
        server = from_debian("mariadbd", "mariadb-server-core", "mariadb-client-core")
        data, first_statements = self.folder / "data", self.folder / "start.sql"
        common = ["--no-defaults", f"--datadir={data}", f"--user={getpass.getuser()}", "--innodb-log-file-size=8M"]
        if not data.exists():
            subprocess.run(["mariadb-install-db", *common, "--skip-test-db"], check=True, capture_output=True)
        first_statements.write_text(f"GRANT ALL ON *.* TO {USER}@'127.0.0.1' IDENTIFIED BY '{PASSWORD}';\n")
        place = ["--bind-address=127.0.0.1", f"--port={self.port}", "--socket=socket", "--skip-name-resolve"]
        manners = ["--character-set-server=latin1", "--default-time-zone=+09:00", "--sql-mode="]
        return [server, *common, *place, *manners, f"--init-file={first_statements}"]


def _served(kind):
    # pytest's own temporary folders are closed to other users.
    with tempfile.TemporaryDirectory(prefix="inboxos-") as folder, kind(Path(folder)).running() as server:
        yield server


@pytest.fixture(scope="session")
def postgres_server():
    yield from _served(Postgres)


@pytest.fixture(scope="session")
def mariadb_server():
    yield from _served(MariaDB)


@pytest.fixture
def postgres(postgres_server):
    return postgres_server.database()


@pytest.fixture
def mariadb(mariadb_server):
    return mariadb_server.database()


@pytest.fixture
def sqlite(tmp_path):
    url = f"sqlite:///{tmp_path}/tables/inboxos.sqlite"
    return Database(url, url)
