"""The pipelines as a user runs them."""

import gzip
import json
import os
import pty
import re
import signal
import stat
import subprocess
import sys
import time
from collections import namedtuple
from pathlib import Path

import pytest

from inboxos.cli.app import COMMANDS
from inboxos.commands.import_mail import import_mail
from inboxos.common import Installation
from inboxos.errors import ServiceError
from tests.support.cli import COMMAND, ROOT, inboxos, json_lines, summary
from tests.support.fake_imap import FakeImap, serving
from tests.support.fake_ollama import FakeOllama, Reply
from tests.support.loopback import Loopback
from tests.support.mails import make_mail, make_mbox, make_receipt

EXAMPLE = ROOT / "examples/inbox.mbox"
NO_SHORTCUTS = {"INBOXOS_SHORTCUTS": "false"}


def status():
    return json_lines("status", "--json")[0]


def write_mbox(mails):
    Path("in.mbox").write_bytes(make_mbox(mails))
    return "in.mbox"


def test_the_example_gives_rows_in_every_module_privately_and_a_second_run_does_nothing(home, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    script = [sys.executable, ROOT / "pipelines/historical_pipeline.py", EXAMPLE]
    log = subprocess.run(script, capture_output=True, text=True, check=True).stdout
    assert json.loads(log.splitlines()[-1])["archived"] == 38
    assert "| Newly archived | 38 |" in Path("summary.md").read_text()
    assert "@" not in log
    assert [path for path in home.rglob("*") if stat.S_IMODE(path.stat().st_mode) & 0o077] == []

    found = status()
    assert (found["archived"], found["done"], found["skipped"]) == (38, 38, 1)
    assert all(found["rows"][module] for module in ("finance", "crm", "intel", "promotions"))
    again = summary("import", EXAMPLE, "--restart")
    assert [again[name] for name in ("seen", "archived", "processed", "rows_updated")] == [38, 0, 0, 0]
    assert "Everything agrees" in inboxos("verify").stdout

    next(home.glob("store/eml/*/*/*/*.eml")).unlink()
    assert "--restart" in inboxos("verify", status=1).stdout


def test_a_terminal_gets_progress_and_a_summary():
    ours, theirs = pty.openpty()
    command = [*COMMAND, "import", write_mbox([make_receipt(1)]), "--archive-only"]
    subprocess.run(command, stdout=theirs, stderr=theirs, env={**os.environ, "TERM": "xterm"}, check=True)
    screen = os.read(ours, 1 << 16).decode()
    assert "Archiving" in screen
    assert re.search(r"Newly archived +1", screen)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["import", "missing.mbox"], "missing.mbox does not exist"),
        (["import", "song.mp3"], "cannot be imported"),
        (["poll"], "Set IMAP_HOST"),
        (["process", "--module", "fiance"], "The modules are"),
        (["process", "--time-budget", "soon"], "TIME_BUDGET must be"),
        (["replay"], "Say which mail"),
    ],
)
def test_bad_usage_gets_one_line_and_status_2(arguments, message, home):
    Path("song.mp3").write_bytes(b"ID3\x03\0" + bytes(range(256)))
    (line,) = inboxos(*arguments, status=2).stderr.splitlines()
    assert message in line
    assert not home.exists()


def test_a_wrong_password_gets_one_line_and_status_1():
    with serving(FakeImap()) as server:
        env = server.env | {"IMAP_PASSWORD": "wrong-secret"}
        done = inboxos("poll", env=env, status=1)
    assert "IMAP_PASSWORD" in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert "wrong-secret" not in done.stdout + done.stderr


def test_an_unknown_model_or_a_broken_prompt_leaves_the_mail_waiting(tmp_path):
    with FakeOllama() as model:
        env = model.env | NO_SHORTCUTS | {"LLM_MODEL": "missing"}
        (line,) = inboxos("import", write_mbox([make_receipt(1)]), env=env, status=1).stderr.splitlines()
    assert "ollama pull missing" in line

    (tmp_path / "inboxos-extract-finance.md").write_text("---\nfields: [\n---\n")
    env = {"OPENCODE_PROMPT_DIR": str(tmp_path)}
    (line,) = inboxos("import", write_mbox([make_receipt(2)]), env=env, status=2).stderr.splitlines()
    assert "inboxos-extract-finance.md" in line
    assert summary("process")["rows_created"] == 2


