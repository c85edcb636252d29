"""Both pipelines on the real services, with the fake of Papra."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from inboxos.commands.poll import poll
from inboxos.common import Installation
from inboxos.errors import ServiceError
from inboxos.settings import load_settings
from tests.stack.programs import free_port
from tests.support.cli import COMMAND, ROOT, inboxos, json_lines, summary
from tests.support.documents import make_pdf
from tests.support.fake_ollama import FakeOllama
from tests.support.mails import make_mail, make_mbox, make_receipt
from tests.support.proxy import Proxy

pytestmark = pytest.mark.stack

LETTER = make_mail(
    "Shop front redesign",
    "Hi Robin,\n\nWe would like a new shop front for the spring. Could you send me a proposal by Friday?\n\n"
    "Best regards,\nAda Reyes\nManaging Director, Reyes Bakery Ltd\n+44 20 7946 0958\n",
)


def with_invoice(number):
    lines = [
        "Fernleaf Supplies Ltd",
        f"Invoice number: A-{number:05}",
        "Invoice date: 4 March 2025",
        "Total\tEUR 12.50",
    ]
    return make_receipt(number, files={f"invoice-{number}.pdf": make_pdf(lines)})


def configure(monkeypatch, *services):
    for service in services:
        for name, value in service.env.items():
            monkeypatch.setenv(name, value)


def write_mbox(mails):
    Path("in.mbox").write_bytes(make_mbox(mails))
    return "in.mbox"


def test_both_pipelines_through_dovecot_and_ollama(mailbox, ollama, monkeypatch, home):
    configure(monkeypatch, mailbox, ollama)
    mailbox.load([with_invoice(1), LETTER])
    subprocess.run([sys.executable, ROOT / "pipelines/live_pipeline.py"], check=True)
    (contact,) = json_lines("export", "crm")
    assert (contact["Contact"], bool(contact["Summary"])) == ("Ada Reyes", True)
    (status,) = json_lines("status", "--json")
    assert status["runs"][0]["model_calls"] > 0
    assert (home / "store" / contact["Eml"]).read_bytes() == LETTER.replace(b"\n", b"\r\n")

    imported = summary("import", write_mbox([LETTER, make_receipt(2, "99.00")]), env={"INBOXOS_SHORTCUTS": "false"})
    assert (imported["archived"], imported["processed"], imported["model_calls"] > 0) == (1, 1, True)
    assert [row["Amount"] for row in json_lines("export", "finance")] == ["12.50", "99.00"]
    assert summary("poll")["model_calls"] == 0
    with mailbox.client() as client:
        client.select_folder("INBOX", readonly=True)
        assert client.search("SEEN") == []


def test_racing_runs_leave_one_row_per_key_and_edits_and_deletions_stay(bucket, base, papra, monkeypatch, tmp_path):
    configure(monkeypatch, bucket, base, papra)
    mbox = write_mbox([*map(make_receipt, range(10, 70)), with_invoice(1), with_invoice(2)])
    with Proxy(base.url) as proxy:
        proxy.lose_answers(b"POST /api/v2/tables/", times=3)
        envs = [os.environ | {"INBOXOS_HOME": str(tmp_path / str(n)), "NOCODB_BASE_URL": proxy.url} for n in range(4)]
        runs = [subprocess.Popen([*COMMAND, "import", mbox], env=env, stdout=subprocess.DEVNULL) for env in envs]
        assert [run.wait() for run in runs] == [0] * 4
        assert proxy.lost == 3
    rows = base.records("finance")
    assert (len(rows), set(Counter(row["Key"] for row in rows).values())) == (62, {1})
    assert [[tag["name"] for tag in each["tags"]] for each in papra.documents.values()] == [["finance"]] * 2
    assert sum(papra.url in (row["Documents"] or "") for row in rows) == 2

    base.records("finance", "PATCH", [{"Id": rows[0]["Id"], "Counterparty": "Corrected"}])
    base.records("finance", "DELETE", [{"Id": rows[1]["Id"]}])
    papra.trash(next(iter(papra.documents)))
    before = base.records("finance")
    for arguments in (["import", mbox, "--restart"], ["replay", "--all"]):
        run = summary(*arguments)
        assert [run[name] for name in ("rows_created", "rows_updated", "rows_deleted", "documents")] == [0] * 4
    assert (base.records("finance"), len(papra.uploads)) == (before, 2)
    assert [each["isDeleted"] for each in papra.documents.values()] == [True, False]
    inboxos("verify")
    inboxos("doctor")


def test_with_each_service_down_in_turn_nothing_is_lost(mailbox, bucket, base, papra, monkeypatch):
    closed = free_port()
    outages = {"IMAP_PORT": closed} | dict.fromkeys(
        ["SEAWEEDFS_S3_ENDPOINT", "NOCODB_BASE_URL", "PAPRA_BASE_URL", "OLLAMA_BASE_URL"], f"http://127.0.0.1:{closed}"
    )
    with FakeOllama() as model:
        configure(monkeypatch, mailbox, bucket, base, papra, model)
        for number, (setting, value) in enumerate(outages.items(), 1):
            mailbox.load([with_invoice(number), LETTER.replace(b"Friday", b"day %d" % number)])
            with Installation(load_settings(**{setting: value})) as broken, pytest.raises(ServiceError):
                poll(broken)
            run = summary("poll")
            assert (run["waiting"], run["failed"], run["owed"]) == (0, 0, 0), setting
            assert [len(base.records("finance")), len(base.records("crm")), len(papra.uploads)] == [number] * 3
        calls = model.count
        assert summary("poll")["processed"] == 0
        assert model.count == calls


def test_a_laptops_installation_moves_into_the_services_with_no_model_call(bucket, base, papra, monkeypatch, home):
    with FakeOllama() as model:
        configure(monkeypatch, model)
        inboxos("import", write_mbox([with_invoice(1), LETTER]))
        calls, local = model.count, json_lines("export", "finance")
        for path in (home / "store").rglob("*"):
            if path.is_file():
                bucket.client.put_object(
                    Bucket=bucket.name, Key=str(path.relative_to(home / "store")), Body=path.read_bytes()
                )
        configure(monkeypatch, bucket, base, papra)
        inboxos("process")
    assert model.count == calls > 0
    (row,) = json_lines("export", "finance")
    assert row["Documents"].startswith(papra.url)
    assert ([row | {"Documents": local[0]["Documents"]}], len(base.records("crm"))) == (local, 1)


def test_two_owners_in_one_bucket_share_nothing(bucket, monkeypatch):
    configure(monkeypatch, bucket)
    for owner, mails in (("ada", [with_invoice(1), make_receipt(2)]), ("ben", [with_invoice(1)])):
        run = summary("import", write_mbox(mails), env={"INBOXOS_PREFIX": owner})
        assert (run["archived"], run["rows_created"], run["documents"]) == (len(mails), len(mails), 1)
    assert json_lines("search", "A-00002", "--json", env={"INBOXOS_PREFIX": "ben"}) == []
    assert len(json_lines("export", "finance", env={"INBOXOS_PREFIX": "ben"})) == 1
    assert "own archive" in inboxos("import", f"s3://{bucket.name}", env={"INBOXOS_PREFIX": "ben"}, status=2).stderr
    names = [each["Key"] for each in bucket.client.list_objects_v2(Bucket=bucket.name)["Contents"]]
    assert {name.partition("/")[0] for name in names} == {"ada", "ben"}
