"""What a model server's refusal means. Its words may quote the mail, so they are matched but never passed on."""

import re

from inboxos.errors import InboxError, MailError, ServiceError
from inboxos.llm.question import Question
from inboxos.web import HttpError

OVERLOAD_STATUSES = frozenset({429, 503, 529})

_TOO_LONG = re.compile(
    r"context[ _](?:length|size|window)|(?:prompt|input) (?:is )?too long"
    r"|input token count|maximum (?:prompt|model) length",
    re.IGNORECASE,
)
_NO_MODEL = re.compile(
    r"model_not_found|(?:invalid|unknown|no such) model|model.{0,200}(?:not found|not exist)", re.IGNORECASE
)


def too_long() -> MailError:
    return MailError("extract", "too long", "The mail does not fit the model's context. Give the model a larger one.")


def refusal(status: int, words: str, question: Question, *, label: str, model: str, setting: str) -> InboxError:
    """The error for an answer that is no reply. An HttpError leaves open whether the mail or the server is at fault."""
    if status == 413 or (status in (400, 422) and _TOO_LONG.search(words)):
        return too_long()
    if status in (401, 402, 407):
        return ServiceError(
            f"{label} refused access ({status}). Check {setting}, LLM_API_KEY and the account's credit."
        )
    # A 400 may be quoting a mail that speaks of models, so only the probe's is believed.
    if (status == 404 or question.is_probe) and _NO_MODEL.search(words):
        return ServiceError(
            f"{label} has no model {model}. Load it there (for Ollama, run `ollama pull {model}`), "
            "or set LLM_MODEL to one that it has."
        )
    if status in (404, 405):
        return ServiceError(f"{label} has no chat API at that address ({status}). Check {setting} and LLM_MODEL.")
    return HttpError(f"{label} answered {status}. Check {setting}, LLM_MODEL and the server's log.", status=status)
