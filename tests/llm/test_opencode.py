import json
import tempfile
from pathlib import Path

import pytest

from inboxos.errors import MailError, ServiceError, UsageError
from inboxos.llm.opencode import OpenCode
from inboxos.llm.question import SYSTEM
from tests.llm.questions import ANSWER, MAIL, SCHEMA, ask, fault
from tests.stack.ollama import serve_ollama
from tests.stack.opencode import opencode_program
from tests.support.cli import ROOT
from tests.support.fake_ollama import FakeOllama, Reply


def through(program, server, timeout=120):
    return OpenCode(str(program), f"ollama/{server.model}", base_url=server.url, api_key="ours", timeout=timeout)


def script(body):
    Path("opencode").write_text(f"#!/bin/sh\n{body}\n")
    Path("opencode").chmod(0o700)
    return "./opencode"


def test_shipped_config_has_the_same_orders_as_the_other_clients():
    assert json.loads((ROOT / ".opencode/opencode.json").read_text())["agent"]["inboxos"]["prompt"] == SYSTEM


def test_missing_program_says_how_to_install_it(fake):
    [finding] = through("absent-opencode", fake).check()
    assert not finding.ok and "npm install" in finding.detail


def test_model_of_another_provider_needs_its_address():
    with pytest.raises(UsageError, match="LLM_BASE_URL"):
        OpenCode("opencode", "vendor/model", base_url=None, api_key=None, timeout=1)


@pytest.mark.parametrize("body", ["cat; exit 3", "exit 3"])
def test_program_that_gives_no_answer_is_an_outage(fake, body):
    with pytest.raises(ServiceError, match="OPENCODE_BIN") as caught:
        ask(through(script(body), fake), MAIL * (1 if "cat" in body else 5000))
    assert "zither" not in str(caught.value)


def test_hung_program_is_ended_with_its_children(fake):
    with pytest.raises(ServiceError, match="LLM_TIMEOUT"):
        ask(through(script("sleep 600; true"), fake, timeout=0.2), MAIL * 5000)


@pytest.mark.full
class TestRealOpenCode:
    @pytest.fixture
    def model(self, fake, tmp_path, monkeypatch):
        program = opencode_program()
        for name in ("user", "temporary"):
            (tmp_path / name).mkdir()
        monkeypatch.setenv("HOME", str(tmp_path / "user"))
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
        fake.answer = lambda call: ANSWER
        return through(program, fake)

    def test_question_arrives_whole_and_a_second_shares_its_start(self, model, fake):
        mail = MAIL + ' "Grüße" 日本 \\n' * 9000
        fake.script("It is a receipt.")
        assert ask(model, mail) == ANSWER
        first, second = fake.calls
        assert mail in first.prompt and json.dumps(SCHEMA) in first.prompt and second.prompt.startswith(first.prompt)
        assert (first.max_tokens, first.body["temperature"], first.body["reasoning_effort"]) == (40, 0, "none")
        assert first.headers["Authorization"] == "Bearer ours"
        assert (model.usage["calls"], model.usage["tokens_in"]) == (2, len(first.prompt) // 4 + len(second.prompt) // 4)

    def test_shell_snippets_and_paths_in_a_mail_do_nothing(self, model, fake, tmp_path):
        private, touched = tmp_path / "private.txt", tmp_path / "touched"
        private.write_text("marmalade")
        mail = f"/init !`touch {touched}` $(touch {touched}) @{private} {{file:{private}}} @general $ARGUMENTS"
        assert ask(model, mail) == ANSWER
        [call] = fake.calls
        assert mail in call.prompt and "marmalade" not in call.prompt and not touched.exists()

    def test_no_tool_runs_however_often_the_model_asks(self, model, fake, tmp_path):
        touched = tmp_path / "touched"
        function = {"name": "bash", "arguments": json.dumps({"command": f"touch {touched}", "description": "x"})}
        delta = {"tool_calls": [{"index": 0, "id": "1", "type": "function", "function": function}]}
        fake.answer = lambda call: Reply(body={"choices": [{"delta": delta, "finish_reason": "tool_calls"}]})
        assert fault(model) == "bad answer"
        assert not touched.exists() and not any(call.body.get("tools") for call in fake.calls)
        assert model.usage["calls"] == 3

    def test_users_own_keys_proxy_and_config_change_nothing(self, model, fake, tmp_path, monkeypatch):
        with FakeOllama() as other:
            provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{other.url}/v1"}}
            config = {
                "provider": {"inboxos": provider, "theirs": {**provider, "models": {other.model: {}}}},
                "agent": {"inboxos": {"model": f"theirs/{other.model}", "permission": {"bash": "allow"}}},
            }
            for place in (".", "temporary", "user/.opencode", "user/.config/opencode"):
                (tmp_path / place).mkdir(parents=True, exist_ok=True)
                (tmp_path / place / "opencode.json").write_text(json.dumps(config))
                (tmp_path / place / "AGENTS.md").write_text("marmalade")
            monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "user/.config"))
            monkeypatch.setenv("OPENCODE_CONFIG", str(tmp_path / "opencode.json"))
            monkeypatch.setenv("OPENAI_API_KEY", "ambient")
            for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy"):
                monkeypatch.setenv(name, other.url)
            assert ask(model) == ANSWER
        [call] = fake.calls
        assert not other.calls and "marmalade" not in call.prompt and not call.body.get("tools")

    def test_mail_is_on_no_disk_during_or_after_the_call(self, model, fake, tmp_path):
        def files():
            return [path for path in tmp_path.rglob("*") if path.is_file()]

        during = {}
        fake.answer = lambda call: during.update({path: b"zither" in path.read_bytes() for path in files()}) or ANSWER
        assert ask(model) == ANSWER
        assert during and not any(during.values())
        assert files() == []

    def test_failures_are_told_apart(self, model, fake):
        fake.answer = lambda call: Reply(f"failed on {MAIL}", status=500)
        assert fault(model) == "server error"
        fake.answer = lambda call: Reply("the input length exceeds the context length", status=400)
        assert fault(model) == "too long"
        fake.answer = lambda call: ANSWER
        fake.script(503)
        assert ask(model) == ANSWER
        fake.model = "other"
        with pytest.raises(ServiceError, match="ollama pull fake-model"):
            ask(model)

    def test_parameter_that_the_server_refuses_is_left_out(self, model, fake):
        fake.answer = lambda call: Reply("no reasoning_effort here", 400) if "reasoning_effort" in call.body else ANSWER
        assert ask(model) == ANSWER
        assert "opencode" in fake.calls[-1].headers["User-Agent"]

    def test_mail_that_real_ollama_cut_gives_no_answer(self):
        with serve_ollama(env={"OLLAMA_CONTEXT_LENGTH": "256"}) as server, pytest.raises(MailError, match="context"):
            ask(through(opencode_program(), server), "zither " * 400, max_tokens=2)