def test_a_mail_that_crashes_the_model_is_dead_lettered_alone_and_can_be_retried():
    with FakeOllama(lambda call: 500 if "Poison" in call.prompt else None) as model:
        mbox = write_mbox([make_mail("Poison"), make_mail("Harmless")])
        assert summary("import", mbox, env=model.env | NO_SHORTCUTS)["dead_lettered"] == 1
    assert "route, server error" in inboxos("failures").stdout
    assert "Queued 1" in inboxos("retry").stdout
    assert summary("process")["failed"] == 0


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_saves_what_was_read_and_does_not_wait_for_the_model(number):
    mails = [make_mail("Quick", Date="1 Mar 2025 09:00 +0000"), make_mail("Slow"), make_mail("Slow too")]
    with FakeOllama(lambda call: Reply(delay=3600) if "Slow" in call.prompt else None) as model:
        env = os.environ | model.env | NO_SHORTCUTS | {"LLM_CONCURRENCY": "3"}
        run = subprocess.Popen([*COMMAND, "import", write_mbox(mails)], env=env, stdout=subprocess.PIPE)
        while sum("Slow" in call.prompt for call in model.calls) < 2 or not model.count > 2:
            assert run.poll() is None
            time.sleep(0.02)
        time.sleep(0.5)
        run.send_signal(number)
        last = json.loads(run.communicate(timeout=60)[0].splitlines()[-1])
    assert (run.returncode, last["ending"], last["processed"], last["waiting"]) == (128 + number, "interrupted", 1, 2)


def test_replay_shows_the_difference_and_then_makes_it():
    inboxos("import", write_mbox([make_receipt(1), make_mail()]))
    Path("aliases.csv").write_text("Fernleaf Supplies,Fern Group\n")
    env = {"ALIASES_FILE": "aliases.csv"}
    (change,) = (event for event in json_lines("replay", "--stale", "--dry-run", env=env) if event["event"] == "change")
    assert change["cells"]["Counterparty"] == ["Fernleaf Supplies", "Fern Group"]
    assert summary("replay", "--stale", "--sender", "fernleaf", env=env)["rows_updated"] == 1


def test_eval_scores_any_field_and_lists_misses():
    Path("one.eml").write_bytes(make_receipt(1))
    label = {"file": "one.eml", "modules": ["finance"], "finance": {"Amount": "12.5", "Date": "2025-01-01"}}
    Path("labels.jsonl").write_text(json.dumps(label))
    (score,) = json_lines("eval", ".", "--json")
    assert [score["right"][name] for name in ("routing", "finance.Amount", "finance.Date")] == [1, 1, 0]
    assert (score["wrong_unflagged"], len(score["misses"])) == (1, 1)


def test_setup_is_safe_to_repeat_and_doctor_names_a_fault():
    assert "finance" in inboxos("setup").stdout
    assert inboxos("setup").stdout == "Everything was in place.\n"
    with FakeOllama() as model:
        report = inboxos("doctor", env=model.env | {"LLM_MODEL": "missing"}, status=1).stdout
    assert re.search(r"FAULT .*ollama pull missing", report)
    assert "ok     Store" in report


def test_the_health_check_hears_of_success_and_of_failure(monkeypatch):
    class Health(Loopback):
        def answer(self, request):
            return 200, b"OK"

    with Health().running() as health, serving(FakeImap()) as server:
        monkeypatch.setenv("HEALTHCHECK_URL", f"{health.url}/ping/1")
        inboxos("process")
        inboxos("poll", env=server.env | {"IMAP_PASSWORD": "wrong"}, status=1)
    assert [request.path for request in health.requests] == ["/ping/1", "/ping/1/fail"]


def test_an_import_that_will_not_fit_says_so_before_it_starts(monkeypatch, home):
    monkeypatch.setattr("shutil.disk_usage", lambda _: namedtuple("Usage", "free")(1000))
    with Installation() as installation, pytest.raises(ServiceError, match="MB free"):
        import_mail(installation, [EXAMPLE])
    assert not home.exists()


def test_every_command_has_help_and_is_in_the_manual():
    manual = (ROOT / "docs/commands.md").read_text()
    assert [name for name, command in COMMANDS.items() if not command.__doc__ or f"inboxos {name}" not in manual] == []


@pytest.mark.stack
def test_real_mail_ends_the_same_when_the_import_is_killed_again_and_again(shared, tmp_path, monkeypatch):
    Path("ham.mbox").write_bytes(gzip.decompress((shared / "mail/mbox/ham.mbox.gz").read_bytes()))

    def outcome():
        tables = [sorted(inboxos("export", module).stdout.split("\n")) for module in status()["rows"]]
        return tables, [status()[state] for state in ("archived", "done")]

    seconds = summary("import", "ham.mbox")["seconds"]
    clean = outcome()
    assert clean[1] == [2734, 2734]

    monkeypatch.setenv("INBOXOS_HOME", str(tmp_path / "killed"))
    for share in (0.03, 0.05, 0.08, 0.1, 0.13, 0.17, 0.2):
        with subprocess.Popen([*COMMAND, "import", "ham.mbox"], stdout=subprocess.DEVNULL) as run:
            time.sleep(seconds * share)
            run.kill()
    inboxos("import", "ham.mbox")
    assert outcome() == clean
    inboxos("verify")
