"""python -m tests.abuse.soak [MAILS [SEED]]: both pipelines at once, on the real stack, while everything goes wrong.

It must end with the same archive, rows and documents as a clean run. It needs root, to mount a disk that it fills.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from benchmarks.corpus import real_mails
from inboxos.common import Installation
from inboxos.errors import ServiceError
from inboxos.settings import parse_settings
from tests.stack.dovecot import dovecot_server
from tests.stack.nocodb import NocoDB
from tests.stack.seaweedfs import SeaweedFS
from tests.support.cli import COMMAND, inboxos, json_lines
from tests.support.documents import make_pdf
from tests.support.fake_ollama import FakeOllama
from tests.support.fake_papra import FakePapra
from tests.support.mails import make_mbox, make_receipt
from tests.support.proxy import DROP, LOSE_ANSWER, PASS, Proxy

KILLS = 50
FAULT_RATE = 0.005
JOBS = {"live": ["poll"], "historical": ["import", "s3://{bucket}/eml/historical/old.mbox"]}


def mails(count):
    """Real mail, with a receipt for every fifth. Some receipts repeat an order, and some carry a file."""
    for number, mail in enumerate(real_mails(count)):
        if number % 5:
            yield mail
        else:
            files = {"terms.pdf": make_pdf([f"Terms, edition {number % 3000}"])} if number % 50 == 0 else None
            dated = {"Message_ID": f"<{number}@soak.example>", "Date": f"{4 + number % 23} Mar 2025 09:30:00 +0000"}
            yield make_receipt(number % (count * 9 // 10), files=files, **dated)


class Restartable:
    def __init__(self, stack, running):
        self._running, self._now = running, stack.enter_context(ExitStack())
        self.service = self._now.enter_context(running())

    def restart(self):
        self._now.close()
        time.sleep(2)
        self._now.enter_context(self._running())


@contextmanager
def small_disk(folder):
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1500m", "soak", folder], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk):
    with suppress(OSError), (disk / "ballast").open("wb", buffering=0) as ballast:
        while True:
            ballast.write(bytes(1 << 20))
    time.sleep(8)
    (disk / "ballast").unlink()


def start(job, env, log):
    arguments = [word.format(bucket=env["SEAWEEDFS_S3_BUCKET"]) for word in JOBS[job]]
    return subprocess.Popen([*COMMAND, *arguments], env=os.environ | env, stdout=subprocess.DEVNULL, stderr=log)


def abuse(env, upsets, share_done, draw, log):
    """Keep both pipelines going, and between random kills set off each upset once. The work's progress paces them."""
    events = ["kill"] * KILLS + list(upsets)
    draw.shuffle(events)
    runs = {job: start(job, env, log) for job in JOBS}
    try:
        for number, event in enumerate(events):
            patience = time.monotonic() + 8
            while share_done() < 0.85 * number / len(events) and time.monotonic() < patience:
                time.sleep(0.3)
            time.sleep(draw.uniform(0, 1.5))
            if event == "kill":
                victim = draw.choice([run for run in runs.values() if run.poll() is None] or [*runs.values()])
                print("kill" if victim.poll() is None else "nothing to kill", end=", ", flush=True)
                victim.kill()
                victim.wait()
            else:
                print(event, end=", ", flush=True)
                upsets[event]()
            runs = {job: run if run.poll() is None else start(job, env, log) for job, run in runs.items()}
    finally:
        for run in runs.values():
            run.kill()
            run.wait()


def finish(env, papra, log):
    """Run both pipelines to their end, and return all that they made."""
    assert [run.wait() for run in [start(job, env, log) for job in JOBS]] == [0, 0]
    (status,) = json_lines("status", "--json", env=env)
    assert (status["waiting"], status["failed"], status["owed"]) == (0, 0, {}), status
    print(inboxos("verify", env=env).stdout)
    hashes = {name: each["originalSha256Hash"] for name, each in papra.documents.items()}
    made = {
        module: sorted(
            str(row | {"Documents": hashes.get((row["Documents"] or "").rpartition("/")[2])})
            for row in json_lines("export", module, env=env)
        )
        for module in status["rows"]
    }
    made["archive"] = sorted(mail["Eml"] for mail in json_lines("export", "mail", env=env))
    made["documents"] = sorted(
        (hashes[name], len(each["tags"]), bool(each["notes"])) for name, each in papra.documents.items()
    )
    return made


