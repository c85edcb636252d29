"""Questions to the model about one mail. Where the rules have candidates it picks one, so it cannot invent a value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from inboxos.errors import MailError
from inboxos.llm.base import Model


@dataclass(frozen=True, kw_only=True)
class Blank:
    """One thing to be answered: by one of `options`, or with none, in up to `length` characters."""

    about: str = ""
    options: tuple[str, ...] = ()
    length: int = 0
    listed: bool = False  # The options are not in the mail, so the task must name them.
    tests_the_rules: bool = False  # The first option is the rules' own, and stands unless the model is sure of another.


@dataclass(frozen=True)
class Question:
    prompt: str
    blanks: Mapping[str, Blank]


def ask(model: Model, mail: str, questions: Sequence[Question], *, step: str) -> dict[str, str]:
    """The answers by blank, from one call, and from a second if the first would overrule the rules.

    A model that is only guessing follows the order of the options. So the second call has them reversed, and an
    answer that does not come again is dropped.
    """
    answers = _call(model, mail, questions, step)
    again = []
    for question in questions:
        blanks = {
            name: replace(blank, options=blank.options[::-1])
            for name, blank in question.blanks.items()
            if blank.tests_the_rules and answers[name] != blank.options[0]
        }
        again += [Question(question.prompt, blanks)] if blanks else []
    repeated = _call(model, mail, again, step) if again else {}
    return {name: answer for name, answer in answers.items() if repeated.get(name, answer) == answer}


def _call(model: Model, mail: str, questions: Sequence[Question], step: str) -> dict[str, str]:
    blanks = {name: blank for question in questions for name, blank in question.blanks.items()}
    schema = {
        "type": "object",
        "properties": {name: _property(blank) for name, blank in blanks.items()},
        "required": list(blanks),
        "additionalProperties": False,
    }
    # Enough for any answer that fits, even where each character is a token. An answer that is cut off is lost.
    room = sum(len(name) + 8 + max([blank.length, *map(len, blank.options)]) for name, blank in blanks.items())
    try:
        answer = model.ask(mail=mail, task="\n\n".join(map(_task, questions)), schema=schema, max_tokens=room + 8)
    except MailError as error:
        raise MailError(step, error.kind, error.reason) from error
    return {name: answer[name] for name in blanks}


def _property(blank: Blank) -> dict[str, Any]:
    return (
        {"type": "string", "enum": list(blank.options)}
        if blank.options
        else {"type": "string", "maxLength": blank.length}
    )


def _task(question: Question) -> str:
    """The fields are named in a sentence: a list of `name: meaning` looks like an answer, and small models copy it."""
    named = []
    for name, blank in question.blanks.items():
        options = f"one of: {' | '.join(blank.options)}" if blank.listed or blank.tests_the_rules else ""
        told = "; ".join(filter(None, (blank.about, options)))
        named.append(f"{name} ({told})" if told else name)
    return f"Give {', '.join(named)}. {question.prompt}"
