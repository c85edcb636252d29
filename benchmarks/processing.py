"""The whole pipeline on the real services, and sharing a backlog."""

import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from email import message_from_bytes

import requests

from benchmarks.corpus import real_mails, write_mbox
from benchmarks.measure import compare, inboxos, show
from tests.stack.nocodb import NocoDB
from tests.stack.seaweedfs import Bucket, SeaweedFS
from tests.support.fake_ollama import FakeOllama
from tests.support.mails import make_mail, make_receipt
from tests.support.proxy import Proxy

MAILS, PLAIN_MAILS, LETTERS = 5000, 500, 480


def whole_stack(folder):
    """import on SeaweedFS and NocoDB, with an instant model and 10 ms added to each service, beside a plain loop"""
    mails = [make_receipt(number) if number % 5 == 0 else mail for number, mail in enumerate(real_mails(MAILS))]
    write_mbox(folder / "in.mbox", mails)
    with ExitStack() as stack:
        seaweedfs = stack.enter_context(SeaweedFS(folder / "seaweedfs").running())
        nocodb = stack.enter_context(NocoDB(folder / "nocodb").running())
        model = stack.enter_context(FakeOllama(keep_calls=0))
        servers = {"SEAWEEDFS_S3_ENDPOINT": seaweedfs, "NOCODB_BASE_URL": nocodb, "OLLAMA_BASE_URL": model}
        delayed = {name: stack.enter_context(Proxy(each.url, round_trip=0.01)).url for name, each in servers.items()}

        env = seaweedfs.bucket().env | nocodb.base().env | model.env | delayed
        inboxos(folder / "home", "setup", env=env)
        ours = inboxos(folder / "home", "import", folder / "in.mbox", env=env)
        assert (ours.summary["processed"], ours.summary["owed"]) == (MAILS, 0)

        base = nocodb.base()
        table = base.create_table("rows", {"Message_ID": "SingleLineText", "Answer": "LongText"})
        plain = _plain_loop(
            mails[:: MAILS // PLAIN_MAILS], seaweedfs.bucket().env | base.env | model.env | delayed, table
        )
    compare({"inboxos": ours.seconds, "the plain loop": plain * MAILS / PLAIN_MAILS}, "the plain loop", MAILS)
    show("inboxos", {name: ours.summary[name] for name in ("rows_created", "model_calls", "step_seconds")})


def _plain_loop(mails, env, table):
    """Per mail: one PUT, two model calls, a look-up, a POST and a checkpoint."""
    bucket = Bucket(env["SEAWEEDFS_S3_BUCKET"], env)
    s3, session = bucket.client, requests.Session()
    session.headers["xc-token"] = env["NOCODB_API_TOKEN"]
    records = f"{env['NOCODB_BASE_URL']}/api/v2/tables/{table}/records"
    started = time.perf_counter()
    for number, data in enumerate(mails):
        text = message_from_bytes(data).as_bytes().decode(errors="replace")[:4000]
        s3.put_object(Bucket=bucket.name, Key=f"eml/{number}.eml", Body=data)
        for task in ("Classify.", "Extract."):
            question = {"model": env["LLM_MODEL"], "messages": [{"role": "user", "content": task + text}]}
            answer = session.post(f"{env['OLLAMA_BASE_URL']}/api/chat", json=question).json()
        if not session.get(records, params={"where": f"(Message_ID,eq,m{number})"}).json()["list"]:
            session.post(records, json={"Message_ID": f"m{number}", "Answer": json.dumps(answer)}).raise_for_status()
        s3.put_object(Bucket=bucket.name, Key="checkpoint", Body=b"%d" % number)
    return time.perf_counter() - started


def workers(folder):
    """four `process` runs on one backlog in SeaweedFS, with a model that takes 1 s, beside one run"""
    body = "Hi Robin,\n\nCould you send me a proposal for project {}?\n\nBest regards,\nAda Reyes\nReyes Bakery Ltd\n"
    write_mbox(folder / "in.mbox", (make_mail(f"Project {n}", body.format(n)) for n in range(LETTERS)))
    seconds = {}
    with SeaweedFS(folder / "seaweedfs").running() as seaweedfs:
        for name, runs in (("four runs", 4), ("one run", 1)):
            with FakeOllama(delay=1) as model, ThreadPoolExecutor(runs) as pool:
                env = seaweedfs.bucket().env | model.env | {"TABLES_URL": f"sqlite:///{folder}/{runs}.sqlite"}
                inboxos(folder / "home", "import", folder / "in.mbox", "--archive-only", env=env)
                started = time.perf_counter()
                jobs = [pool.submit(inboxos, folder / f"home-{n}", "process", env=env) for n in range(runs)]
                assert sum(job.result().summary["processed"] for job in jobs) == LETTERS
                seconds[name] = time.perf_counter() - started
                repeated = sum(count - 1 for count in Counter(call.prompt for call in model.calls).values())
                show(name, f"{model.count} model calls, {repeated} of them repeated")
    compare(seconds, "one run", LETTERS)
