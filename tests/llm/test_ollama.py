import pytest

from inboxos.errors import ServiceError
from inboxos.llm.answers import fits
from inboxos.llm.ollama import Ollama, server_root
from inboxos.llm.openai import OpenAiCompatible
from tests.llm.questions import ANSWER, SCHEMA, RealServerContract, ask, fault
from tests.stack.ollama import serve_ollama


def test_request_forbids_cutting_thinking_and_chance(fake):
    ask(Ollama(fake.url, fake.model, context=2048, timeout=30))
    body = fake.calls[0].body
    assert [body[name] for name in ("truncate", "shift", "think", "stream")] == [False] * 4
    assert body["options"] == {"temperature": 0, "num_ctx": 2048, "num_predict": 40}


@pytest.mark.parametrize("version", ["0.5.7", "0.12.5-rc1"])
def test_version_that_would_cut_mail_is_sent_none(fake, version):
    fake.version = version
    with pytest.raises(ServiceError, match=r"Update it to 0\.12\.6"):
        ask(Ollama(fake.url, fake.model, context=2048, timeout=30))
    assert not fake.calls


@pytest.mark.parametrize("version", ["0.12.6", "0.100.0", "1.0.0", "0.0.0"])
def test_later_version_or_build_from_source_is_used(fake, version):
    fake.version = version
    assert ask(Ollama(fake.url, fake.model, context=2048, timeout=30)) == ANSWER


@pytest.mark.parametrize(("given", "root"), [("http://api", "http://api"), ("http://h/llm/api/chat", "http://h/llm")])
def test_root_keeps_the_host_and_a_gateways_path(given, root):
    assert server_root(given) == root


@pytest.fixture(scope="module")
def server():
    with serve_ollama(env={"OLLAMA_CONTEXT_LENGTH": "256"}) as server:
        yield server


@pytest.mark.stack
class TestRealOllama(RealServerContract):
    @pytest.fixture
    def model(self, server):
        return Ollama(f"{server.url}/v1", f"ollama/{server.model}", context=256, timeout=300)

    def test_long_mail_is_refused_through_the_openai_api_too(self, server):
        model = OpenAiCompatible(server.url, server.model, api_key=None, timeout=300)
        assert fits(ask(model), SCHEMA)
        assert fault(model, "zither " * 400, max_tokens=2) == "too long"

    def test_unknown_model_says_how_to_pull_it(self, server):
        with pytest.raises(ServiceError, match="ollama pull absent:1b"):
            ask(Ollama(server.url, "absent:1b", context=256, timeout=30))

    def test_question_that_crashes_the_runner_is_no_outage(self, model):
        crashing = {"type": "object", "properties": {"code": {"type": "string", "pattern": r"^\d+$"}}}
        assert fault(model, schema=crashing) == "server error"
