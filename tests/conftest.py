import os
import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from inboxos import retrying
from inboxos.settings import setting_names

pytest_plugins = [
    "tests.stack.databases",
    "tests.stack.dovecot",
    "tests.stack.nocodb",
    "tests.stack.ollama",
    "tests.stack.seaweedfs",
    "tests.support.fake_nocodb",
    "tests.support.fake_papra",
]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has its own home and working folder, no outside settings, and no waits between retries."""
    names = set(setting_names())
    for name in list(os.environ):
        if name in names or re.match(r"IMAP\d+_|GITHUB_STEP_SUMMARY", name):
            monkeypatch.delenv(name)
    monkeypatch.setenv("INBOXOS_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(retrying, "sleep", lambda seconds: None)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared():
    """The folder of public test data beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "mail").is_dir():
        pytest.skip("there is no ../shared folder")
    return folder
