"""Opens a connection to an IMAP server, with verified TLS, and logs in."""

import imaplib
import ipaddress
import logging
import socket
import ssl
from contextlib import suppress
from typing import Any

from imapclient import IMAPClient, SocketTimeout
from imapclient.tls import IMAP4_TLS

from inboxos.errors import ServiceError, TransientError, UsageError
from inboxos.settings import ImapSettings

CONNECT_TIMEOUT = 15.0
READ_TIMEOUT = 60.0

# Its warnings quote the server, which can name the user. With no handler they would go to stderr.
logging.getLogger("imapclient").addHandler(logging.NullHandler())


class _Tls(IMAP4_TLS):  # type: ignore[misc]
    def capability(self) -> Any:
        """Most greetings list the capabilities, which saves asking."""
        listed = self.untagged_responses.pop("CAPABILITY", None)
        return ("OK", listed) if listed else super().capability()


class Client(IMAPClient):  # type: ignore[misc]
    """imapclient, with the imaplib connection beneath it for what it lacks: partial replies and sending ahead."""

    @property
    def imap(self) -> Any:
        return self._imap

    def _create_IMAP4(self) -> Any:
        return _Tls(self.host, self.port, self.ssl_context, CONNECT_TIMEOUT) if self.ssl else super()._create_IMAP4()

    def send_fetch(self, uids: str, items: str) -> bytes:
        tag: bytes = self._imap._command("UID", "FETCH", uids, f"({items})")
        return tag

    def await_fetch(self, tag: bytes) -> tuple[str, list[bytes]]:
        status, words = self._imap._command_complete("FETCH", tag)
        return status, words

    def hang_up(self) -> None:
        with suppress(OSError):
            self.shutdown()


def dial(settings: ImapSettings) -> Client:
    """A connection that is safe to send a password on."""
    host, prefix = settings.host, settings.prefix
    port = settings.port or (993 if settings.use_ssl else 143)
    if port > 65535:
        raise UsageError(f"{prefix}PORT must be at most 65535. It is usually 993.")
    if any(mark in host for mark in "/@ ") or host.count(":") == 1:
        raise UsageError(f"{prefix}HOST must be a name alone, such as imap.example.com. A port goes in {prefix}PORT.")
    context = _trust(settings) if settings.use_ssl else None
    check = f"Check {prefix}HOST, {prefix}PORT and {prefix}USE_SSL (true for port 993, false for 143)."
    try:
        timeout = SocketTimeout(CONNECT_TIMEOUT, READ_TIMEOUT)
        client = Client(host, port, ssl=settings.use_ssl, ssl_context=context, timeout=timeout)
        try:
            _prepare(client, settings)
        except BaseException:
            client.hang_up()
            raise
    except ssl.SSLCertVerificationError as error:
        raise ServiceError(
            f"The certificate of {host} is not trusted: {error.verify_message.rstrip('.')}. "
            f"Check {prefix}HOST; for a private CA, set {prefix}CA_FILE to its certificate."
        ) from None
    except UnicodeError:
        raise UsageError(f"{prefix}HOST is not a valid host name.") from None
    except OSError as error:
        if isinstance(error, ssl.SSLError) and not isinstance(error, ssl.SSLEOFError | ssl.SSLZeroReturnError):
            raise ServiceError(f"TLS to {host} on port {port} failed. {check}") from None
        raise TransientError(f"The IMAP server {host} could not be reached on port {port}. {check}") from None
    except imaplib.IMAP4.error:
        raise TransientError(f"{host} on port {port} is busy or is not an IMAP server. {check}") from None
    return client


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback


def send_password(client: Client, user: str, password: str) -> tuple[str, list[bytes]]:
    """LOGIN takes one round trip, but only SASL PLAIN defines how text outside ASCII is sent."""
    imap = client.imap
    quotable = (user + password).isascii() and (user + password).isprintable()
    if "AUTH=PLAIN" in imap.capabilities and (not quotable or "LOGINDISABLED" in imap.capabilities):
        return _authenticate(client, "PLAIN", f"\0{user}\0{password}")
    if not quotable:
        imap.literal = password.encode()
    status, words = imap.xatom("LOGIN", _quoted(user), _quoted(password) if quotable else None)
    if status == "OK":
        imap.state = "AUTH"
    return status, words


def send_token(client: Client, user: str, token: str) -> tuple[str, list[bytes]]:
    return _authenticate(client, "XOAUTH2", f"user={user}\1auth=Bearer {token}\1\1")


def _authenticate(client: Client, mechanism: str, response: str) -> tuple[str, list[bytes]]:
    # A second challenge carries the reason for a refusal, and must be answered with nothing.
    responses = iter([response.encode()])
    status, words = client.imap.authenticate(mechanism, lambda _: next(responses, b""))
    return status, words


def _quoted(text: str) -> bytes:
    return b'"%s"' % text.replace("\\", "\\\\").replace('"', '\\"').encode()


def _prepare(client: Client, settings: ImapSettings) -> None:
    client.imap.debug = 0  # imapclient turns on a trace that formats every mail, and the password, for its logger.
    client.folder_encode = False
    client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if settings.use_ssl:
        return
    if "STARTTLS" in client.imap.capabilities:
        client.imap.untagged_responses.clear()  # Nothing said before TLS is to be believed after it.
        client.starttls(_trust(settings))
    elif not is_loopback(client.socket().getpeername()[0]):
        raise ServiceError(
            f"{settings.host} does not offer STARTTLS, so the login would travel in clear. "
            f"Set {settings.prefix}USE_SSL=true and use port 993."
        )


def _trust(settings: ImapSettings) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=settings.ca_file)
    except OSError:
        raise UsageError(f"{settings.prefix}CA_FILE must name a readable file of PEM certificates.") from None
