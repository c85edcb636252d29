"""Archiving and indexing, beside mu, notmuch and mbsync."""

import shutil

from benchmarks.corpus import real_mails, with_attachments, write_maildir, write_mbox
from benchmarks.measure import compare, inboxos, medians, run
from tests.stack.dovecot import dovecot_server
from tests.stack.programs import from_debian
from tests.support.proxy import Proxy


def index(folder):
    """import --archive-only and the first search, of 1,000 and of 10,000 real mails"""
    for count in (1000, 10_000):
        print(f"  {count:,} mails")
        _beside_indexers(folder / str(count), lambda count=count: real_mails(count), notmuch=True)


def attachments(folder):
    """the same, of 1 GB with many attachments"""
    _beside_indexers(folder / "files", lambda: with_attachments(10**9), notmuch=False)


def _beside_indexers(folder, mails, *, notmuch):
    write_maildir(folder / "maildir", mails())
    count = write_mbox(folder / "in.mbox", mails())

    def ours(source):
        def contender(number):
            home = folder / f"home-{source}-{number}"
            imported = inboxos(home, "import", folder / source, "--archive-only")
            found = inboxos(home, "search", "linux")
            assert imported.summary["archived"] == count and found.output
            return imported.seconds + found.seconds

        return contender

    def mu(number):
        program, home = from_debian("mu", "maildir-utils"), f"--muhome={folder / f'mu-{number}'}"
        run(program, "init", home, f"--maildir={folder / 'maildir'}")
        return run(program, "index", home, "--quiet").seconds + run(program, "find", home, "-n", "20", "linux").seconds

    def notmuch_new(number):
        (database := folder / f"notmuch-{number}").mkdir()
        (folder / "config").write_text(f"[database]\npath={database}\nmail_root={folder / 'maildir'}\n")
        return run(from_debian("notmuch", "notmuch"), f"--config={folder / 'config'}", "new", "--quiet").seconds

    contenders = {"inboxos, from an mbox": ours("in.mbox"), "inboxos, from a Maildir": ours("maildir"), "mu": mu}

    def copy(number):
        return run("dd", f"if={folder / 'in.mbox'}", f"of={folder / f'copy-{number}'}", "bs=1M", "conv=fsync").seconds

    seconds = medians(contenders | ({} if notmuch else {"a durable copy of the mbox, by dd": copy}))
    compare(seconds | (medians({"notmuch (one round)": notmuch_new}, rounds=1) if notmuch else {}), "mu", count)
    shutil.rmtree(folder)


def imap(folder):
    """poll --archive-only of 5,000 mails from Dovecot over TLS, with 20 ms of round trip"""
    with dovecot_server() as server, Proxy(server.port, round_trip=0.02) as proxy:
        mailbox = server.new_mailbox()
        mailbox.load(real_mails(5000))

        def ours(number):
            env = mailbox.env | {"IMAP_PORT": str(proxy.port)}
            polled = inboxos(folder / f"home-{number}", "poll", "--archive-only", env=env)
            assert polled.summary["archived"] == 5000
            return polled.seconds

        def mbsync(number):
            (near := folder / f"near-{number}").mkdir()
            (folder / "mbsyncrc").write_text(
                f'IMAPStore far\nHost localhost\nPort {proxy.port}\nUser {mailbox.user}\nPass "{mailbox.password}"\n'
                f"SSLType IMAPS\nAuthMechs LOGIN\nCertificateFile {server.certificates.certificate}\n\n"
                f"MaildirStore near\nInbox {near}/INBOX\n\n"
                "Channel all\nFar :far:\nNear :near:\nSync Pull\nCreate Near\nSyncState *\n"
            )
            seconds = run(from_debian("mbsync", "isync"), "-c", folder / "mbsyncrc", "all").seconds
            assert len(list(near.glob("INBOX/[nc][eu][wr]/*"))) == 5000
            return seconds

        compare(medians({"inboxos": ours, "mbsync": mbsync}), "mbsync", 5000)
