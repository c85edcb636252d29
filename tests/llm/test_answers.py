import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inboxos.llm.answers import read_answer
from tests.support.fake_ollama import valid_value

SCHEMA = {
    "type": "object",
    "properties": {
        "kind": {"enum": ["bill", None]},
        "name": {"type": ["string", "null"], "maxLength": 20},
        "note": {"anyOf": [{"type": "string"}, {"type": "null"}]},
        "paid": {"type": "boolean"},
        "items": {"type": "array", "items": {"type": "string", "minLength": 1}, "maxItems": 2},
    },
    "required": ["kind", "name", "note", "paid", "items"],
}
GOOD = {"kind": "bill", "name": "a } ``` </think>", "note": None, "paid": True, "items": ["tea"]}


@pytest.mark.parametrize(
    "wrapping", ["%s", "```json\n%s\n```", "Here it is:\n%s\nAnything else?", '<think>{"kind": 1}?</think>\n%s']
)
def test_answer_is_found_in_its_wrapping(wrapping):
    assert read_answer(wrapping % json.dumps(GOOD), SCHEMA) == GOOD


def test_keys_that_were_not_asked_for_are_dropped():
    assert read_answer(json.dumps({**GOOD, "mood": "fine"}), SCHEMA) == GOOD


@pytest.mark.parametrize(
    "change",
    [
        {"kind": "gift"},
        {"name": 5},
        {"name": "again " * 9},
        {"name": "\ud83d"},
        {"note": []},
        {"paid": 1},
        {"paid": None},
        {"items": "tea"},
        {"items": [None]},
        {"items": [""]},
        {"items": ["tea"] * 3},
    ],
)
def test_value_outside_the_schema_is_no_answer(change):
    assert read_answer(json.dumps({**GOOD, **change}), SCHEMA) is None


@pytest.mark.parametrize(
    "text",
    [
        "",
        "{}",
        "}{",
        json.dumps(GOOD)[:-3],
        json.dumps([GOOD, GOOD]),
        "<think>" + json.dumps(GOOD),
        '{"a":' * 5000 + "}",
    ],
    ids=["empty", "no keys", "reversed", "cut off", "two answers", "only thinking", "nested"],
)
def test_text_without_exactly_one_whole_object_is_no_answer(text):
    assert read_answer(text, SCHEMA) is None


@given(st.text(max_size=20))
def test_any_string_survives_a_fence(note):
    answer = {**GOOD, "note": note}
    assert read_answer(f"```json\n{json.dumps(answer)}\n```", SCHEMA) == answer


def test_fake_servers_default_value_fits():
    assert read_answer(json.dumps(valid_value(SCHEMA)), SCHEMA) is not None
