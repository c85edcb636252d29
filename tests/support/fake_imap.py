"""A small IMAP server on loopback, for faults and providers' habits that Dovecot cannot be made to show."""

import base64
import re
import socketserver
import threading
from bisect import bisect_left, bisect_right
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

USER, PASSWORD = "robin@studio.example", "correct horse"
GMAIL = "X-GM-EXT-1 AUTH=PLAIN AUTH=XOAUTH2 SPECIAL-USE LIST-STATUS"


class HangUp(Exception):
    """Raised by a script: send these bytes, then close the connection."""


class No(Exception):
    """Raised by a script: end the command with this, such as "NO Not today"."""


@dataclass
class FakeMail:
    data: bytes
    flags: str = ""
    labels: str = ""
    size: int | None = None


@dataclass
class FakeFolder:
    mails: dict = field(default_factory=dict)
    flags: str = ""
    uidvalidity: int = 7
    top: int = 0

    def add(self, data=None, uid=None, **details):
        self.top = uid or self.top + 1
        self.mails[self.top] = FakeMail(data or b"Subject: %d\r\n\r\nHello.\r\n" % self.top, **details)

    def fill(self, count, **details):
        for _ in range(count):
            self.add(**details)
        return self


class FakeImap(socketserver.ThreadingTCPServer):
    """`on_command(line)` runs before each command and `on_body(uid)` before each mail is sent. Either may raise No or
    HangUp, or return bytes to send in place of the usual untagged replies."""

    daemon_threads = True

    def __init__(self, context=None):
        super().__init__(("127.0.0.1", 0), _Session)
        self.context, self.password, self.capabilities = context, PASSWORD, "AUTH=PLAIN"
        self.inbox, self.tells_uidnext = FakeFolder(), True
        self.folders = {"INBOX": self.inbox}
        self.commands, self.bodies_sent, self.connections, self.most_replies = [], [], 0, 0
        self.on_command = self.on_body = lambda _: None
        self.takes_token = lambda token: False
        self.env = {
            "IMAP_HOST": "127.0.0.1",
            "IMAP_PORT": str(self.server_address[1]),
            "IMAP_USER": USER,
            "IMAP_PASSWORD": PASSWORD,
            "IMAP_USE_SSL": str(bool(context)),
        }

    def folder(self, wire_name, flags=""):
        return self.folders.setdefault(wire_name, FakeFolder(flags=flags))


class _Session(socketserver.BaseRequestHandler):
    def handle(self):
        server = self.server
        server.connections += 1
        with suppress(OSError, ValueError):  # A client may hang up, or speak TLS to a plain port.
            connection = server.context.wrap_socket(self.request, server_side=True) if server.context else self.request
            with connection, connection.makefile("rwb") as self.stream:
                self.say(f"* OK [CAPABILITY IMAP4rev1 {server.capabilities}] Ready")
                while (line := self.hear()) and not line.endswith("LOGOUT"):
                    tag, command = line.split(" ", 1)
                    try:
                        self.answer(command)
                        self.say(f"{tag} OK Done")
                    except No as refusal:
                        self.say(f"{tag} {refusal}")
                    except HangUp as last:
                        self.stream.write(b"".join(last.args))
                        break

    def say(self, text):
        self.stream.write(text.encode() + b"\r\n")

    def hear(self):
        self.stream.flush()
        return self.stream.readline().decode().rstrip("\r\n")

    def answer(self, command):
        self.server.commands.append(command)
        if (scripted := self.server.on_command(command)) is not None:
            self.stream.write(scripted)
        else:
            name, _, rest = command.replace("UID ", "UID_", command.startswith("UID ")).partition(" ")
            getattr(self, name.lower())(rest)

    def capability(self, _):
        self.say(f"* CAPABILITY IMAP4rev1 {self.server.capabilities}")

    def login(self, arguments):
        given = _strings(arguments)
        if arguments.endswith("}"):
            self.say("+ Go on")
            given.append(self.hear())
        self.admit(given == [USER, self.server.password])

    def authenticate(self, mechanism):
        self.say("+ ")
        response = base64.b64decode(self.hear()).decode()
        if mechanism == "PLAIN":
            return self.admit(response == f"\0{USER}\0{self.server.password}")
        token = re.fullmatch(f"user={USER}\x01auth=Bearer (.*)\x01\x01", response)[1]
        if not (good := self.server.takes_token(token)):
            self.say("+ " + base64.b64encode(b'{"status":"401"}').decode())
            assert self.hear() == ""
        return self.admit(good)

    def admit(self, good):
        if not good:
            raise No(f"NO [AUTHENTICATIONFAILED] Not you, {USER}")
        self.capability("")

    def list(self, arguments):
        for name, folder in self.server.folders.items():
            sent = name if name.isalnum() and name.isascii() else f"{{{len(name.encode())}}}\r\n{name}"
            self.say(f'* LIST ({folder.flags}) "/" {sent}')
            if "STATUS" in arguments:
                items = f"MESSAGES {len(folder.mails)} UIDNEXT {folder.top + 1} UIDVALIDITY {folder.uidvalidity}"
                self.say(f"* STATUS {sent} ({items})")

    def examine(self, arguments):
        self.open = self.server.folders.get(_strings(arguments)[0])
        if not self.open:
            raise No("NO [NONEXISTENT] No such folder")
        self.uids = sorted(self.open.mails)
        self.say(f"* {len(self.uids)} EXISTS\r\n* OK [UIDVALIDITY {self.open.uidvalidity}] Valid")
        if self.server.tells_uidnext:
            self.say(f"* OK [UIDNEXT {self.open.top + 1}] Next")

    def fetch(self, arguments):
        for number in map(int, arguments.split()[0].split(",")):
            self.say(f"* {number} FETCH (UID {self.uids[number - 1]})")

    def uid_search(self, arguments):
        self.say(" ".join(["* SEARCH", *(str(uid) for _, uid in self.matching(arguments.split()[1]))]))

    def uid_fetch(self, arguments):
        for number, uid in self.matching(arguments.split()[0]):
            mail = self.open.mails[uid]
            if "BODY.PEEK[]" not in arguments:
                self.say(f"* {number} FETCH (UID {uid} RFC822.SIZE {mail.size or len(mail.data)})")
            elif (scripted := self.server.on_body(uid)) is not None:
                self.stream.write(scripted)
            else:
                self.server.bodies_sent.append(uid)
                labels = f"X-GM-LABELS ({mail.labels}) " if "X-GM-LABELS" in arguments else ""
                items = f'{labels}UID {uid} FLAGS ({mail.flags}) INTERNALDATE " 4-Mar-2025 09:30:00 +0100"'
                self.say(f"* {number} FETCH ({items} BODY[] {{{len(mail.data)}}}")
                self.stream.write(mail.data + b")\r\n")

    def matching(self, wanted):
        found = []
        for span in wanted.replace("*", str(self.uids[-1] if self.uids else 0)).split(","):
            ends = sorted(map(int, span.split(":")))
            places = range(bisect_left(self.uids, ends[0]), bisect_right(self.uids, ends[-1]))
            found += [(place + 1, self.uids[place]) for place in places if self.uids[place] in self.open.mails]
        self.server.most_replies = max(self.server.most_replies, len(found))
        return found


def _strings(arguments):
    return [re.sub(r"\\(.)", r"\1", text) for text in re.findall(r'"((?:[^"\\]|\\.)*)"', arguments)]


@contextmanager
def serving(server):
    """Run a socketserver in a thread until the block ends."""
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def raising(error):
    raise error
