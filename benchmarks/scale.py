"""How time and memory grow with the archive."""

import shutil
import statistics
from contextlib import ExitStack

from benchmarks.corpus import real_mails, with_attachments, write_mbox
from benchmarks.measure import inboxos, show
from tests.stack.dovecot import dovecot_server
from tests.stack.nocodb import NocoDB
from tests.stack.seaweedfs import SeaweedFS
from tests.support.proxy import Proxy


def large_archive(folder):
    """everyday commands, and an idle poll with no cache, at 100, 10,000 and 100,000 mails"""
    with ExitStack() as stack:
        mailbox = stack.enter_context(dovecot_server()).new_mailbox()
        mailbox.load(real_mails(10))
        for count in (100, 10_000, 100_000):
            print(f"  {count:,} mails")
            home = folder / str(count)
            write_mbox(folder / "in.mbox", real_mails(count))
            _show_run("import --archive-only", inboxos(home, "import", folder / "in.mbox", "--archive-only"))
            _show_run("process", inboxos(home, "poll", env=mailbox.env))
            _show_run("the first search", inboxos(home, "search", "linux"))
            for command in (["status"], ["search", "linux"], ["search", "the"], ["--help"]):
                _show_median(" ".join(command), lambda _, home=home, command=command: inboxos(home, *command))
            for command in (
                ["export", "intel", "-o", folder / "out.xlsx"],
                ["report", "-o", folder / "out.html"],
                ["verify"],
            ):
                _show_run(command[0], inboxos(home, *command))
            parts = [
                home / "store/eml",
                home / "store/ledger",
                home / "store/results",
                home / "tables.sqlite",
                home / "cache",
            ]
            show("MB on disk", {part.name: round(_size(part) / 1e6, 1) for part in parts})

            def idle(_, home=home):
                shutil.rmtree(home / "cache", ignore_errors=True)
                return inboxos(home, "poll", env=mailbox.env)

            _show_median("idle poll, local", idle)
        seaweedfs = stack.enter_context(SeaweedFS(folder / "seaweedfs").running())
        nocodb = stack.enter_context(NocoDB(folder / "nocodb").running())
        for count in (100, 100_000):
            _idle_on_the_stack(folder, count, seaweedfs, nocodb, mailbox)


def _idle_on_the_stack(folder, count, seaweedfs, nocodb, mailbox):
    """The mails themselves are not copied into the bucket: an idle poll that read one would fail."""
    bucket, store = seaweedfs.bucket(), folder / str(count) / "store"
    client = bucket.client
    for path in store.rglob("*"):
        if path.is_file() and path.suffix != ".eml":
            client.put_object(Bucket=bucket.name, Key=str(path.relative_to(store)), Body=path.read_bytes())
    env = mailbox.env | bucket.env | nocodb.base().env
    _show_run(f"filling NocoDB, {count:,} mails", inboxos(folder / "filling", "poll", env=env))
    _show_median(f"idle poll on the stack, {count:,} mails", lambda n: inboxos(folder / f"idle{n}", "poll", env=env))
    _show_median(f"status on the stack, {count:,} mails", lambda n: inboxos(folder / f"idle{n}", "status", env=env))
    with Proxy(seaweedfs.url) as s3, Proxy(nocodb.url) as tables:
        inboxos(folder / "counted", "poll", env=env | {"SEAWEEDFS_S3_ENDPOINT": s3.url, "NOCODB_BASE_URL": tables.url})
    show("its requests", f"{s3.requests} to S3, {tables.requests} to NocoDB")


def huge_mbox(folder):
    """import --archive-only of a 1 GB and a 10 GB mbox"""
    for gigabytes in (1, 10):
        write_mbox(folder / "in.mbox", with_attachments(gigabytes * 10**9))
        _show_run(f"{gigabytes} GB", inboxos(folder / "home", "import", folder / "in.mbox", "--archive-only"))
        shutil.rmtree(folder / "home")


def _show_run(name, timed):
    show(name, f"{timed.seconds:.2f} s, {timed.megabytes:.0f} MB")


def _show_median(name, command):
    show(name, f"{statistics.median(command(number).seconds for number in range(5)):.2f} s")


def _size(path):
    return sum(each.stat().st_blocks * 512 for each in [path, *path.rglob("*")])
