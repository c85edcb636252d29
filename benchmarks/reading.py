"""The readers' speed and scores, beside ../shared/measure/plain_extract.py."""

import json
import sys

import requests

from benchmarks.corpus import SHARED, ham, write_mbox
from benchmarks.measure import inboxos, run, show
from tests.stack.ollama import serve_ollama

LABELLED = SHARED / "labelled"
NO_SHORTCUTS = {"INBOXOS_SHORTCUTS": "false"}


def rules(folder):
    """a whole import with no model: 2,734 real mails, and the 44 labelled ones"""
    count = write_mbox(folder / "in.mbox", ham())
    seconds = inboxos(folder / "home", "import", folder / "in.mbox").seconds
    show("ham", f"{seconds:.1f} s, {count / seconds:.0f} mails/s")
    _ours(folder / "labelled", "labelled", {})


def model(folder):
    """the 44 labelled mails on SmolLM2-360M, with and without shortcuts"""
    with serve_ollama("360M") as server:
        # Loaded beforehand, so that nobody pays for reading the file.
        requests.post(f"{server.url}/api/generate", json={"model": server.model}, timeout=600).raise_for_status()
        ours = {
            name: _ours(folder / str(number), name, server.env | env)
            for number, (name, env) in enumerate({"inboxos": {}, "inboxos, no shortcuts": NO_SHORTCUTS}.items())
        }
        plain = run(sys.executable, SHARED / "measure/plain_extract.py", server.url, server.model, LABELLED, folder)
    show("plain_extract.py", plain.output.strip())
    show("", _score(folder))
    for name, seconds in ours.items():
        show(name, f"{plain.seconds / seconds:.2f}x plain_extract.py")


def model_large(folder):
    """the 21 finance mails among them on SmolLM2-1.7B, with no shortcuts"""
    (labelled := folder / "labelled").mkdir()
    lines = [line for line in (LABELLED / "labels.jsonl").read_text().splitlines() if "finance" in json.loads(line)]
    (labelled / "labels.jsonl").write_text("\n".join(lines))
    for name in (json.loads(line)["file"] for line in lines):
        (labelled / name).symlink_to(LABELLED / name)
    with serve_ollama("1.7B") as server:
        _ours(folder, "inboxos, no shortcuts", server.env | NO_SHORTCUTS, labelled)


def _ours(folder, name, env, labelled=LABELLED):
    imported = inboxos(folder / "home", "import", *sorted(labelled.glob("*.eml")), env=env)
    for module in ("finance", "crm", "intel", "promotions"):
        inboxos(folder / "home", "export", module, "-o", folder / f"{module}.jsonl")
    shown = ("seconds", "processed", "failed", "model_calls", "tokens_in", "tokens_out", "rows_by_method")
    show(name, {key: imported.summary[key] for key in shown})
    show("", _score(folder, labelled))
    return imported.seconds


def _score(rows, labelled=LABELLED):
    return " ".join(run(sys.executable, SHARED / "measure/score.py", labelled, rows).output.splitlines())
