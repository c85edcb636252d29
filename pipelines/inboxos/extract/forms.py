"""Which of a module's fields the model is asked for, and what becomes of its answers."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property

from inboxos.extract.asking import Blank, Question
from inboxos.extract.compact import sentences, shorten
from inboxos.extract.context import Context
from inboxos.extract.fields.sheet import Sheet
from inboxos.extract.finance.draft import Finding
from inboxos.extract.grounding import Ground
from inboxos.extract.letter import Letter
from inboxos.extract.values.candidate import Candidate
from inboxos.extract.values.labels import fold
from inboxos.modules import Field, Module
from inboxos.rows import FieldType

NOTHING = "none"
_ALWAYS_WRITTEN = ("Summary", "Next_Step")
_OPTIONS_AGAINST_SURE_RULES = 3
_NOTHING_SAID = re.compile(r"(?i)\W*(?:none|null|n/?a|nothing|unknown|empty|not (?:stated|specified|given))?\W*")
_LENGTHS = {FieldType.LINE: 80, FieldType.TEXT: 200}  # Characters; four times as many under the user's own prompt.


class Say(Enum):
    """How much say the model has."""

    WHERE_UNSURE = auto()
    WHEREVER_OPEN = auto()  # Shortcuts are off: wherever the mail offers more than one value, or the rules only guess.
    FINAL = auto()  # The prompt is the user's own: every field, and an empty answer empties the cell.


def say_in(module: Module, context: Context) -> Say:
    if module.edited or not module.built_in:
        return Say.FINAL
    return Say.WHERE_UNSURE if context.shortcuts else Say.WHEREVER_OPEN


@dataclass(frozen=True, kw_only=True)
class Form:
    """One row's findings, as they are put to the model."""

    prompt: str
    fields: tuple[Field, ...]
    sheet: Sheet
    say: Say
    never_written: tuple[str, ...] = ()  # Lines and texts that, too, are chosen among their candidates.

    @cached_property
    def question(self) -> Question:
        blanks = {field.name: self._blank(field) for field in self.fields if self._is_asked(field)}
        return Question(self.prompt, {name: blank for name, blank in blanks.items() if blank})

    @property
    def shown(self) -> list[Candidate]:
        """The candidates whose words the model must see to choose among them."""
        asked = [name for name, blank in self.question.blanks.items() if blank.options and not blank.listed]
        return [option for name in asked for option in self._candidates(name) if option.passage.text]

    def picks(self, answers: dict[str, str]) -> dict[str, str | None]:
        """The values that the model chose from a list."""
        options = {field.name: self._options(field) for field in self.fields if field.name in answers}
        return {name: values[answers[name]] for name, values in options.items() if values}

    def filled(self, answers: dict[str, str], letter: Letter, shown: str) -> Sheet:
        """The findings that the answers replace."""
        ground, picks = Ground(letter, shown), self.picks(answers)
        findings = {
            field.name: self._picked(field.name, picks[field.name], letter)
            if field.name in picks
            else self._written(field, answers[field.name], letter, ground)
            for field in self.fields
            if field.name in answers
        }
        return {name: finding for name, finding in findings.items() if finding}

    def objections(self, answers: dict[str, str]) -> list[str]:
        """Where the model differs from rules that were sure. Their value stays, and a person should look."""
        others = {name: value for name, value in self.picks(answers).items() if value != self._finding(name).value}
        return [f"The model chose another {name}: {value}." for name, value in others.items() if self._stands(name)]

    def _candidates(self, name: str) -> tuple[Candidate, ...]:
        options = self._finding(name).options
        return options[:_OPTIONS_AGAINST_SURE_RULES] if self._stands(name) else options

    def _stands(self, name: str) -> bool:
        finding = self._finding(name)
        return self.say is not Say.FINAL and finding.best is not None and not finding.guess

    def _finding(self, name: str) -> Finding:
        return self.sheet.get(name, Finding())

    def _is_asked(self, field: Field) -> bool:
        finding = self._finding(field.name)
        if self.say is Say.FINAL or (finding.doubt and finding.guess) or field.name in _ALWAYS_WRITTEN:
            return field.type is not FieldType.LINKS
        is_open = finding.guess or (len(finding.options) > 1 and field.type is not FieldType.LINK)
        return self.say is Say.WHEREVER_OPEN and is_open

    def _is_written(self, field: Field) -> bool:
        return field.type in _LENGTHS and field.name not in self.never_written

    def _options(self, field: Field) -> dict[str, str | None]:
        """The values to choose from, by the words that stand for them. The rules' own comes first."""
        finding = self._finding(field.name)
        values: dict[str, str | None] = {}
        if field.type is FieldType.FLAG:
            return {"false": "false", "true": "true"}
        if field.choices:
            values = {choice: choice for choice in sorted(field.choices, key=lambda choice: choice != finding.value)}
        elif not self._is_written(field):
            for option in self._candidates(field.name):
                # A link's address is long, and tells a model less than its words do.
                words = shorten(option.words, 50) if field.type is FieldType.LINK else option.value
                values.setdefault(words, option.value)
        if values and finding.best is None:
            return {NOTHING: None} | values
        return values | {NOTHING: None} if values and self.say is Say.FINAL and NOTHING not in values else values

    def _blank(self, field: Field) -> Blank | None:
        if self._is_written(field):
            return Blank(about=field.about, length=self._length(field))
        options = tuple(self._options(field))
        listed = field.type in (FieldType.CHOICE, FieldType.FLAG, FieldType.LINK)
        blank = Blank(about=field.about, options=options, listed=listed, tests_the_rules=self.say is Say.WHERE_UNSURE)
        return blank if len(options) > 1 else None

    def _length(self, field: Field) -> int:
        return _LENGTHS[field.type] * (4 if self.say is Say.FINAL else 1)

    def _picked(self, name: str, value: str | None, letter: Letter) -> Finding | None:
        finding = self._finding(name)
        if value is None:
            return Finding() if self.say is Say.FINAL else None
        if self._stands(name):
            return None
        chosen = next((each for each in finding.options if each.value == value), letter.quote(value, place="model"))
        return Finding(chosen, doubt=chosen.doubt)  # Of two readings of the same words, a model knows no more than we.

    def _written(self, field: Field, answer: str, letter: Letter, ground: Ground) -> Finding | None:
        text, is_final = (
            answer.strip() if field.type is FieldType.TEXT else " ".join(answer.split()),
            self.say is Say.FINAL,
        )
        if _NOTHING_SAID.fullmatch(text):
            return Finding() if is_final else None
        if field.about and fold(text) == fold(field.about):
            return None
        if len(answer) >= self._length(field) - 1:  # The schema stopped it in mid-word.
            text = " ".join(dict.fromkeys(sentences(text)[:-1])) or shorten(text, len(text) - 1)
        if field.type is FieldType.LINE and field.fallback not in ("subject", "opening"):
            if ground.has(text):
                return Finding(letter.quote(text))
        elif ground.supports(text) and (is_final or ground.is_about_the_mail(text)):
            return Finding(letter.quote(text, place="written by the model"))
        doubt = f"The model's {field.name} held words that are not in the mail, and was dropped."
        return replace(self._finding(field.name), doubt=doubt) if is_final else None
