"""As much CSS as it takes to tell whether a reader would see a piece of text."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

Colour = tuple[int, ...]
Style = Mapping[str, str]

_DECLARATION = re.compile(
    r"(?:^|;)\s*(display|visibility|opacity|mso-hide|overflow(?:-[xy])?|(?:max-)?(?:height|width)|font(?:-size)?|color"
    r"|background(?:-color|-image)?|text-decoration(?:-line)?|white-space|position|left|top|text-indent)\s*:([^;]*)"
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_SIMPLE_SELECTOR = re.compile(r"(?:[a-z][a-z0-9]*)?(?:[.#][\w-]+)?")
_LENGTH = re.compile(r"(-?(?:\d{1,9}(?:\.\d+)?|\.\d+))([a-z%]*)")
_RGB = re.compile(r"rgba?\(\s*(\d{1,3})[\s,]+(\d{1,3})[\s,]+(\d{1,3})(?:[\s,/]+(\d*\.\d+|\d+))?\s*\)")
_HEX = re.compile(r"#?([0-9a-f]{6})|#([0-9a-f]{3})")
_NAMED_COLOURS = {"white": "#fff", "black": "#000", "red": "#f00", "blue": "#00f", "yellow": "#ff0", "gray": "#808080"}
_SAME_AS = {
    "background-color": "background",
    "font": "font-size",
    "overflow-x": "overflow",
    "overflow-y": "overflow",
    "text-decoration-line": "text-decoration",
}
_STYLING_ATTRIBUTES = ("style", "class", "id", "bgcolor", "color", "text", "background")
_BROWSER_STYLES = {"a": {"color": "unknown"}, "pre": {"white-space": "pre"}}
_UNCHANGED = ("", "inherit", "unset", "currentcolor")
_IMPORTANT = "!"  # Put before a property's name.
_CLEAR: Colour = ()
_MAX_STYLE = 4096


class Look(NamedTuple):
    """What an element hands down to its children. A colour of None is one that we cannot know."""

    invisible: bool = False
    tiny: bool = False
    colour: Colour | None = (0, 0, 0)
    background: Colour | None = (255, 255, 255)
    preformatted: bool = False

    @property
    def shows_text(self) -> bool:
        if self.invisible or self.tiny or self.colour == _CLEAR:
            return False
        if not self.colour or not self.background:
            return True
        return _differ(self.colour, self.background)


class StyleSheet:
    """The rules outside @media whose selector is a tag, a class or an id."""

    def __init__(self, css: str) -> None:
        self._rules: dict[str, dict[str, str]] = {}
        self._known: dict[tuple[object, ...], tuple[Look, str] | None] = {}
        depth, selectors = 0, ""
        for text, brace in re.findall(r"([^{}]*)([{}]|\Z)", _COMMENT.sub("", css.lower())):
            if brace == "{" and not depth:
                selectors = text.rpartition(";")[2]
            elif brace == "}" and depth == 1 and "@" not in selectors:
                self._add(selectors, _declarations(text[:_MAX_STYLE]))
            depth = depth + 1 if brace == "{" else max(0, depth - 1)

    def _add(self, selectors: str, style: Style) -> None:
        for selector in map(str.strip, selectors.split(",") if style else ()):
            if _SIMPLE_SELECTOR.fullmatch(selector):
                self._rules.setdefault(selector, {}).update(style)
            elif ":" not in selector:
                # It may or may not apply, so it may show text but never hide it.
                last = re.split(r"[\s>+~]", selector)[-1]
                rule = self._rules.setdefault("".join(re.findall(r"[.#][\w-]+", last)[-1:]) or last, {})
                for name in style.keys() & {"color", "background", "font-size", "!color", "!background", "!font-size"}:
                    rule.setdefault(name, "unknown")

    def shown(self, tag: str, attributes: Mapping[str, str | None], outer: Look) -> tuple[Look, str] | None:
        """An element's look and its `display`, or None if nothing in it can be seen."""
        key = (tag, outer, *map(attributes.get, _STYLING_ATTRIBUTES)) if attributes else (tag, outer)
        if key not in self._known:  # A mail repeats a few styles hundreds of times.
            style = self._style(tag, attributes)
            self._known[key] = None if _is_removed(tag, style) else (_inherit(outer, style), style.get("display", ""))
        return self._known[key]

    def _style(self, tag: str, attributes: Mapping[str, str | None]) -> Style:
        style = dict(_BROWSER_STYLES.get(tag, {}))
        for attribute, name in (("bgcolor", "background"), ("text" if tag == "body" else "color", "color")):
            if value := attributes.get(attribute):
                style[name] = value[:50].strip().lower()
        if attributes.get("background"):
            style["background-image"] = "url("
        if self._rules:
            marks = [f".{name}" for name in (attributes.get("class") or "").lower().split()]
            identifier = "#" + (attributes.get("id") or "").lower()
            for selector in (tag, *marks, *(tag + mark for mark in marks), identifier, tag + identifier):
                style.update(self._rules.get(selector, ()))
        if inline := attributes.get("style"):
            style.update(_declarations(inline[:_MAX_STYLE]))
        style.update({name[1:]: value for name, value in style.items() if name[0] == _IMPORTANT})
        return style


