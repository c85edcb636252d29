import pytest

from tests.support.fake_ollama import FakeOllama


@pytest.fixture
def fake():
    with FakeOllama() as server:
        yield server
