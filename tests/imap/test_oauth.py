"""XOAUTH2 and `inboxos login`, through the vendors' libraries and a token server on loopback."""

import re
import socket
import subprocess
import threading
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from inboxos.commands.login import login
from inboxos.errors import ServiceError, UsageError
from inboxos.settings import load_settings, parse_settings
from inboxos.sources.imap import providers
from tests.support.cli import COMMAND
from tests.support.fake_imap import USER, HangUp, No
from tests.support.polling import MemoryState, Poller

both = pytest.mark.parametrize("provider", ["google", "microsoft"])


@pytest.fixture(autouse=True)
def only_loopback(server, tokens, monkeypatch):
    """The fake mail server takes the fake token server's tokens, and no other host can be looked up."""
    server.takes_token = lambda token: token in tokens.access
    server.inbox.fill(4)
    look_up = socket.getaddrinfo
    monkeypatch.setattr(
        socket,
        "getaddrinfo",
        lambda host, *a, **k: look_up(host, *a, **k) if host == "127.0.0.1" else pytest.fail(host),
    )


@both
@pytest.mark.parametrize(
    "refusal",
    [HangUp(b"* BYE Session invalidated - AccessTokenExpired\r\n"), No("NO Session invalidated - AccessTokenExpired")],
)
def test_token_that_expires_in_mid_run_is_refreshed(server, tokens, clock, provider, refusal):
    def expire(uid):
        if uid == 2 and not clock.ahead:
            clock.ahead = 3600
            tokens.access.clear()
            raise refusal

    server.on_body = expire
    run = Poller(server.env, **tokens.env(provider, USER)).poll(size=2)
    assert (run.uids, run.passed_over, len(tokens.requests)) == ([4, 3, 2, 1], [], 2)


@both
def test_rotated_token_outlives_the_run_and_is_sealed(server, tokens, clock, provider):
    tokens.rotates = True
    poller = Poller(server.env, **tokens.env(provider, USER))
    for _ in range(3):
        assert poller.poll(max_emails=1).mails
        clock.ahead += 7200
    assert len(tokens.requests) == 3
    stored = repr(poller.state)
    assert not any(secret in stored for secret in [*tokens.refresh, *tokens.access, USER])
    stranger = Poller(poller.env, IMAP_OAUTH_REFRESH_TOKEN="another")
    stranger.state.get = lambda name: next(iter(poller.state.values())) if "token" in name else None
    with pytest.raises(ServiceError, match="invalid_grant"):
        stranger.poll()


@pytest.mark.parametrize(("provider", "rotates", "writes"), [("google", False, 0), ("microsoft", True, 1)])
def test_idle_polls_write_no_token(server, tokens, provider, rotates, writes):
    tokens.rotates = rotates
    poller = Poller(server.env, **tokens.env(provider, USER))
    assert [len(poller.poll().mails) for _ in range(3)] == [4, 0, 0]
    assert poller.state.writes == writes


def test_kept_tokens_that_were_withdrawn_give_way_to_the_setting(server, tokens):
    tokens.rotates = True
    poller = Poller(server.env, **tokens.env("microsoft", USER))
    poller.poll(max_emails=1)
    tokens.access.clear()
    tokens.refresh = {poller.env["IMAP_OAUTH_REFRESH_TOKEN"]: USER}
    assert poller.poll().uids == [3, 2, 1]


@both
@pytest.mark.parametrize(
    ("name", "words"), [("IMAP_OAUTH_REFRESH_TOKEN", "inboxos login"), ("IMAP_OAUTH_CLIENT_ID", "IMAP_OAUTH_CLIENT_ID")]
)
def test_refused_grant_says_what_to_do(server, tokens, provider, name, words):
    with pytest.raises(ServiceError, match=words) as caught:
        Poller(server.env, **{**tokens.env(provider, USER), name: "stale-value"}).poll()
    assert USER not in str(caught.value)
    assert "stale-value" not in str(caught.value)
    assert len(tokens.requests) == 1


def test_token_for_another_mailbox_says_what_to_do(server, tokens):
    server.takes_token = lambda token: False
    with pytest.raises(ServiceError, match=r"was refused.*`inboxos login` as IMAP_USER"):
        Poller(server.env, **tokens.env("google", USER)).poll()


@both
def test_token_server_is_retried_only_when_that_may_help(server, tokens, provider):
    poller = Poller(server.env, **tokens.env(provider, USER))
    for answer in (b"<html>", [], {}):
        tokens.next_answers = [(200, answer)]
        with pytest.raises(ServiceError):
            poller.poll()
    tokens.next_answers = [(503, {})]
    assert len(poller.poll().mails) == 4


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("IMAP_OAUTH_PROVIDER", "yahoo"),
        ("IMAP_OAUTH_PROVIDER", ""),
        ("IMAP_OAUTH_CLIENT_ID", ""),
        ("IMAP_OAUTH_CLIENT_SECRET", ""),
        ("IMAP_OAUTH_REFRESH_TOKEN", ""),
        ("IMAP_OAUTH_TENANT", "a/b"),
        ("IMAP_OAUTH_TOKEN_URL", "http://127.0.0.1/token"),
    ],
)
def test_half_configured_oauth_names_the_setting(server, tokens, name, value):
    with pytest.raises(UsageError, match=name):
        Poller(server.env, **{**tokens.env("google", USER), name: value}).poll()
    assert server.connections == 0


