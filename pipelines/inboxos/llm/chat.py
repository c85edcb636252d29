"""What all model clients share: checked answers, one more try, counts, and telling an outage from a bad mail.

| failure | then |
|---|---|
| overload, or no connection | retried; never the mail's fault |
| any other error status, or a connection dropped twice | the probe: if it passes the mail is at fault, else retried |
| timeout | the probe: if it passes the mail is at fault, else an outage; never repeated |
| no answer that fits, twice | the probe: if its answer fits the mail is at fault, else the model is |
"""

import itertools
import threading
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping
from typing import Any

from urllib3.exceptions import ProtocolError

from inboxos.errors import InboxError, MailError, ServiceError
from inboxos.llm.answers import read_answer
from inboxos.llm.failures import OVERLOAD_STATUSES, too_long
from inboxos.llm.question import PROBE, Question, Reply
from inboxos.reporting import Finding
from inboxos.retrying import with_retries
from inboxos.web import TRANSIENT_STATUSES, HttpError


class ChatModel(ABC):
    """A Model, given a way to send one question. `label` names the server in messages."""

    def __init__(self, name: str, label: str) -> None:
        self.name, self._label = name, label
        self._usage = Counter(calls=0, tokens_in=0, tokens_out=0)
        self._lock = threading.Lock()

    @abstractmethod
    def _send(self, question: Question) -> Reply:
        """Send the question once. Raise HttpError for a failure whose cause is open."""

    @property
    def usage(self) -> Counter[str]:
        with self._lock:
            return self._usage.copy()

    def ask(self, *, mail: str, task: str, schema: Mapping[str, Any], max_tokens: int) -> dict[str, Any]:
        answer, _ = self._answer(Question(mail=mail, task=task, schema=schema, max_tokens=max_tokens))
        if answer is None:
            self._insist_on_a_usable_model()
            raise MailError("extract", "bad answer", "The model twice gave no answer that fits the schema.")
        return answer

    def check(self) -> list[Finding]:
        try:
            needed_repeat = self._insist_on_a_usable_model()
        except InboxError as error:
            return [Finding("model", False, str(error))]
        present = Finding("model", True, f"{self._label} serves {self.name}.")
        if needed_repeat:
            advice = "obeys a JSON schema only when asked twice, which is slow. Update the server, or change LLM_MODEL."
            return [present, Finding("model answers", False, f"{self.name} {advice}")]
        return [present, Finding("model answers", True, f"{self.name} obeys a JSON schema.")]

    def _insist_on_a_usable_model(self) -> bool:
        """Raise unless the probe gets an answer that fits. Returns whether it had to be asked twice."""
        try:
            answer, needed_repeat = self._answer(PROBE)
        except MailError as error:
            raise ServiceError(f"{self._label} fails on a short test question. {error}") from None
        if answer is None:
            raise ServiceError(
                f"The model {self.name} does not obey a JSON schema, even for a short test question. "
                "Turn its thinking off, update the server, or change LLM_MODEL."
            )
        return needed_repeat

    def _answer(self, question: Question) -> tuple[dict[str, Any] | None, bool]:
        """The answer, if one fits, and whether the question was repeated."""
        reply = self._reply(question)
        answer = read_answer(reply.text, question.schema, shorten=question.is_repeat)
        ran_out_of_context = reply.cut_off and 0 < reply.tokens_out < question.max_tokens
        if answer is None and ran_out_of_context and not question.is_probe:
            self._insist_on_a_usable_model()  # Thinking that the server does not count looks the same.
            raise too_long()
        if answer is None and not question.is_repeat:
            return self._answer(question.repeated(with_more_room=reply.cut_off))
        return answer, question.is_repeat

    def _reply(self, question: Question) -> Reply:
        drops = itertools.count()

        def attempt() -> Reply:
            try:
                return self._counted(question)
            except HttpError as error:
                # One drop proves nothing: servers close idle connections.
                is_suspect = next(drops) > 0 if _was_dropped(error) else error.timed_out or error.status is not None
                if is_suspect and error.status not in OVERLOAD_STATUSES:
                    raise self._blame(error, question) from None
                raise

        return with_retries(attempt)

    def _blame(self, error: HttpError, question: Question) -> InboxError:
        if question.is_probe or not self._probe_passes():
            if error.timed_out:
                return ServiceError(f"{self._label} did not answer in time. Check its load, or raise LLM_TIMEOUT.")
            is_lasting = error.status and error.status < 500 and error.status not in TRANSIENT_STATUSES
            return ServiceError(str(error)) if is_lasting else error
        if error.timed_out:
            return MailError("extract", "timeout", "The model took longer than LLM_TIMEOUT over this mail.")
        failure = f"status {error.status}" if error.status else "connection dropped"
        return MailError("extract", "server error", f"{self._label} works, but fails on this mail ({failure}).")

    def _probe_passes(self) -> bool:
        # Sent once: a probe that outwaited an outage would put the blame on the mail.
        try:
            self._counted(PROBE)
        except HttpError as error:
            if error.timed_out:
                raise self._blame(error, PROBE) from None
            return False
        return True

    def _counted(self, question: Question) -> Reply:
        reply = self._send(question)
        with self._lock:
            self._usage.update(calls=1, tokens_in=reply.tokens_in, tokens_out=reply.tokens_out)
        return reply


def _was_dropped(error: HttpError) -> bool:
    """Whether the server took the request and then hung up, as against never being reached."""
    return error.__cause__ is not None and any(isinstance(each, ProtocolError) for each in error.__cause__.args)
