"""Modules, loaded from their prompt files: front matter with a description and typed fields, then the prompt."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from inboxos.errors import UsageError
from inboxos.rows import LEADING_COLUMNS, TRAILING_COLUMNS, Column, FieldType

CLASSIFY_FILE = "inboxos-classify.md"
MODULE_PREFIX = "inboxos-extract-"


@dataclass(frozen=True, kw_only=True)
class Field:
    name: str
    type: FieldType
    about: str = ""
    choices: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()  # Words that stand before the value in a mail.


@dataclass(frozen=True, kw_only=True)
class Module:
    name: str
    description: str
    fields: tuple[Field, ...]
    prompt: str
    digest: str  # Changes whenever the file does.

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        own = (Column(field.name, field.type, field.choices) for field in self.fields)
        return (*LEADING_COLUMNS, *own, *TRAILING_COLUMNS)


@dataclass(frozen=True, kw_only=True)
class Prompts:
    classify: str
    model: str  # The model pinned in the classify file, such as ollama/gemma4:e4b.
    modules: dict[str, Module]

    def module(self, name: str) -> Module:
        if name not in self.modules:
            raise UsageError(f"There is no module {name!r}. The modules are {', '.join(self.modules)}.")
        return self.modules[name]


def load_prompts(folder: Path | None = None) -> Prompts:
    """The prompts in the user's folder, or the shipped ones."""
    folder = folder or Path(__file__).parents[2] / ".opencode/commands"
    head, classify = _split(folder / CLASSIFY_FILE)
    modules = [_module(path) for path in sorted(folder.glob(f"{MODULE_PREFIX}*.md"))]
    return Prompts(classify=classify, model=head["model"], modules={module.name: module for module in modules})


def _module(path: Path) -> Module:
    head, prompt = _split(path)
    return Module(
        name=path.stem.removeprefix(MODULE_PREFIX),
        description=head["description"],
        fields=tuple(
            Field(
                name=name,
                type=FieldType(spec["type"]),
                about=spec.get("about", ""),
                choices=tuple(spec.get("choices", ())),
                labels=tuple(spec.get("labels", ())),
            )
            for name, spec in head["fields"].items()
        ),
        prompt=prompt,
        digest=hashlib.sha256(path.read_bytes()).hexdigest()[:12],
    )


def _split(path: Path) -> tuple[dict[str, Any], str]:
    _, head, prompt = re.split(r"(?m)^---\s*$", path.read_text("utf-8-sig"), maxsplit=2)
    return yaml.load(head, yaml.CSafeLoader), prompt.strip()
