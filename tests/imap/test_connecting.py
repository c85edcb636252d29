"""TLS, passwords, and what `doctor` is told."""

import pytest

from inboxos.errors import ServiceError, UsageError
from inboxos.sources.imap import dial
from tests.stack.programs import free_port
from tests.support.fake_imap import PASSWORD, USER, FakeImap, No, raising, serving
from tests.support.polling import Poller


@pytest.mark.parametrize("capabilities", ["AUTH=PLAIN", ""])
@pytest.mark.parametrize("password", ["pässwörd €合言葉", 'a "b" \\c {3} (d) %*'])
def test_any_password_can_log_in(server, capabilities, password):
    server.capabilities, server.password = capabilities, password
    server.inbox.fill(1)
    assert Poller(server.env, IMAP_PASSWORD=password).poll().uids == [1]


def test_wrong_password_is_tried_once_and_the_error_names_no_one(server):
    with pytest.raises(ServiceError, match=r"login to 127\.0\.0\.1 was refused.*IMAP_PASSWORD.*app password") as caught:
        Poller(server.env, IMAP_PASSWORD="wrong").poll()
    assert USER not in str(caught.value)
    assert server.connections == 1


def test_server_that_takes_no_passwords_points_to_login(server, poller):
    server.capabilities, server.password = "AUTH=XOAUTH2 LOGINDISABLED", None
    with pytest.raises(ServiceError, match=r"It takes no passwords.*IMAP_OAUTH_PROVIDER.*inboxos login"):
        poller.poll()


def test_password_is_not_sent_in_clear_beyond_loopback(server, poller, monkeypatch):
    hosts = ["127.0.0.1", "::1", "192.0.2.1", "10.0.0.1", "127.0.0.1.example"]
    assert list(filter(dial.is_loopback, hosts)) == hosts[:2]
    monkeypatch.setattr(dial, "is_loopback", lambda host: False)
    with pytest.raises(ServiceError, match="does not offer STARTTLS"):
        poller.poll()
    assert set(server.commands) <= {"CAPABILITY"}  # Newer Pythons take them from the greeting.


def test_refused_starttls_is_not_followed_by_a_login(server, poller):
    server.capabilities = "STARTTLS"
    server.on_command = lambda line: raising(No("NO Not now")) if line == "STARTTLS" else None
    with pytest.raises(ServiceError):
        poller.poll()
    assert set(server.commands) - {"CAPABILITY"} == {"STARTTLS"}


def test_certificate_must_be_trusted_and_for_this_host(certificates):
    with serving(FakeImap(certificates.server_context())) as server:
        for more in ({}, {"IMAP_CA_FILE": str(certificates.ca), "IMAP_HOST": "localhost"}):
            with pytest.raises(ServiceError, match=r"not trusted.*IMAP_CA_FILE"):
                Poller(server.env, **more).poll()
        assert (server.commands, server.connections) == ([], 2)


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [
        ("IMAP_HOST", "imaps://127.0.0.1", UsageError),
        ("IMAP_HOST", "127.0.0.1:993", UsageError),
        ("IMAP_PORT", "99999", UsageError),
        ("IMAP_CA_FILE", "missing.pem", UsageError),
        ("IMAP_PASSWORD", "", UsageError),
        ("IMAP_USER", "robin\nreyes", UsageError),
        ("IMAP_USE_SSL", "true", ServiceError),
    ],
)
def test_wrong_setting_is_named_by_poll_and_by_check(server, name, value, error):
    poller = Poller(server.env, **{"IMAP_USE_SSL": str(name == "IMAP_CA_FILE"), name: value})
    with pytest.raises(error, match=name):
        poller.poll()
    assert [(finding.ok, name in finding.detail) for finding in poller.account().check()] == [(False, True)]


def test_server_that_is_down_is_named(server):
    with pytest.raises(ServiceError, match=r"127\.0\.0\.1 could not be reached.*IMAP_PORT"):
        Poller(server.env, IMAP_PORT=str(free_port())).poll()


def test_check_counts_each_folder_and_fetches_nothing(server):
    server.inbox.fill(3)
    server.folder("Work")
    findings = Poller(server.env, IMAP_MAILBOX="*").account().check()
    assert [(each.ok, each.detail) for each in findings] == [
        (True, "Logged in."),
        (True, "Mails: 3."),
        (True, "Mails: 0."),
    ]
    assert server.bodies_sent == []


def test_debug_logging_shows_no_password_and_no_mail(server, poller, caplog):
    server.inbox.add(b"Subject: private\r\n\r\n")
    with caplog.at_level("DEBUG"):
        assert poller.poll().mails
    assert not any(secret in caplog.text for secret in (PASSWORD, USER, "private"))