def soak(folder, stack, count, seed):
    draw, faults, everything = random.Random(seed), Counter(), list(mails(count))
    disk, log = stack.enter_context(small_disk(folder / "disk")), stack.enter_context((folder / "errors").open("w+"))
    dovecot, model = stack.enter_context(dovecot_server()), stack.enter_context(FakeOllama(keep_calls=0))
    mailbox = dovecot.new_mailbox()
    mailbox.load(everything[: count // 2])
    nocodb = Restartable(stack, NocoDB(folder / "nocodb").running)

    def installation(place):
        seaweedfs, papra = Restartable(stack, SeaweedFS(place / "s3").running), Restartable(stack, FakePapra().running)
        bucket = seaweedfs.service.bucket()
        bucket.client.put_object(
            Bucket=bucket.name, Key="eml/historical/old.mbox", Body=make_mbox(everything[count * 2 // 5 :])
        )
        env = mailbox.env | model.env | bucket.env | nocodb.service.base().env | papra.service.env
        return env | {"INBOXOS_HOME": str(place / "home")}, seaweedfs, papra

    def fate(_):
        chosen = draw.choice([429, 500, DROP, LOSE_ANSWER]) if draw.random() < FAULT_RATE else PASS
        faults[chosen] += 1
        return chosen

    env, _, papra = installation(folder / "clean")
    started = time.monotonic()
    clean = finish(env, papra.service, log)
    seconds = time.monotonic() - started
    print(f"The clean run took {seconds:.0f} s:", {name: len(each) for name, each in clean.items()})

    env, seaweedfs, papra = installation(disk)
    ledger = stack.enter_context(Installation(parse_settings(env))).ledger

    def share_done():
        with suppress(ServiceError):
            totals = ledger.head().totals
            return (0.2 * totals.get("waiting", 0) + totals.get("done", 0)) / count
        return 0

    names = ("SEAWEEDFS_S3_ENDPOINT", "NOCODB_BASE_URL", "PAPRA_BASE_URL", "OLLAMA_BASE_URL")
    proxies = {name: stack.enter_context(Proxy(env[name])) for name in names}
    env |= {name: proxy.url for name, proxy in proxies.items()}
    for proxy in proxies.values():
        proxy.fate = fate
    upsets = {
        "Dovecot restarts": dovecot.restart,
        "SeaweedFS restarts": seaweedfs.restart,
        "NocoDB restarts": nocodb.restart,
        "Papra restarts": papra.restart,
        "the model restarts": lambda: (model.down(), time.sleep(8), model.up()),
        "the disk is full": lambda: (fill(disk), seaweedfs.restart()),
    }
    abuse(env, upsets, share_done, draw, log)
    for proxy in proxies.values():
        proxy.fate = lambda _: PASS
    (left,) = json_lines("status", "--json", env=env)
    print(f"\nRequests: {dict(faults)}. After the abuse: {left['archived']} archived, {left['done']} done.")
    abused = finish(env, papra.service, log)
    log.seek(0)
    errors = log.read()
    print("Messages:", *(f"{times:5} {line}" for line, times in Counter(errors.splitlines()).most_common(30)), sep="\n")
    assert "Traceback" not in errors
    differences = {
        name: sorted(set(clean[name]) ^ set(abused[name]))[:4] for name in clean if clean[name] != abused[name]
    }
    assert not differences, differences
    print("The archive, rows and documents are those of the clean run.")


if __name__ == "__main__":
    count, seed = [*map(int, sys.argv[1:]), *[20_000, 1][len(sys.argv) - 1 :]]
    with tempfile.TemporaryDirectory(prefix="inboxos-soak-") as scratch, ExitStack() as services:
        os.chdir(scratch)  # Away from any .env.
        soak(Path(scratch), services, count, seed)
