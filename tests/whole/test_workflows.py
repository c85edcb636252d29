import os
import shutil
import subprocess

import pytest
import yaml

from inboxos.settings import setting_names
from tests.stack.programs import CACHE, from_conda
from tests.support.cli import ROOT
from tests.support.documents import make_pdf
from tests.support.mails import make_mbox, make_receipt

FILES = ["ci.yml", "historical-pipeline.yml", "live-pipeline.yml", "maintenance.yml"]


def workflow(forge, name):
    return yaml.safe_load((ROOT / forge / "workflows" / name).read_text())


def script(job, **env):
    command = [shutil.which("bash"), ROOT / "pipelines/actions.sh", job]
    return subprocess.run(command, env=os.environ | env, capture_output=True, text=True)


@pytest.mark.parametrize("name", FILES)
def test_both_forges_have_the_same_steps_and_no_input_reaches_a_shell(name):
    gitea, github = workflow(".gitea", name), workflow(".github", name)
    for job, other in zip(gitea["jobs"].values(), github["jobs"].values(), strict=True):
        assert job.pop("runs-on") == ["self-hosted", "linux", "x64"]
        other.pop("runs-on")
        assert all(step.get("uses", "actions/checkout@").startswith("actions/checkout@") for step in job["steps"])
        assert not any("${{" in step.get("run", "") for step in job["steps"])
    assert gitea == github


def test_the_pipelines_pass_on_the_same_settings():
    live, *others = (workflow(".gitea", name)["env"] for name in FILES[1:])
    assert others == [live, live]
    assert all(f"secrets.{name} " in value for name, value in live.items())
    assert {name for name in live.keys() - set(setting_names()) if name[4] not in "23456789"} == {
        "INBOXOS_RUNNER_CACHE"
    }


def test_a_dry_run_starts_no_worker_whether_its_input_is_text_or_a_boolean():
    condition = workflow(".gitea", "historical-pipeline.yml")["jobs"]["work"]["if"]
    assert condition == "format('{0}', github.event.inputs.dry_run) != 'true'"


def test_a_cron_with_no_secrets_does_not_fail():
    done = script("live", GITHUB_EVENT_NAME="schedule")
    assert (done.returncode, "No secrets" in done.stdout) == (0, True)


def test_a_runner_with_no_python_is_told_so(tmp_path):
    for program in ("dirname", "tee"):
        (tmp_path / program).symlink_to(shutil.which(program))
    done = script("live", PATH=str(tmp_path))
    assert (done.returncode, "no Python 3.11" in done.stderr) == (2, True)


@pytest.mark.stack
def test_actionlint_is_clean():
    paths = [ROOT / forge / "workflows" / name for forge in (".gitea", ".github") for name in FILES]
    subprocess.run([from_conda("actions", "act=0.2.87", "actionlint=1.7.12") / "actionlint", *paths], check=True)


def act(forge, name, secrets, **inputs):
    """Run a workflow on a copy of the files that git knows, and return its log and whether it passed."""
    if not os.path.exists("checkout"):  # noqa: PTH110
        subprocess.run(["git", "clone", "-q", "--no-checkout", ROOT, "checkout"], check=True)
        for part in ("pipelines", ".opencode", ".gitea", ".github"):
            shutil.copytree(ROOT / part, f"checkout/{part}", ignore=shutil.ignore_patterns("_*s", "__pycache__"))
        for part in ("pyproject.toml", "constraints.txt"):
            shutil.copy(ROOT / part, "checkout")
    secrets = secrets | {"INBOXOS_RUNNER_CACHE": str(CACHE / "runner")}
    command = [
        from_conda("actions", "act=0.2.87", "actionlint=1.7.12") / "act",
        *("workflow_dispatch", "-W", f"{forge}/workflows/{name}", "--env-file", "/dev/null"),
        *("-P", "ubuntu-latest=-self-hosted", "-P", "self-hosted=-self-hosted", "--action-offline-mode"),
        *("--no-cache-server", "--container-daemon-socket", "-", "--action-cache-path", os.path.abspath("act")),  # noqa: PTH100
        *(word for pair in secrets.items() for word in ("-s", "=".join(pair))),
        *(word for pair in inputs.items() for word in ("--input", "=".join(pair))),
    ]
    env = os.environ | {"ACT_DISABLE_VERSION_CHECK": "1"}
    done = subprocess.run(command, cwd="checkout", env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return done.stdout, done.returncode == 0


@pytest.mark.stack
@pytest.mark.parametrize("forge", [".gitea", ".github"])
def test_the_workflows_take_mail_to_rows_and_documents(forge, mailbox, bucket, base, papra):
    secrets = mailbox.env | bucket.env | base.env | papra.env
    mails = [make_receipt(number, files={"terms.pdf": make_pdf([f"Terms, edition {number}"])}) for number in range(6)]
    mailbox.load(mails[:3])
    key = "eml/historical/old mail; $(exit 1).mbox"
    bucket.client.put_object(Bucket=bucket.name, Key=key, Body=make_mbox(mails[2:]))

    log, passed = act(forge, "live-pipeline.yml", secrets, max_emails="2")
    assert passed, log
    assert (len(base.records("finance")), len(papra.documents)) == (2, 2)
    assert "Newly archived" in log  # The step summary.

    log, passed = act(forge, "historical-pipeline.yml", secrets, mbox_object_key=key, workers="2")
    assert passed, log
    assert (len(base.records("finance")), len(papra.documents)) == (5, 5)
    assert (log.count('"command": "process"'), "Installing" in log) == (2, False)
    assert bucket.client.list_objects_v2(Bucket=bucket.name, Prefix="runs/2")["KeyCount"] == 4

    log, passed = act(forge, "maintenance.yml", secrets, task="verify")
    assert passed and "Everything agrees" in log, log


@pytest.mark.stack
def test_a_workflow_refuses_local_tables(mailbox, bucket):
    log, passed = act(".gitea", "live-pipeline.yml", mailbox.env | bucket.env)
    assert not passed
    assert "disk vanishes" in log
