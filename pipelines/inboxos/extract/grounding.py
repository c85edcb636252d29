"""Checks on what a model writes in its own words. Whatever can be looked up in the mail must be there."""

import re
from functools import cached_property

from inboxos.extract.letter import Letter
from inboxos.extract.values.labels import fold
from inboxos.extract.values.regions import language_of

_NUMBER = re.compile(r"\d+(?:[.,'’]\d+)*")
# As in a phone number, which could be put together from numbers that the mail does have.
_DIGIT_GROUPS = re.compile(r"\d+(?:[ -]\d+){2,}")
_ADDRESS = re.compile(r"(?i)[^\s\"'(<]*(?:://|@\w|\w\.[a-z]{2})[^\s\"')>]*")
_WORD = re.compile(r"[^\W_]+")
_SENTENCE_START = re.compile(r"(?:^|[.!?:;\n] *|[-*•] )[\"'“„«¿¡(]*$")
_AS_A_SUBJECT = re.compile(r"['’]s\b| (?:asks|wants|says|writes|requests|needs|proposes|invites|offers|from|would)\b")
_NOT_A_NAME = re.compile(r"i|s?he|it|they|we|you|this|that|the|an?|sender|author|writer|someone|let|there|who")
_STEM = 5


class Ground:
    """All that a mail says, for looking things up."""

    def __init__(self, letter: Letter, shown: str) -> None:
        self._letter = letter
        self._text = "\n".join((str(letter.author), shown, *(passage.text for passage in letter.passages)))

    def has(self, phrase: str) -> bool:
        """Whether the mail has these very words, as it must for a name."""
        return bool(fold(phrase)) and f" {fold(phrase)} " in self._folded and self.supports(phrase)

    def supports(self, text: str) -> bool:
        """Whether each number, address, code and name in a text is in the mail."""
        lower = self._text.lower()
        return (
            all(_plain(number) in self._numbers for number in _NUMBER.findall(text))
            and all(f" {fold(run)} " in self._folded for run in _DIGIT_GROUPS.findall(text))
            and all(address.rstrip(".,;:!?").lower() in lower for address in _ADDRESS.findall(text))
            and all(sign in self._text for sign in "$€£¥%" if sign in text)
            and all(self._knows(match) for match in _WORD.finditer(text))
        )

    def is_about_the_mail(self, text: str) -> bool:
        """A model that has lost its way repeats the task or itself, and so shares few words with the mail."""
        words = [word for word in fold(text).split() if len(word) > 3]
        shared = {word for word in words if word[:_STEM] in self._stems}
        return bool(shared) and 4 * len(shared) >= len(words)

    def _knows(self, match: re.Match[str]) -> bool:
        word, folded = match[0], fold(match[0])
        if word.isdigit() or _NOT_A_NAME.fullmatch(folded):
            return True
        if not word.isalpha() or word.isupper():
            return f" {folded} " in self._folded or bool(re.fullmatch(r"\d+(?:st|nd|rd|th|am|pm|h)", folded))
        if not word[0].isupper() or folded[:_STEM] in self._stems or folded.removesuffix("s") in self._stems:
            return True
        before = match.string[: match.start()]
        if _SENTENCE_START.search(before):
            return not _AS_A_SUBJECT.match(match.string, match.end())
        # German gives every noun a capital, so there only a second capital in a row marks a name.
        previous = before.split()[-1:]
        follows_a_name = bool(previous) and previous[0][0].isupper() and len(previous[0]) > 3
        return language_of(self._letter.body) == "de" and not follows_a_name

    @cached_property
    def _folded(self) -> str:
        return f" {fold(self._text)} "

    @cached_property
    def _stems(self) -> set[str]:
        return {word[:_STEM] for word in self._folded.split()}

    @cached_property
    def _numbers(self) -> set[str]:
        numbers = set(_NUMBER.findall(self._text))
        dates = (number.split(".") for number in numbers if re.fullmatch(r"\d\d?\.\d\d?\.\d+", number))
        return {_plain(number) for number in numbers.union(*dates)}


def _plain(number: str) -> str:
    return re.sub(r"\D", ".", number).removesuffix(".00").removeprefix("0" if len(number) == 2 else "")