def sign_in(env, tokens, told, **options):
    def tell(text):
        told.append(text)
        if "redirect_uri" in text:
            threading.Thread(target=tokens.consent, args=(text.split()[-1],), daemon=True).start()

    return login(parse_settings(env), MemoryState(), tell=tell, **{"save_to": Path(".env"), **options})


@both
@pytest.mark.parametrize(
    "before", [None, b"BATCH_SIZE=7", b"\xef\xbb\xbfIMAP_OAUTH_REFRESH_TOKEN=old\r\n# Mine\r\nBATCH_SIZE=7\r\n"]
)
def test_login_saves_a_token_that_works_and_never_shows_it(server, tokens, provider, before):
    tokens.consenting_user, told, env = USER, [], {**server.env, **tokens.env(provider)}
    if before:
        Path(".env").write_bytes(before)
    assert all(finding.ok for finding in sign_in(env, tokens, told))
    saved = load_settings()
    token = saved.imap_values["IMAP_OAUTH_REFRESH_TOKEN"]
    assert saved.batch_size == (7 if before else 1000)
    assert token not in "".join(told)
    assert Path(".env").stat().st_mode & 0o077 == 0
    assert len(Poller(env, IMAP_OAUTH_REFRESH_TOKEN=token).poll().mails) == 4


@both
def test_login_that_the_user_declines_saves_nothing(server, tokens, provider):
    with pytest.raises(ServiceError, match="gave no token"):
        sign_in({**server.env, **tokens.env(provider)}, tokens, [])
    assert not load_settings().imap_values


def test_login_refuses_before_the_user_is_troubled(server, tokens):
    first = {**server.env, **tokens.env("microsoft")}
    two = first | {name.replace("IMAP_", "IMAP2_"): value for name, value in first.items()}
    for env, options, words in [
        (server.env, {}, "No account uses OAuth"),
        (two, {}, "`inboxos login IMAP2`"),
        (two, {"account": "work"}, "IMAP, IMAP2"),
        (first, {"save_to": Path("missing/.env")}, "could not be written"),
        (first, {"save_to": Path.cwd()}, "not a plain file"),
    ]:
        with pytest.raises(UsageError, match=words):
            sign_in(env, tokens, [], **options)
    assert tokens.requests == []


def test_login_command_shows_the_link_and_saves_in_the_settings_file(server, tokens):
    tokens.consenting_user = USER
    env = server.env | tokens.env("microsoft")
    Path("work.env").write_text("".join(f"{name.replace('IMAP_', 'IMAP2_')}={env[name]}\n" for name in env))
    command = [*COMMAND, "--env-file", "work.env", "login", "imap2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as running:
        try:
            tokens.consent(next(line for line in running.stdout if "redirect_uri" in line).strip())
            rest = running.communicate(timeout=60)[0]
        finally:
            running.kill()
    assert running.returncode == 0, rest
    token = load_settings(Path("work.env")).imap_values["IMAP2_OAUTH_REFRESH_TOKEN"]
    assert token in tokens.refresh
    assert token not in rest
    assert "good-code" not in rest


def test_microsoft_login_comes_back_to_localhost_and_passes_over_an_earlier_link(server, tokens):
    tokens.consenting_user, links = USER, []

    def browse(link):
        tokens.consent(re.sub(r"state=[\w-]+", "state=earlier", link))
        tokens.consent(link)

    def tell(text):
        links.append(text.split()[-1])
        threading.Thread(target=browse, args=(links[0],), daemon=True).start()

    account = parse_settings(server.env | tokens.env("microsoft")).accounts()[0]
    assert providers.provider_for(account).sign_in(tell) in tokens.refresh
    asked = dict(parse_qsl(urlsplit(links[0]).query))
    assert links[0].startswith(f"{tokens.url}/authorize?")
    assert re.fullmatch(r"http://localhost:\d+", asked["redirect_uri"])
    assert (asked["login_hint"], set(asked["scope"].split())) == (USER, set(providers.MICROSOFT_SCOPES))
    assert [(form["grant_type"], form["redirect_uri"]) for _, form in tokens.requests] == [
        ("authorization_code", asked["redirect_uri"])
    ]


def test_microsoft_login_that_nobody_finishes_ends(server, tokens, monkeypatch):
    monkeypatch.setattr(providers, "SIGN_IN_SECONDS", 0)
    account = parse_settings(server.env | tokens.env("microsoft")).accounts()[0]
    with pytest.raises(ServiceError, match="expired_token"):
        providers.provider_for(account).sign_in(lambda _: None)
