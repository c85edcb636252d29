"""Modules, loaded from their prompt files: front matter with a description and typed fields, then the prompt."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from inboxos.errors import UsageError
from inboxos.prompt_file import PromptFile
from inboxos.rows import LEADING_COLUMNS, TRAILING_COLUMNS, Column, FieldType

CLASSIFY_FILE = "inboxos-classify.md"
MODULE_PREFIX = "inboxos-extract-"

SHIPPED = {
    "classify": "1a64064c12f7",
    "crm": "cc88bb29d1f7 e21850dd0a2d",
    "finance": "6da26c8783ec b507ecf296c5",
    "intel": "b98ac1a72528 59392a6959d0",
    "promotions": "ae7f04d900f2 61578a02777f",
}
"""The `wording` of the files as released. They are recorded here because a fork edits the files in place."""

_OPENCODE_KEYS = ("description", "model", "agent", "subtask")
_MODULE_KEYS = (*_OPENCODE_KEYS, "enabled", "words", "fields")
_FIELD_KEYS = ("type", "about", "choices", "labels", "fallback")
_FALLBACKS = ("sender", "subject", "opening")
_RESERVED_MODULES = ("classify", "mail", "none", "routing")
# NocoDB adds the last three to every table.
_RESERVED_FIELDS = (*(column.name for column in (*LEADING_COLUMNS, *TRAILING_COLUMNS)), "Id", "CreatedAt", "UpdatedAt")


@dataclass(frozen=True, kw_only=True)
class Field:
    name: str
    type: FieldType
    about: str = ""
    choices: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()  # Words that stand before the value in a mail.
    fallback: str = ""  # What fills a line or a text when no label does: the sender, subject or opening.


@dataclass(frozen=True, kw_only=True)
class Module:
    name: str
    description: str
    fields: tuple[Field, ...]
    prompt: str
    digest: str  # Changes whenever what the file says does.
    words: tuple[str, ...] = ()  # Mail that holds these is routed here without a model.
    edited: bool = False  # It has a shipped module's name, and not its fields and prompt.
    redescribed: bool = False  # It has a shipped module's name, and not its description.

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        own = (Column(field.name, field.type, field.choices) for field in self.fields)
        return (*LEADING_COLUMNS, *own, *TRAILING_COLUMNS)

    @property
    def built_in(self) -> bool:
        return self.name in SHIPPED


@dataclass(frozen=True, kw_only=True)
class Prompts:
    classify: str
    model: str  # The model pinned in the classify file, such as ollama/gemma4:e4b.
    modules: dict[str, Module]
    edited: bool = False  # The classify prompt is not the shipped one.

    def module(self, name: str) -> Module:
        if name not in self.modules:
            raise UsageError(f"There is no module {name!r}. The modules are {', '.join(self.modules)}.")
        return self.modules[name]


def load_prompts(folder: Path | None = None) -> Prompts:
    """The shipped prompts, overlaid by those in the user's folder."""
    shipped = _files(shipped_folder())
    own = _files(folder) if folder else {}
    if folder and not own:
        raise UsageError(
            f"The prompt folder {folder} has no {CLASSIFY_FILE} and no {MODULE_PREFIX}<name>.md. "
            "Set OPENCODE_PROMPT_DIR to the folder that holds them."
        )
    paths = shipped | own
    classify = PromptFile(paths.pop(CLASSIFY_FILE, shipped_folder() / CLASSIFY_FILE), _OPENCODE_KEYS)
    modules = filter(None, (_module(path) for _, path in sorted(paths.items())))
    return Prompts(
        classify=classify.prompt(),
        model=classify.text(classify.head, "model") or _pinned_model(),
        modules={module.name: module for module in modules},
        edited=digest(classify.prompt()) != SHIPPED["classify"],
    )


def shipped_folder() -> Path:
    checkout = Path(__file__).parents[2] / ".opencode/commands"
    return checkout if (checkout / CLASSIFY_FILE).is_file() else Path(__file__).with_name("prompts")


def digest(*values: object) -> str:
    """A short name for these values, blind to how lines are wrapped."""
    return hashlib.sha256(repr([str(value).split() for value in values]).encode()).hexdigest()[:12]


