"""What the model is shown of a mail: its own words, and of a long one the passages that matter."""

from collections.abc import Iterable
from dataclasses import dataclass

from inboxos.extract.compact import URL, sentences, shorten
from inboxos.extract.letter import Letter
from inboxos.extract.values.candidate import Candidate

_GAP = "[…]"
_LONGEST_PIECE = 300


@dataclass(frozen=True)
class Excerpt:
    text: str
    note: str = ""  # For Evidence, when something was left out.


def make_excerpt(letter: Letter, room: int, *, leads: Iterable[str], options: Iterable[Candidate]) -> Excerpt:
    """Up to `room` characters: the sentences that `leads` begin, then the start. The options' words are always shown."""
    texts = [*letter.paragraphs, *(line for file in letter.files for line in _lines(file.name, file.text))]
    pieces = [(sentence, index > 0) for text in texts for index, sentence in enumerate(sentences(text))]
    starts = tuple(lead[:40] for lead in leads)
    quotes = list(dict.fromkeys(" ".join(option.words.split())[-100:] for option in options))
    chosen: dict[int, str] = {}
    left = room - min(room // 2, sum(map(len, quotes)))
    for index in sorted(range(len(pieces)), key=lambda index: index > 1 and not pieces[index][0].startswith(starts)):
        if left < 40:
            break
        chosen[index] = shorten(pieces[index][0], min(left, max(_LONGEST_PIECE, room // 3)))
        left -= len(chosen[index]) + 1
    body = ""
    for index, (_, runs_on) in enumerate(pieces):
        if index in chosen:
            body += (" " if runs_on else "\n") + chosen[index]
        elif index - 1 in chosen:
            body += f" {_GAP}"
    flat = " ".join(body.split())
    body += "".join(f"\n{quote}" for quote in quotes if quote not in flat)
    shown, whole = sum(map(len, chosen.values())), sum(len(piece) for piece, _ in pieces)
    note = f"The model was shown chosen passages: {shown:,} of {whole:,} characters." if shown < whole else ""
    return Excerpt(f"From: {letter.author.name or letter.author.address}\nSubject: {letter.subject}{body}", note)


def _lines(name: str, text: str) -> list[str]:
    return [f"File {name}:", *filter(None, (" ".join(line.split()) for line in URL.sub("", text).split("\n")))]
