"""Ollama, through its native API: only that one takes a context size and can refuse to cut a long prompt."""

import re

from inboxos.errors import ServiceError
from inboxos.llm.chat import ChatModel
from inboxos.llm.failures import refusal
from inboxos.llm.question import Question, Reply
from inboxos.web import HttpError, WebService

SETTING = "OLLAMA_BASE_URL"
OLDEST_VERSION = (0, 12, 6)  # Older ones ignore "truncate" and "shift".


class Ollama(ChatModel):
    def __init__(self, base_url: str, model: str, *, context: int, timeout: float) -> None:
        self._web = WebService("Ollama", server_root(base_url), setting=SETTING, timeout=timeout)
        self._context = context
        self._version_is_checked = False
        super().__init__(model.removeprefix("ollama/"), self._web.label)

    def _send(self, question: Question) -> Reply:
        if not self._version_is_checked:
            self._refuse_old_version()
            self._version_is_checked = True
        body = {
            "model": self.name,
            "messages": question.messages(),
            "format": question.schema,
            "stream": False,
            "think": False,
            "truncate": False,
            "shift": False,  # Else a long answer pushes the start of the mail out of the context.
            "options": {"temperature": 0, "num_ctx": self._context, "num_predict": question.max_tokens},
        }
        response = self._web.request_once("POST", "/api/chat", json=body)
        if not response.ok:
            raise refusal(
                response.status_code, response.text, question, label=self._label, model=self.name, setting=SETTING
            )
        match self._web.json(response):
            case {"message": {"content": str(text)}} as found:
                return Reply(
                    text=text,
                    cut_off=found.get("done_reason") == "length",
                    tokens_in=found.get("prompt_eval_count") or 0,
                    tokens_out=found.get("eval_count") or 0,
                )
        raise HttpError(f"{self._label} does not answer as Ollama does. Check {SETTING}.", status=response.status_code)

    def _refuse_old_version(self) -> None:
        # A gateway may not pass this path on, and a build from source calls itself 0.0.0.
        found = re.search(r'"version": ?"(\d+)\.(\d+)\.(\d+)', self._web.request_once("GET", "/api/version").text)
        if found and (0, 0, 0) < tuple(map(int, found.groups())) < OLDEST_VERSION:
            raise ServiceError(
                f"{self._label} is version {'.'.join(found.groups())}, which cuts long mail without saying so. "
                f"Update it to {'.'.join(map(str, OLDEST_VERSION))} or later."
            )


def server_root(base_url: str) -> str:
    """The server's address, without the part of an API's path that people paste with it."""
    return re.sub(r"(?<!/)/(?:v1(?:/chat/completions)?|api(?:/chat|/generate)?)$", "", base_url.rstrip("/"))
