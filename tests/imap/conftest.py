from types import SimpleNamespace

import pytest

from inboxos.sources.imap import allowance, oauth
from tests.support.certificates import make_certificates
from tests.support.fake_imap import FakeImap, serving
from tests.support.fake_tokens import FakeTokens
from tests.support.polling import Poller


@pytest.fixture
def server():
    with serving(FakeImap()) as server:
        yield server


@pytest.fixture
def poller(server):
    return Poller(server.env)


@pytest.fixture(scope="session")
def certificates(tmp_path_factory):
    return make_certificates(tmp_path_factory.mktemp("certificates"))


@pytest.fixture
def tokens(certificates, monkeypatch):
    monkeypatch.delenv("REQUESTS_CA_BUNDLE", raising=False)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificates.ca))
    with serving(FakeTokens(certificates.server_context())) as tokens:
        yield tokens


@pytest.fixture
def clock(monkeypatch):
    """Set `ahead` to move budgets, pauses and tokens that many seconds on."""
    clock, real = SimpleNamespace(ahead=0), allowance.time
    for module in (allowance, oauth):
        monkeypatch.setattr(module, "time", lambda: real() + clock.ahead)
    return clock
