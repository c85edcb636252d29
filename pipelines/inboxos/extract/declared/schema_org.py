"""The schema.org things that an HTML body declares, as JSON-LD or as microdata."""

import json
from itertools import islice
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

Thing = dict[str, Any]
"""As in JSON-LD. "@type" is a bare name such as "Order"; a property is text, a thing, or a list of those."""

_DEEPEST = 12
_MOST_NODES = 2_000
_VALUE_ATTRIBUTES = ("content", "datetime", "href", "src", "value")


def find_things(html: str) -> list[Thing]:
    """The outermost things, JSON-LD first. Markup that is broken is passed over."""
    if "schema.org" not in html:
        return []
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(html)
    things: list[Thing] = []
    for script in page.css('script[type*="ld+json" i]'):
        try:
            # Numbers stay text, so that no price passes through a float.
            data = json.loads(script.text(), parse_float=str, parse_int=str, strict=False)
        except (ValueError, RecursionError):
            continue
        for outer in each(_tidy(data, _DEEPEST)):
            things += each(outer.get("@graph", outer))
    return things + _microdata(page.css(":is([itemscope], [itemprop])"))


def each(value: object) -> list[Thing]:
    """The things that a property holds, whether one or several."""
    return [thing for thing in (value if isinstance(value, list) else [value]) if isinstance(thing, dict)]


def text_of(thing: Thing, *names: str) -> str:
    """The first of these properties that has text. A thing stands for its name."""
    for name in names:
        value = thing.get(name)
        value = value[0] if isinstance(value, list) and value else value
        value = value.get("name") if isinstance(value, dict) else value
        if isinstance(value, str) and value.strip():
            return " ".join(value.split())
    return ""


def _bare(kind: object) -> str:
    name = kind[0] if isinstance(kind, list) and kind else kind
    return str(name).strip().rpartition("/")[2].rpartition(":")[2]


def _tidy(value: object, depth: int) -> object:
    if depth == 0:
        return None
    if isinstance(value, list):
        return [_tidy(entry, depth - 1) for entry in value]
    if isinstance(value, dict):
        return {name: _bare(entry) if name == "@type" else _tidy(entry, depth - 1) for name, entry in value.items()}
    return value


def _microdata(nodes: list["LexborNode"]) -> list[Thing]:
    outermost: list[Thing] = []
    scopes: dict[int, Thing] = {}
    for node in islice(nodes, _MOST_NODES):
        attributes = node.attributes
        owner = _owner(node, scopes) if attributes.get("itemprop") else None
        value: Thing | str
        if "itemscope" in attributes:
            value = scopes[node.mem_id] = {"@type": _bare(attributes.get("itemtype") or "")}
            if owner is None:
                outermost.append(value)
        else:
            value = next(filter(None, map(attributes.get, _VALUE_ATTRIBUTES)), None) or node.text()[:500].strip()
        if owner is not None:
            for name in (attributes["itemprop"] or "").split():
                _add(owner, name, value)
    return outermost


def _owner(node: "LexborNode", scopes: dict[int, Thing]) -> Thing | None:
    parent = node.parent
    while parent is not None and parent.mem_id not in scopes:
        parent = parent.parent
    return None if parent is None else scopes[parent.mem_id]


def _add(thing: Thing, name: str, value: Thing | str) -> None:
    if name not in thing:
        thing[name] = value
    elif isinstance(thing[name], list):
        thing[name].append(value)
    else:
        thing[name] = [thing[name], value]
