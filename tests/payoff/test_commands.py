"""Search, show and export through the real CLI."""

import os
import pty
import subprocess

import openpyxl
import pytest

from inboxos import Installation, import_mail
from inboxos.settings import parse_settings
from tests.support.cli import COMMAND, inboxos, json_lines
from tests.support.mails import make_mail, make_mbox, make_receipt


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    folder = tmp_path_factory.mktemp("commands")
    loud = make_mail("loud", "Ring \x1b]0;title\x07 \x9b2J the bell", Message_ID="<loud@sender.example>")
    (folder / "in.mbox").write_bytes(make_mbox([make_receipt(417), loud]))
    env = {"INBOXOS_HOME": str(folder / "home")}
    with Installation(parse_settings(env)) as installation:
        import_mail(installation, [folder / "in.mbox"])
    return env


def test_search_gives_a_key_that_show_takes(env):
    found = inboxos("search", "paid", "from:fernleaf", env=env).stdout
    assert "Total paid: EUR 12.50" in found
    shown = inboxos("show", found.split()[0], env=env).stdout
    assert all(each in shown for each in ("| Order number: A-00417", "in.mbox", "Evidence", "Reader", "Prompt version"))


def test_search_as_json_gives_the_lines_of_export_mail(env):
    receipt, _ = json_lines("export", "mail", "--format", "jsonl", env=env)
    assert json_lines("search", "module:finance", "--json", env=env) == [receipt]
    assert receipt["Outcome"] == "rows"


def test_control_characters_do_not_reach_the_terminal(env):
    shown = inboxos("show", "<loud@sender.example>", env=env).stdout
    assert "the bell" in shown and shown.replace("\n", "").isprintable()


def test_a_years_expenses_come_with_their_documents(env, tmp_path):
    inboxos("export", "finance", "--year", 2025, "--with-documents", "-o", "out", env=env)
    names, values = openpyxl.load_workbook(tmp_path / "out/finance.xlsx").active.values
    row = dict(zip(names, values, strict=True))
    assert row["Amount"] == 12.5 and "Total paid: EUR 12.50" in (tmp_path / "out" / row["File"]).read_text()


def run_into(descriptor, env, *arguments):
    with os.fdopen(descriptor, "wb") as output:
        return subprocess.run([*COMMAND, *arguments], env=os.environ | env, stdout=output, stderr=subprocess.PIPE)


def test_a_reader_that_leaves_early_causes_no_message(env):
    reader, writer = os.pipe()
    os.close(reader)
    assert run_into(writer, env, "export", "mail", "--format", "mbox").stderr == b""


def test_raw_mail_is_not_written_to_a_terminal(env):
    screen, terminal = pty.openpty()
    done = run_into(terminal, env, "export", "mail", "--format", "mbox")
    os.close(screen)
    assert done.returncode == 2 and b"Name a file" in done.stderr


def test_bash_completes_a_command():
    asked = {"_INBOXOS_COMPLETE": "complete_bash", "COMP_WORDS": "inboxos sea", "COMP_CWORD": "1"}
    assert inboxos(env=asked).stdout.split() == ["search"]
