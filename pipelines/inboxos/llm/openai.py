"""Any server with OpenAI's chat API, such as llama-server, vLLM, LM Studio or a hosted one."""

from inboxos.llm.chat import ChatModel
from inboxos.llm.completions import Completions
from inboxos.llm.question import Question, Reply


class OpenAiCompatible(ChatModel):
    def __init__(self, base_url: str, model: str, *, api_key: str | None, timeout: float) -> None:
        self._server = Completions(base_url, model, setting="LLM_BASE_URL", api_key=api_key, timeout=timeout)
        super().__init__(self._server.model, self._server.label)

    def _send(self, question: Question) -> Reply:
        return self._server.send(question)
