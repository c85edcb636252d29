"""A real NocoDB, on loopback, which keeps its data in SQLite or PostgreSQL."""

import json
import os
import subprocess
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

import pytest
import requests

from inboxos.settings import parse_settings
from tests.stack.databases import PASSWORD, USER
from tests.stack.programs import built_once, free_port, from_conda, running

VERSION = "0.301.3"
QUIET = ("NC_DISABLE_TELE", "NC_DISABLE_ERR_REPORTS", "NC_DISABLE_PRODUCT_FEED", "NC_DISABLE_SUPPORT_CHAT")


def installed():
    """The folder that holds NocoDB's packages, and the node that runs them."""
    node = from_conda("nodejs", "nodejs=22")

    def install(folder):
        folder.mkdir()
        # NocoDB takes xlsx from its maker's own site; the registry's last release serves as well.
        package = {"private": True, "dependencies": {"nocodb": VERSION}, "overrides": {"xlsx": "0.18.5"}}
        (folder / "package.json").write_text(json.dumps(package))
        env = {**os.environ, "PATH": f"{node}:{os.environ['PATH']}"}
        npm = [node / "npm", "install", "--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund"]
        subprocess.run(npm, cwd=folder, env=env, check=True)
        compile_sqlite = [node / "npx", "--no", "node-gyp", "rebuild", f"--nodedir={node.parent}"]
        subprocess.run(compile_sqlite, cwd=folder / "node_modules/sqlite3", env=env, check=True)

    return built_once(f"nocodb-{VERSION}", install), node / "node"


def call(url, headers, method, path, body=None, **params):
    with requests.Session() as session:
        session.trust_env = False
        response = session.request(method, url + path, headers=headers, json=body, params=params, timeout=120)
    assert response.ok, f"{method} {path}: {response.status_code} {response.text}"
    return response.json()


@dataclass(frozen=True)
class Base:
    """A base, and what a person can do in it."""

    url: str
    token: str
    id: str

    @property
    def env(self):
        return {"NOCODB_BASE_URL": self.url, "NOCODB_API_TOKEN": self.token, "NOCODB_PROJECT_ID": self.id}

    @property
    def settings(self):
        return parse_settings(self.env).nocodb

    def api(self, method, path, body=None, **params):
        return call(self.url, {"xc-token": self.token}, method, f"/api/v2{path}", body, **params)

    def tables(self):
        """The id of each table, by title."""
        return {table["title"]: table["id"] for table in self.api("GET", f"/meta/bases/{self.id}/tables")["list"]}

    def create_table(self, title, columns):
        """`columns` gives each title's type, such as SingleLineText."""
        listed = [{"title": name, "column_name": name, "uidt": uidt} for name, uidt in columns.items()]
        return self.api("POST", f"/meta/bases/{self.id}/tables", {"title": title, "columns": listed})["id"]

    def records(self, title, method="GET", body=None, **params):
        """GET gives the table's first thousand rows; POST, PATCH and DELETE take a list."""
        answer = self.api(method, f"/tables/{self.tables()[title]}/records", body, limit=1000, **params)
        return answer["list"] if method == "GET" else answer


class NocoDB:
    """`with server.running():` may be entered again and again, and finds the same port, token and data."""

    def __init__(self, folder, env=None):
        self.env = env or {}
        self.folder, self.port, self.token = folder, free_port(), None
        self.url = f"http://127.0.0.1:{self.port}"

    @contextmanager
    def running(self):
        packages, node = installed()
        self.folder.mkdir(parents=True, exist_ok=True)
        env = {"PORT": str(self.port), "NC_TOOL_DIR": str(self.folder), "NODE_PATH": str(packages / "node_modules")}
        with running(
            [node, Path(__file__).with_name("nocodb_server.js")],
            ready=lambda: call(self.url, {}, "GET", "/api/v1/health"),
            log=self.folder / "nocodb.log",
            env=self.env | env | dict.fromkeys(QUIET, "true"),
            cwd=self.folder,
            patience=300,
        ):
            self.token = self.token or self._first_token()
            yield self

    def base(self):
        base = call(self.url, {"xc-token": self.token}, "POST", "/api/v2/meta/bases", {"title": uuid.uuid4().hex})
        return Base(self.url, self.token, base["id"])

    def _first_token(self):
        owner = {"email": "owner@example.com", "password": "Test-password-1"}
        session = call(self.url, {}, "POST", "/api/v1/auth/user/signup", owner)["token"]
        return call(self.url, {"xc-auth": session}, "POST", "/api/v1/tokens", {"description": "tests"})["token"]


@pytest.fixture
def base(nocodb):
    """A fresh, empty base. The server lasts for all tests, as it is slow to start."""
    return nocodb.base()


@pytest.fixture(scope="session")
def nocodb(tmp_path_factory):
    with NocoDB(tmp_path_factory.mktemp("nocodb")).running() as server:
        yield server


@pytest.fixture(scope="session")
def nocodb_on_postgres(postgres_server, tmp_path_factory):
    # NocoDB itself misreads dates in any but PostgreSQL's default style.
    for statement in ("CREATE DATABASE nocodb", "ALTER DATABASE nocodb SET datestyle = ISO"):
        postgres_server.named("postgres").execute(statement)
    login = urlencode({"u": USER, "p": PASSWORD, "d": "nocodb"})
    env = {"NC_DB": f"pg://127.0.0.1:{postgres_server.port}?{login}"}
    with NocoDB(tmp_path_factory.mktemp("nocodb"), env).running() as server:
        yield server


@pytest.fixture
def base_on_postgres(nocodb_on_postgres):
    return nocodb_on_postgres.base()
