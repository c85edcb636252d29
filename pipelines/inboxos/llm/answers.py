"""A model's text, read as an answer. Servers do not all enforce a schema, so every answer is checked here."""

from collections.abc import Mapping
from typing import Any

import orjson

_TYPES: dict[str, tuple[type, ...]] = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "null": (type(None),),
}


def read_answer(text: str, schema: Mapping[str, Any], *, shorten: bool = False) -> dict[str, Any] | None:
    """The one JSON object in the text, if it fits the schema. Fences, prose, thinking and extra keys are dropped.

    With `shorten`, a string ends at its maxLength, as it does on a server that enforces the schema.
    """
    if text.lstrip().startswith("<think>"):
        text = text.partition("</think>")[2]
    try:
        answer = orjson.loads(text[text.find("{") : text.rfind("}") + 1])
    except orjson.JSONDecodeError:
        return None
    if shorten:
        for name, each in schema.get("properties", {}).items():
            if isinstance(answer.get(name), str):
                answer[name] = answer[name][: each.get("maxLength")]
    if not fits(answer, schema):
        return None
    return {name: answer[name] for name in schema.get("properties", answer) if name in answer}


def fits(value: Any, schema: Mapping[str, Any]) -> bool:
    """Knows type, enum, anyOf, properties, required, items, and the least and greatest lengths."""
    if "anyOf" in schema and not any(fits(value, option) for option in schema["anyOf"]):
        return False
    if "enum" in schema and value not in schema["enum"]:
        return False
    names = schema.get("type", list(_TYPES))
    if not any(type(value) in _TYPES[name] for name in ([names] if isinstance(names, str) else names)):
        return False
    if isinstance(value, dict):
        present = ((value[name], each) for name, each in schema.get("properties", {}).items() if name in value)
        return value.keys() >= set(schema.get("required", ())) and all(fits(*pair) for pair in present)
    if isinstance(value, list):
        return _is_within(len(value), schema, "Items") and all(fits(item, schema.get("items", {})) for item in value)
    return not isinstance(value, str) or _is_within(len(value), schema, "Length")


def _is_within(size: int, schema: Mapping[str, Any], unit: str) -> bool:
    return bool(schema.get(f"min{unit}", 0) <= size <= schema.get(f"max{unit}", size))
