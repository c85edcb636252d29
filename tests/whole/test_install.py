"""InboxOS installed outside the checkout."""

import json
import subprocess
import sys

import pytest

from tests.support.cli import ROOT

pytestmark = pytest.mark.stack


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_import_works_from_a_wheel_and_from_a_git_url(tmp_path, monkeypatch):
    run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", ROOT)
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    pip, program = tmp_path / "venv/bin/pip", tmp_path / "venv/bin/inboxos"
    for number, package in enumerate([next(tmp_path.glob("dist/*.whl")), f"git+{ROOT.as_uri()}"]):
        monkeypatch.setenv("INBOXOS_HOME", str(tmp_path / f"home{number}"))
        run(pip, "install", "--no-compile", "-c", ROOT / "constraints.txt", package)
        run(program, "import", ROOT / "examples/inbox.mbox")
        status = json.loads(run(program, "status", "--json"))
        assert (status["done"], len(status["rows"]), all(status["rows"].values())) == (38, 4, True)
        run(program, "report", "-o", "report.html")
        run(pip, "uninstall", "-y", "inboxos")
