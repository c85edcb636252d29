import json

import pytest

from inboxos.errors import ServiceError
from inboxos.llm.openai import OpenAiCompatible
from tests.llm.questions import ANSWER, SCHEMA, RealServerContract, ask, fault
from tests.stack.llama_server import serve_llama
from tests.support.fake_ollama import Reply


@pytest.fixture
def model(fake):
    return OpenAiCompatible(fake.url, fake.model, api_key=None, timeout=30)


def completion(content, **more):
    return Reply(body={"choices": [{"message": {"content": content}}], **more})


def test_only_our_own_key_is_sent(model, fake, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ambient")
    ask(model)
    ask(OpenAiCompatible(fake.url, fake.model, api_key="ours", timeout=30))
    assert [call.headers.get("Authorization") for call in fake.calls] == [None, "Bearer ours"]


def test_only_a_closed_schema_is_called_strict(model, fake):
    ask(model)
    ask(model, schema={**SCHEMA, "required": ["kind"]})
    assert [call.body["response_format"]["json_schema"]["strict"] for call in fake.calls] == [True, False]


def test_parameters_that_the_server_refuses_are_left_out_from_then_on(model, fake):
    objections = {
        "chat_template_kwargs": "Unknown parameter: 'chat_template_kwargs'.",
        "max_tokens": "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
        "temperature": "'temperature' does not support 0 with this model.",
        "reasoning_effort": "Unrecognized request argument supplied: reasoning_effort",
        "response_format": "This response_format type is unavailable now",
    }
    fake.answer = lambda call: next((Reply(why, 400) for name, why in objections.items() if name in call.body), ANSWER)
    assert [ask(model), ask(model)] == [ANSWER, ANSWER]
    assert fake.count == len(objections) + 2
    assert fake.calls[-1].body["max_completion_tokens"] == 40
    assert json.dumps(SCHEMA) in fake.calls[-1].prompt


def test_error_that_quotes_a_mail_about_temperature_changes_no_later_request(model, fake):
    fake.answer = lambda call: Reply(call.prompt, 400) if "temperature" in call.prompt else None
    assert fault(model, "Keep the zither at room temperature.") == "server error"
    ask(model)
    assert fake.calls[-1].body["temperature"] == 0


def test_overload_inside_a_200_is_retried(model, fake):
    fake.script(Reply(body={"error": {"code": 429, "message": "busy"}}))
    assert ask(model) == ANSWER


def test_overload_inside_a_choice_is_retried_and_not_blamed_on_the_mail(model, fake):
    choice = {"message": {"content": ""}, "finish_reason": "error", "error": {"code": 429, "message": "busy"}}
    fake.script(*[Reply(body={"choices": [choice]})] * 2)
    assert ask(model) == ANSWER


def test_reply_in_parts_or_with_no_content_or_usage_is_read(model, fake):
    parts = [{"type": "thinking", "thinking": []}, {"type": "text", "text": '{"kind": "offer", "paid": true}'}]
    fake.script(completion(None, usage=None), completion(parts))
    assert ask(model) == {"kind": "offer", "paid": True}


def test_prompt_that_ollama_cut_gives_no_answer(model, fake):
    def read(tokens):
        return completion(json.dumps(ANSWER), system_fingerprint="fp_ollama", usage={"prompt_tokens": tokens})

    fake.script(read(4096), read(2050), read(3000))
    assert [fault(model), fault(model), ask(model)] == ["too long", "too long", ANSWER]


@pytest.fixture(scope="module")
def server():
    with serve_llama() as server:
        yield server


@pytest.mark.full
class TestRealLlamaServer(RealServerContract):
    @pytest.fixture
    def model(self, server):
        return OpenAiCompatible(server.url, server.model, api_key=server.api_key, timeout=300)

    def test_answer_that_is_cut_off_twice_is_bad(self, model):
        assert fault(model, max_tokens=2) == "bad answer"

    def test_wrong_key_names_the_setting(self, server):
        with pytest.raises(ServiceError, match="LLM_API_KEY"):
            ask(OpenAiCompatible(server.url, server.model, api_key="wrong", timeout=30))