def _is_removed(tag: str, style: Style) -> bool:
    """Whether nothing inside the element can be seen, or it is struck out."""
    if style.get("display") == "none" or "line-through" in style.get("text-decoration", ""):
        return True
    if style.get("mso-hide") == "all" and tag != "a":  # A button is hidden from Outlook only to be drawn another way.
        return True
    if "opacity" in style and _number(style["opacity"]) < 0.05:
        return True
    if style.get("overflow") in ("hidden", "clip") and any(
        _number(style.get(name, "")) <= 1 for name in ("height", "max-height", "width", "max-width")
    ):
        return True
    offsets = ("text-indent", "left", "top") if "position" in style else ("text-indent",)
    return any(_number(style[name]) <= -999 for name in offsets if name in style)


def _inherit(look: Look, style: Style) -> Look:
    invisible, tiny, colour, background, preformatted = look
    if (value := style.get("visibility", "")) not in _UNCHANGED:
        invisible = value in ("hidden", "collapse")
    if (value := style.get("font-size", "")) not in _UNCHANGED:
        tiny = _is_tiny(value, tiny)
    if (value := style.get("color", "")) not in _UNCHANGED:
        colour = _colour(value)
    if (value := style.get("background", "")) not in (*_UNCHANGED, "none") and _colour(value) != _CLEAR:
        background = _colour(value)
    if "(" in style.get("background-image", ""):
        background = None
    if value := style.get("white-space", ""):
        preformatted = value.startswith("pre")
    return Look(invisible, tiny, colour, background, preformatted)


@lru_cache(maxsize=2048)
def _declarations(text: str) -> Style:
    style = {}
    for name, declared in _DECLARATION.findall(_COMMENT.sub("", text.lower())):
        value, important, _ = declared.partition("!")
        style[_IMPORTANT * bool(important) + _SAME_AS.get(name, name)] = value.strip()
    return style


def _number(value: str) -> float:
    length = _LENGTH.match(value)
    return float(length[1]) if length else float("inf")


@lru_cache(maxsize=256)
def _is_tiny(size: str, parent_is_tiny: bool) -> bool:
    lengths = (_LENGTH.match(word) for word in size.split())
    # In the `font` shorthand, a bare number other than zero is a weight.
    length = next((found for found in lengths if found and (found[2] or not float(found[1]))), None)
    if not length:
        return False
    number, unit = float(length[1]), length[2]
    pixels = number * {"em": 16, "rem": 16, "%": 0.16, "px": 1, "pt": 1.33}.get(unit, 16)
    return pixels <= 2 or (parent_is_tiny and unit in ("em", "%"))


@lru_cache(maxsize=256)
def _colour(value: str) -> Colour | None:
    if value == "transparent":
        return _CLEAR
    if digits := _HEX.fullmatch(_NAMED_COLOURS.get(value, value)):
        return tuple(bytes.fromhex(digits[1] or "".join(digit * 2 for digit in digits[2])))
    if rgb := _RGB.fullmatch(value):
        alpha = float(rgb[4] or 1)
        return tuple(map(int, rgb.groups()[:3])) if alpha >= 1 else None if alpha else _CLEAR
    return None


@lru_cache(maxsize=256)
def _differ(one: Colour, other: Colour) -> bool:
    return any(abs(a - b) > 8 for a, b in zip(one, other, strict=True))
