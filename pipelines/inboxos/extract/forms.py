"""Which of a module's fields the model is asked for, and what becomes of its answers."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from inboxos.extract.asking import Blank, Question
from inboxos.extract.compact import shorten
from inboxos.extract.context import Context
from inboxos.extract.fields.sheet import Sheet
from inboxos.extract.finance.draft import Finding
from inboxos.extract.grounding import Ground
from inboxos.extract.letter import Letter
from inboxos.extract.values.candidate import Candidate
from inboxos.modules import Field, Module
from inboxos.rows import FieldType

NOTHING = "none"
_WRITTEN = ("Summary", "Next_Step")  # What the model writes even when the rules have answered all else.
_NOTHING_SAID = re.compile(
    r"(?i)\W*(?:none|null|n/?a|nothing|unknown|empty|not (?:stated|specified|given|mentioned))?\W*"
)


class Say(Enum):
    """How much say the model has."""

    WHERE_UNSURE = auto()
    EVERYWHERE = auto()  # Shortcuts are off. The rules still fill what the model leaves empty.
    FINAL = auto()  # The prompt is the user's own.


def say_in(module: Module, context: Context) -> Say:
    if module.edited or not module.built_in:
        return Say.FINAL
    return Say.WHERE_UNSURE if context.shortcuts else Say.EVERYWHERE


@dataclass(frozen=True, kw_only=True)
class Form:
    """One row's findings, as they are put to the model."""

    prompt: str
    fields: tuple[Field, ...]
    sheet: Sheet
    say: Say

    @property
    def question(self) -> Question:
        blanks = {field.name: self._blank(field) for field in self.fields}
        return Question(self.prompt, {name: blank for name, blank in blanks.items() if blank})

    @property
    def shown(self) -> list[Candidate]:
        """The candidates whose words the model must see to choose among them."""
        asked = [name for name, blank in self.question.blanks.items() if len(blank.options) > 1]
        return [option for name in asked for option in self._finding(name).options if option.passage.text]

    def picks(self, answers: dict[str, str]) -> dict[str, str | None]:
        """The values that the model chose from a list."""
        return {
            field.name: self._options(field)[answers[field.name]]
            for field in self.fields
            if answers.get(field.name) in self._options(field)
        }

    def filled(self, answers: dict[str, str], letter: Letter, shown: str) -> Sheet:
        """The findings that the answers replace."""
        ground, picks, changed = Ground(letter, shown), self.picks(answers), {}
        for field in self.fields:
            if field.name in picks:
                finding = self._picked(field.name, picks[field.name], letter)
            elif field.name in answers:
                finding = self._written(field, answers[field.name], letter, ground)
            else:
                continue
            if finding:
                changed[field.name] = finding
        return changed

    def _finding(self, name: str) -> Finding:
        return self.sheet.get(name, Finding())

    def _options(self, field: Field) -> dict[str, str | None]:
        """The values to choose from, by the words that stand for them. The rules' own comes first."""
        finding = self._finding(field.name)
        if field.type in (FieldType.CHOICE, FieldType.FLAG):
            choices = field.choices or ("false", "true")
            values: dict[str, str | None] = {
                each: each for each in sorted(choices, key=lambda each: each != finding.value)
            }
        elif field.type is FieldType.LINK:  # A link's address is long, and tells a model less than its words do.
            values = {shorten(option.words, 50): option.value for option in reversed(finding.options)}
            values = dict(reversed(values.items()))
        elif field.type in (FieldType.LINE, FieldType.TEXT) and not finding.rivals:
            return {}
        else:
            values = {option.value: option.value for option in finding.options}
        may_be_empty = self.say is Say.FINAL or finding.best is None
        if not values or not may_be_empty or field.type is FieldType.FLAG or NOTHING in values:
            return values
        return {**values, NOTHING: None} if finding.best else {NOTHING: None, **values}

    def _blank(self, field: Field) -> Blank | None:
        options, unsure = tuple(self._options(field)), bool(self._finding(field.name).doubt)
        if field.type is FieldType.LINKS or (
            self.say is Say.WHERE_UNSURE and not unsure and field.name not in _WRITTEN
        ):
            return None
        if len(options) > 1:
            return Blank(about=field.about, options=options, tests_the_rules=self.say is Say.WHERE_UNSURE)
        if options or field.type not in (FieldType.LINE, FieldType.TEXT):
            return None
        return Blank(about=field.about, length=self._length(field))

    def _length(self, field: Field) -> int:
        return (80 if field.type is FieldType.LINE else 200) * (4 if self.say is Say.FINAL else 1)

    def _picked(self, name: str, value: str | None, letter: Letter) -> Finding | None:
        finding = self._finding(name)
        if value is None:
            return Finding() if self.say is Say.FINAL else None
        chosen = next((each for each in finding.options if each.value == value), letter.quote(value, place="model"))
        # Between two readings of the same words a model knows no more than the rules do.
        return Finding(chosen, doubt=chosen.doubt)

    def _written(self, field: Field, answer: str, letter: Letter, ground: Ground) -> Finding | None:
        text = answer.strip() if field.type is FieldType.TEXT else " ".join(answer.split())
        if _NOTHING_SAID.fullmatch(text):
            return Finding() if self.say is Say.FINAL else None
        if len(answer) >= self._length(field) - 1:  # The schema stopped it in mid-word.
            whole = re.match(r"(?s).{30,}[.!?](?=\s)", text)
            text = whole[0] if whole else shorten(text, len(text) - 1)
        is_name = field.type is FieldType.LINE and field.fallback not in ("subject", "opening")
        if is_name and ground.has(text):
            return Finding(letter.quote(text))
        if not is_name and ground.supports(text) and (self.say is Say.FINAL or ground.is_about_the_mail(text)):
            return Finding(letter.quote(text, place="written by the model"))
        if self.say is Say.FINAL:
            return replace(self._finding(field.name), doubt=f"The model's {field.name} held what is not in the mail.")
        return None
