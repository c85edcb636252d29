"""A scripted model in the test's own process."""

import json
import threading
from collections import Counter
from dataclasses import dataclass


@dataclass(frozen=True)
class Question:
    mail: str
    task: str
    schema: dict
    max_tokens: int

    @property
    def fields(self):
        return list(self.schema["properties"])

    def options(self, field):
        return self.schema["properties"][field]["enum"]


class FakeModel:
    """Answers each field from `answers`, and any other with its first option or with nothing.

    An answer is a value, or a function of the Question. For an enum, text picks the first option that holds it.
    `fail` is an error to raise, or a function of the Question that returns one or None.
    """

    def __init__(self, answers=None, *, fail=None, name="fake"):
        self.name, self.answers, self.fail = name, answers or {}, fail
        self.usage, self.questions = Counter(), []
        self._lock = threading.Lock()

    def ask(self, *, mail, task, schema, max_tokens):
        question = Question(mail, task, dict(schema), max_tokens)
        with self._lock:
            self.questions.append(question)
            self.usage.update(calls=1, tokens_in=(len(mail) + len(task)) // 4)
        if error := self.fail(question) if callable(self.fail) else self.fail:
            raise error
        answer = {name: self._answer(question, name, spec) for name, spec in schema["properties"].items()}
        with self._lock:
            self.usage.update(tokens_out=len(json.dumps(answer)) // 4)
        return answer

    def check(self):
        return []

    def _answer(self, question, name, spec):
        wanted = self.answers.get(name)
        wanted = wanted(question) if callable(wanted) else wanted
        if "enum" in spec:
            options = spec["enum"]
            if wanted in options:
                return wanted
            return next((option for option in options if wanted and wanted in option), options[0])
        return {"boolean": False, "string": ""}[spec["type"]] if wanted is None else wanted
