"""OpenAI's chat completions API, as the many servers that copy it really speak it."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

import requests

from inboxos.errors import ServiceError, TransientError
from inboxos.llm.failures import refusal, too_long
from inboxos.llm.ollama import server_root
from inboxos.llm.question import Question, Reply
from inboxos.web import HttpError, WebService

OLLAMA_DEFAULT_CONTEXT = 4096

_TUNING = {"temperature": 0, "reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": False}}

# Parameters that some servers refuse, and the words that they name them by.
_OPTIONAL = {
    "temperature": r"temperature",
    "reasoning_effort": r"reasoning|thinking",
    "chat_template_kwargs": r"chat_template",
    "response_format": r"response_format|json_schema",
    "max_tokens": r"max_tokens.{0,200}max_completion_tokens",
}


class Completions:
    """One model on one server. `setting` names the server's address in messages."""

    def __init__(self, base_url: str, model: str, *, setting: str, api_key: str | None, timeout: float) -> None:
        url = base_url.rstrip("/").removesuffix("/chat/completions")
        self.url = url if urlsplit(url).path else f"{url}/v1"
        headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}
        self._web, self._root = (
            WebService("The model server", each, setting=setting, headers=headers, timeout=timeout)
            for each in (self.url, server_root(self.url))
        )
        self.model, self.label, self._setting = model.removeprefix("ollama/"), self._web.label, setting
        self._refused: frozenset[str] = frozenset()

    @property
    def tuning(self) -> dict[str, Any]:
        """Temperature 0 and no thinking, as far as this server is known to take them."""
        return _without(_TUNING, self._refused)

    def send(self, question: Question) -> Reply:
        response = self._post(question)
        status = response.status_code
        if response.ok:
            match self._web.json(response):
                # Gateways that send 200 at once report a later failure in one of these ways.
                case {"error": {"code": int(code)}} | {"choices": [{"error": {"code": int(code)}}, *_]}:
                    status = code
                case {"choices": [{"message": dict()} as choice, *_]} as found:
                    reply = _reply(choice, found.get("usage") or {})
                    if found.get("system_fingerprint") == "fp_ollama":
                        refuse_if_cut(reply, self.ollama_context() or OLLAMA_DEFAULT_CONTEXT)
                    return reply
                case _:
                    raise HttpError(
                        f"{self.label} does not answer as OpenAI does. Check {self._setting}.", status=status
                    )
        raise refusal(status, response.text, question, label=self.label, model=self.model, setting=self._setting)

    def ollama_context(self) -> int | None:
        """The context that the model is loaded with, if the server is Ollama and says so."""
        try:
            response = self._root.request("GET", "/api/ps")
        except TransientError:
            raise
        except ServiceError:  # Another server may redirect a path that it does not know.
            return None
        if not response.ok or '"context_length"' not in response.text:
            return None
        sizes = {each["name"].lower(): each.get("context_length") for each in self._root.json(response)["models"]}
        return sizes.get(self.model.lower()) or sizes.get(f"{self.model.lower()}:latest")

    def _post(self, question: Question) -> requests.Response:
        """Send the question, leaving out each optional parameter that the server objects to."""
        refused = self._refused
        while True:
            response = self._web.request_once("POST", "/chat/completions", json=self._body(question, refused))
            if response.ok:
                self._refused |= refused  # Only now is it sure that the error did not merely quote the mail.
            if response.status_code not in (400, 422):
                return response
            named = {name for name, words in _OPTIONAL.items() if re.search(words, response.text, re.IGNORECASE)}
            if named <= refused:
                return response
            refused |= named

    def _body(self, question: Question, refused: frozenset[str]) -> dict[str, Any]:
        wanted = {"name": "answer", "schema": question.schema, "strict": _is_strict(question.schema)}
        optional = {**_TUNING, "response_format": {"type": "json_schema", "json_schema": wanted}}
        return {
            "model": self.model,
            "messages": question.messages(enforced="response_format" not in refused),
            "max_completion_tokens" if "max_tokens" in refused else "max_tokens": question.max_tokens,
            **_without(optional, refused),
        }


def refuse_if_cut(reply: Reply, context: int) -> None:
    """Ollama's /v1 cuts a long prompt silently: to the context, or in later versions to just over half of it."""
    if reply.tokens_in + reply.tokens_out >= context or reply.tokens_in - context // 2 in (2, 3):
        raise too_long()


def _without(parameters: Mapping[str, Any], refused: frozenset[str]) -> dict[str, Any]:
    return {name: value for name, value in parameters.items() if name not in refused}


def _is_strict(schema: Mapping[str, Any]) -> bool:
    """OpenAI enforces only a closed object whose keys are all required, and refuses to try any other."""
    is_closed = schema.get("additionalProperties") is False
    return is_closed and set(schema.get("required", ())) == set(schema.get("properties", ()))


def _reply(choice: Mapping[str, Any], usage: Mapping[str, Any]) -> Reply:
    content = choice["message"].get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    return Reply(
        text=content,
        cut_off=choice.get("finish_reason") == "length",
        tokens_in=usage.get("prompt_tokens") or 0,
        tokens_out=usage.get("completion_tokens") or 0,
    )
