"""A connection to SQLite, PostgreSQL or MariaDB from a URL as people type it, and errors that are safe to log."""

import re
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, DataError, DBAPIError, IntegrityError, NoSuchModuleError, OperationalError

from inboxos.errors import InboxError, RefusedError, ServiceError, TransientError, UsageError
from inboxos.retrying import with_retries

T = TypeVar("T")

SCHEMES = {"postgres": "postgresql", "postgresql": "postgresql", "mysql": "mysql", "mariadb": "mysql"}
DRIVERS = {"postgresql": "psycopg", "mysql": "pymysql"}
PACKAGES = {"postgresql": "psycopg[binary]", "mysql": "pymysql"}
CONNECT_OPTIONS: dict[str, dict[str, str]] = {
    "postgresql": {"connect_timeout": "10", "client_encoding": "utf8", "keepalives_idle": "30"},
    "mysql": {"connect_timeout": "10", "charset": "utf8mb4", "read_timeout": "120", "write_timeout": "120"},
}
# A server's own zone and date style would change what is read back, and a lax MySQL cuts values short in silence.
SESSION = {
    "postgresql": "SET TIME ZONE 'UTC'; SET datestyle = 'ISO'; SET lock_timeout = '60s'",
    "mysql": "SET time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES', lock_wait_timeout = 60",
}
# Faults of one row that PyMySQL calls operational: a bad date, a trigger's signal, and two kinds of failed check.
MYSQL_REFUSALS = frozenset({1292, 1644, 3819, 4025})
URL_FORMS = "sqlite:///file, postgresql://user:password@host/database or mariadb://user:password@host/database"


class Database:
    """`file` is SQLite's file, and None for a server. Nothing connects before the first `run`."""

    def __init__(self, url: str) -> None:
        self.file: Path | None = None
        if url.startswith("sqlite:///") and url.removeprefix("sqlite:///") not in ("", ":memory:"):
            # Taken as typed, since a folder's name may hold ? or %.
            self.file = file = Path(url.removeprefix("sqlite:///")).expanduser().absolute()
            self.engine = sa.create_engine("sqlite://", creator=lambda: _connect(file), poolclass=sa.NullPool)
            self.label = f"The SQLite file {file}"
            self._advice = "Check that it is a database, that it can be written, and that no other program locks it."
        else:
            self.engine = _server(url)
            self.label = f"The database {self.engine.url.database} at {self.engine.url.host or 'this machine'}"
            self._advice = "Check TABLES_URL, the user's rights, and that the server is running."
        self.dialect = self.engine.dialect.name

    def exists(self) -> bool:
        return self.file is None or self.file.exists()

    def create(self) -> None:
        """Make SQLite's file, for its owner alone. SQLite gives its journal the same mode."""
        if self.file and not self.exists():
            try:
                self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                with suppress(FileExistsError):
                    self.file.touch(mode=0o600, exist_ok=False)
            except OSError as error:
                raise ServiceError(f"{self.label} could not be made: {error.strerror}. Check its folder.") from None

    def run(self, work: Callable[[sa.Connection], T]) -> T:
        """Do the work in one transaction, with retries. Values that the database rejects raise RefusedError."""

        def attempt() -> T:
            try:
                with self.engine.begin() as connection:
                    return work(connection)
            except DBAPIError as error:
                raise self._translated(error) from None

        return with_retries(attempt)

    def _translated(self, error: DBAPIError) -> InboxError:
        first = next(iter(error.orig.args), "") if error.orig else ""
        code = first if isinstance(first, int) else None
        if self.file or not error.params:
            cause = " ".join(str(error.orig).split()).rstrip(".?")
        else:  # A server quotes the values that it was sent.
            cause = type(error.orig).__name__ + (f" {code}" if code else "")
        if password := self.engine.url.password:
            cause = cause.replace(password, "***")
        if isinstance(error, DataError | IntegrityError) or code in MYSQL_REFUSALS:
            return RefusedError(f"The database refused the row ({cause}). Check the table's column types and rules.")
        kind = TransientError if isinstance(error, OperationalError) else ServiceError
        return kind(f"{self.label} failed: {cause}. {self._advice}")


def _connect(file: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{file.as_uri()}?mode=rw", uri=True, timeout=30, isolation_level="IMMEDIATE")
    connection.text_factory = lambda data: data.decode(errors="replace")  # Other tools can store any bytes as text.
    return connection


def _server(text: str) -> sa.Engine:
    # An @ in a password would put the rest of it into the host's name, and so into messages.
    text = re.sub(r"^([^:]+://[^:/]*:)(.*)(?=@)", lambda match: match[1] + match[2].replace("@", "%40"), text)
    try:
        url = sa.make_url(text)
        scheme, _, driver = url.drivername.lower().partition("+")
        dialect = SCHEMES[scheme]
        url = url.set(
            drivername=f"{dialect}+{driver or DRIVERS[dialect]}", query=CONNECT_OPTIONS[dialect] | {**url.query}
        )
        if not url.database:
            raise UsageError(f"TABLES_URL names no database. It must be {URL_FORMS}.")
        engine = sa.create_engine(url, hide_parameters=True, pool_pre_ping=True)
    except (ArgumentError, NoSuchModuleError, ValueError, KeyError):
        raise UsageError(f"TABLES_URL must be {URL_FORMS}.") from None
    except ImportError:
        package = driver or PACKAGES[dialect]
        raise UsageError(f"TABLES_URL needs a driver that is not installed. Run: pip install '{package}'") from None

    @sa.event.listens_for(engine, "connect")
    def prepare(connection: Any, _: object) -> None:
        with connection.cursor() as cursor:
            cursor.execute(SESSION[dialect])
        connection.commit()

    return engine
