"""A real server must take every shape of question, and a very weak model must do the rows no harm."""

from dataclasses import replace

import pytest

from inboxos.llm.ollama import Ollama
from tests.stack.ollama import ollama  # noqa: F401
from tests.support.mails import make_mail
from tests.support.reading import read_row, shipped_prompts

pytestmark = pytest.mark.stack

LETTER = make_mail("The draft", "Hi Robin,\n\nCould you send the draft by 7 March?\n\nBest,\nAda\nTel +1 415 555 0182")


@pytest.fixture
def model(ollama):  # noqa: F811
    return Ollama(ollama.url, ollama.model, context=4096, timeout=300)


def test_the_model_changes_only_what_it_is_to_write(model):
    by_rules, by_model = read_row("crm", LETTER), read_row("crm", LETTER, model)
    assert model.usage["tokens_out"] > 0
    assert {name for name in by_rules if by_rules[name] != by_model[name]} <= {
        "Summary",
        "Next_Step",
        "Method",
        "Evidence",
    }


def test_an_edited_prompt_gets_an_answer_with_no_invented_value(model):
    prompts = shipped_prompts()
    prompts = replace(prompts, modules=prompts.modules | {"crm": replace(prompts.modules["crm"], edited=True)})
    row = read_row("crm", LETTER, model, prompts=prompts)
    assert row["Method"] == "model"
    assert row["Phone"] in ("+1 415 555 0182", None)