def wording(description: str, fields: tuple[Field, ...], prompt: str) -> str:
    """What a module tells the model: for routing, a space, then for extraction."""
    return f"{digest(description)} {digest(prompt, *((f.name, f.type.value, f.about, f.choices) for f in fields))}"


def _pinned_model() -> str:
    file = PromptFile(shipped_folder() / CLASSIFY_FILE, _OPENCODE_KEYS)
    return file.text(file.head, "model", needed=True)


def _files(folder: Path) -> dict[str, Path]:
    """The prompt files in a folder. One that is misnamed is refused, since it would silently do nothing."""
    try:
        paths = [path for path in folder.iterdir() if re.match(r"(?i)inboxos.*\.md(\.txt)?$", path.name)]
    except OSError as error:
        raise UsageError(f"The prompt folder {folder} cannot be read: {error.strerror}.") from error
    for path in paths:
        if path.name != CLASSIFY_FILE and not re.fullmatch(rf"{MODULE_PREFIX}[a-z][a-z0-9_]{{0,39}}\.md", path.name):
            raise UsageError(
                f"The prompt file {path} has a bad name. Call it {MODULE_PREFIX}<name>.md, where the module's name is "
                "a lower-case letter and up to 39 more letters, digits or underscores."
            )
    return {path.name: path for path in paths}


def _module(path: Path) -> Module | None:
    file, name = PromptFile(path, _MODULE_KEYS), path.stem.removeprefix(MODULE_PREFIX)
    if name in _RESERVED_MODULES:
        raise file.fault(f"the module name {name!r} is reserved. Rename the file")
    enabled = file.text(file.head, "enabled").lower() or "true"
    if enabled in ("false", "no", "off"):
        return None
    if enabled not in ("true", "yes", "on"):
        raise file.fault("`enabled` must be true or false")
    description, fields = file.text(file.head, "description", needed=True), _fields(file)
    words, said = file.texts(file.head, "words"), wording(description, fields, file.prompt()).split()
    released = SHIPPED[name].partition(" ")[::2] if name in SHIPPED else said
    return Module(
        name=name,
        description=description,
        fields=fields,
        prompt=file.prompt(),
        digest=digest(fields, file.prompt()),
        words=words,
        redescribed=said[0] != released[0],
        edited=said[1] != released[1],
    )


def _fields(file: PromptFile) -> tuple[Field, ...]:
    specs = file.head.get("fields")
    if not isinstance(specs, dict) or not specs:
        raise file.fault("`fields` must list the columns, one to a line, such as `Carrier: {type: line}`")
    taken = {name.lower(): "is reserved" for name in _RESERVED_FIELDS}
    for name in specs:
        if not re.fullmatch(r"[^\W\d_]\w*", name) or len(name.encode()) > 60:
            raise file.fault(
                f"the field name {name!r} must be a letter and up to 59 more letters, digits or underscores"
            )
        if name.lower() in taken:  # Databases do not tell column names apart by case.
            raise file.fault(f"the field name {name!r} {taken[name.lower()]}. Choose another")
        taken[name.lower()] = "is repeated"
    return tuple(_field(file, name, spec if isinstance(spec, dict) else {"type": spec}) for name, spec in specs.items())


def _field(file: PromptFile, name: str, spec: dict[str, Any]) -> Field:
    where = f" of the field {name}"
    file.allow(spec, _FIELD_KEYS, where)
    kind, fallback = file.text(spec, "type", where, needed=True), file.text(spec, "fallback", where)
    choices = file.texts(spec, "choices", where)
    if kind not in list(FieldType):
        raise file.fault(f"the type {kind!r}{where} is unknown. The types are {', '.join(FieldType)}")
    if bool(choices) != (kind == FieldType.CHOICE):
        raise file.fault(f"`choices`{where} and `type: choice` must be given together")
    if fallback and (fallback not in _FALLBACKS or kind not in (FieldType.LINE, FieldType.TEXT)):
        raise file.fault(f"`fallback`{where} must be one of {', '.join(_FALLBACKS)}, on a line or a text")
    about, labels = file.text(spec, "about", where), file.texts(spec, "labels", where)
    return Field(name=name, type=FieldType(kind), about=about, choices=choices, labels=labels, fallback=fallback)
