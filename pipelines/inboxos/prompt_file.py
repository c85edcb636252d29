"""One prompt file, split into its front matter and its prompt."""

import re
from collections.abc import Collection, Hashable
from pathlib import Path
from typing import Any

import yaml

from inboxos.errors import UsageError


class _Loader(yaml.BaseLoader):
    """Leaves every scalar as text, so that a choice may be `no` or `007`, and refuses a repeated key."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value!r} is repeated", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


class PromptFile:
    """Each fault is told with the file's path and its cause."""

    def __init__(self, path: Path, keys: Collection[str]) -> None:
        self.path = path
        try:
            match = re.fullmatch(r"(?ms)(\s*^---[ \t]*$.*?)^---[ \t]*$(.*)", path.read_text("utf-8-sig"))
            head = yaml.load(match[1], _Loader) if match else None
        except OSError as error:
            raise self.fault(f"it cannot be read: {error.strerror}") from error
        except UnicodeDecodeError as error:
            raise self.fault("it is not UTF-8 text. Save it as UTF-8") from error
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            place, problem = f" at line {mark.line + 1}" if mark else "", getattr(error, "problem", "a stray character")
            raise self.fault(f"its front matter is not valid YAML{place}: {problem}") from error
        if not match or not isinstance(head, dict):
            raise self.fault("it has no front matter. Begin it with `key: value` lines between two `---` lines")
        self.head: dict[str, Any] = head
        self._prompt: str = match[2].strip()
        self.allow(head, keys)

    def fault(self, cause: str) -> UsageError:
        return UsageError(f"The prompt file {self.path} is broken: {cause}.")

    def prompt(self) -> str:
        if not self._prompt:
            raise self.fault("it has no prompt. Write one after the second `---` line")
        return self._prompt

    def allow(self, spec: dict[str, Any], keys: Collection[str], where: str = "") -> None:
        for key in spec:
            if key not in keys:
                raise self.fault(f"the key {key!r}{where} is unknown. The keys are {', '.join(keys)}")

    def text(self, spec: dict[str, Any], key: str, where: str = "", *, needed: bool = False) -> str:
        value = spec.get(key, "")
        if not isinstance(value, str) or (needed and not value.strip()):
            raise self.fault(f"`{key}`{where} must be given as text")
        return value.strip()

    def texts(self, spec: dict[str, Any], key: str, where: str = "") -> tuple[str, ...]:
        values = spec.get(key) or []
        if not isinstance(values, list) or not all(isinstance(value, str) and value.strip() for value in values):
            raise self.fault(f"`{key}`{where} must be a list, such as [one, two]")
        return tuple(dict.fromkeys(value.strip() for value in values))
