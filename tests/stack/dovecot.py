"""Real Dovecot on loopback, with TLS from a test CA. It needs root.

Outside pytest:

    with dovecot_server() as server:
        mailbox = server.new_mailbox()
        mailbox.load(mails)
        server.restart()
"""

import itertools
import os
import shutil
import socket
import ssl
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest
from imapclient import IMAPClient, imap_utf7

from tests.stack.programs import free_port, from_debian, running
from tests.support.certificates import make_certificates

CONFIG = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
listen = 127.0.0.1
protocols = imap
ssl_cert = <{certificates.certificate}
ssl_key = <{certificates.key}
auth_mechanisms = plain
auth_failure_delay = 0
first_valid_uid = 1
mail_location = maildir:~/Maildir
mail_fsync = never
mail_max_userip_connections = 100
passdb {{
  driver = passwd-file
  args = {folder}/users/%u
  mechanisms = plain
}}
userdb {{
  driver = static
  args = uid=dovecot gid=dovecot home={folder}/mail/%u allow_all_users=yes
}}
namespace inbox {{
  inbox = yes
  mailbox Corbeille {{
    special_use = \\Trash
  }}
  mailbox Brouillons {{
    special_use = \\Drafts
  }}
  mailbox 迷惑メール {{
    special_use = \\Junk
  }}
}}
service anvil {{
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  inet_listener imap {{
    port = {starttls_port}
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
"""

OAUTH_CONFIG = """
auth_mechanisms = plain xoauth2
passdb {{
  driver = oauth2
  mechanisms = xoauth2
  args = {folder}/oauth2.conf
}}
"""


class Dovecot:
    """A server that keeps its ports and mail when it is stopped and started again."""

    def __init__(self, folder, introspection_url=None):
        self.folder, self.port, self.starttls_port = folder, free_port(), free_port()
        self.certificates = make_certificates(folder)
        self._program = from_debian("dovecot", "dovecot-imapd")
        self._config, self._running, self._numbers = folder / "dovecot.conf", ExitStack(), itertools.count(1)
        (folder / "users").mkdir()
        _make_folders(folder / "mail")
        config = CONFIG
        if introspection_url:
            config += OAUTH_CONFIG
            (folder / "oauth2.conf").write_text(
                f"introspection_mode = post\nintrospection_url = {introspection_url}\n"
                "username_attribute = email\nactive_attribute = active\nactive_value = true\n"
            )
        self._config.write_text(config.format(**vars(self)), "utf-8")

    def start(self):
        (self.folder / "run/master.pid").unlink(missing_ok=True)
        command = [self._program, "-F", "-c", self._config]
        self._running.enter_context(running(command, ready=self._greets, log=self.folder / "output"))

    def stop(self):
        """Kill it, with its open connections."""
        self._running.close()

    def restart(self):
        self.stop()
        self.start()

    def new_mailbox(self, password="correct horse"):
        user = f"owner{next(self._numbers)}@studio.example"
        (self.folder / "users" / user).write_text(f"{user}:{{PLAIN}}{password}\n", "utf-8")
        return Mailbox(self, user, password)

    def doveadm(self, *arguments):
        command = [Path(self._program).parents[1] / "bin/doveadm", "-c", self._config, *map(str, arguments)]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def _greets(self):
        with socket.create_connection(("127.0.0.1", self.starttls_port), timeout=5) as connection:
            return connection.recv(1000).startswith(b"* OK")


class Mailbox:
    """One user's mail. The folders Corbeille, Brouillons and 迷惑メール have special-use flags, once they exist."""

    def __init__(self, server, user, password):
        self.server, self.user, self.password = server, user, password
        self.maildir = server.folder / "mail" / user / "Maildir"
        self._numbers = itertools.count(1_600_000_000)
        self.env = {
            "IMAP_HOST": "127.0.0.1",
            "IMAP_PORT": str(server.port),
            "IMAP_USER": user,
            "IMAP_PASSWORD": password,
            "IMAP_CA_FILE": str(server.certificates.ca),
        }

    @contextmanager
    def client(self):
        """The user's own mail program."""
        context = ssl.create_default_context(cafile=self.server.certificates.ca)
        with IMAPClient("127.0.0.1", self.server.port, ssl_context=context, timeout=120) as client:
            client.plain_login(self.user, self.password)
            yield client

    def add(self, raw, folder="INBOX", flags=(), received=None):
        """Append a mail. The server gives it back with CRLF line ends."""
        with self.client() as client:
            if not client.folder_exists(folder):
                client.create_folder(folder)
            client.append(folder, raw, flags, received)

    def load(self, mails, folder="INBOX"):
        """Add thousands of mails quickly, with UIDs in this order. Returns their files."""
        path = self.maildir if folder == "INBOX" else self.maildir / f".{imap_utf7.encode(folder).decode()}"
        _make_folders(self.maildir.parent, self.maildir, path, path / "cur", path / "new", path / "tmp")
        files = []
        for raw in mails:
            size_with_crlf = len(raw) + raw.count(b"\n") - raw.count(b"\r\n")
            files.append(path / "cur" / f"{next(self._numbers)}.M1P1.test,S={len(raw)},W={size_with_crlf}:2,")
            files[-1].write_bytes(raw)
            files[-1].chmod(0o644)
        with self.client() as client:
            client.select_folder(folder)  # This gives out the UIDs.
        return files


def _make_folders(*paths):
    for path in paths:
        with suppress(FileExistsError):
            path.mkdir()
            shutil.chown(path, "dovecot", "dovecot")


@contextmanager
def dovecot_server(introspection_url=None):
    """A running server. With the URL of a token server it takes XOAUTH2 too."""
    assert os.geteuid() == 0, "Dovecot needs root"
    # Dovecot's own users must reach the folder, and pytest's is private.
    with tempfile.TemporaryDirectory(prefix="dovecot-") as folder:
        Path(folder).chmod(0o755)
        server = Dovecot(Path(folder), introspection_url)
        server.start()
        try:
            yield server
        finally:
            server.stop()


@pytest.fixture(scope="session")
def dovecot():
    with dovecot_server() as server:
        yield server


@pytest.fixture
def mailbox(dovecot):
    return dovecot.new_mailbox()
