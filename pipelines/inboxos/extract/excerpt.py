"""What the model is shown of a mail: its own words, and of a long one the passages that matter."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from inboxos.extract.compact import URL, sentences, shorten
from inboxos.extract.fields.crm import above_signature, find_requests
from inboxos.extract.fields.intel import editorial
from inboxos.extract.letter import Letter
from inboxos.extract.values.candidate import Candidate

# Characters of the body. On a CPU, reading them is most of a model's time.
ROOM_TO_CHOOSE = 500
ROOM_TO_WRITE = 800
ROOM_TO_OBEY = 6_000  # Under the user's own prompt, which may ask for anything.
_SHORTEST_PIECE = 40
_LONGEST_QUOTE = 80
_GAP = "[…]"


@dataclass(frozen=True)
class Excerpt:
    text: str
    note: str = ""  # For Evidence, when something was left out.


@dataclass(frozen=True, slots=True)
class _Piece:
    text: str
    opens_a_line: bool


def make_excerpt(letter: Letter, modules: Collection[str], options: Iterable[Candidate], room: int) -> Excerpt:
    """The sentences that matter most to these modules, in the mail's order, and the words of every option."""
    own = above_signature(letter) if "crm" in modules and room < ROOM_TO_OBEY else letter.paragraphs
    texts = [*own, *(line for file in letter.files for line in _lines(file.name, file.text))]
    pieces = [_Piece(sentence, not index) for text in texts for index, sentence in enumerate(sentences(text))]
    quotes = list(dict.fromkeys(" ".join(URL.sub("", option.words).split())[-_LONGEST_QUOTE:] for option in options))
    whole = sum(len(piece.text) for piece in pieces)
    chosen = dict(enumerate(piece.text for piece in pieces))
    if whole > room:
        chosen = _choose(pieces, _leads(letter, modules), room - min(room // 2, sum(map(len, quotes))))
    body = ""
    for index, piece in enumerate(pieces):
        if index in chosen:
            body += ("\n" if piece.opens_a_line or not body else " ") + chosen[index]
        elif index - 1 in chosen:
            body += f" {_GAP}"
    flat = " ".join(body.split())
    body += "".join(f"\n{quote}" for quote in quotes if quote not in flat)
    note = f"The model was shown chosen passages: {len(body):,} of {whole:,} characters." if whole > room else ""
    return Excerpt(f"From: {letter.author.name or letter.author.address}\nSubject: {letter.subject}{body}", note)


def _leads(letter: Letter, modules: Collection[str]) -> list[str]:
    """Of a newsletter, the first sentence of each story. Of a person's mail, what it asks for."""
    if "intel" in modules:
        return [sentences(text)[0] for text in editorial(letter)]
    return find_requests(letter)[:3] if "crm" in modules else []


def _choose(pieces: list[_Piece], leads: list[str], room: int) -> dict[int, str]:
    """The leads, then the mail from its start."""
    ranks = {lead: rank for rank, lead in enumerate(leads)}
    chosen: dict[int, str] = {}
    longest = room // 3
    for index in sorted(
        range(len(pieces)), key=lambda index: ranks.get(pieces[index].text.lstrip("-*•# "), len(leads))
    ):
        text = shorten(pieces[index].text, min(room, longest))
        if text not in chosen.values():
            chosen[index] = text
            room -= len(text) + 1 + len(_GAP) * (index - 1 not in chosen)
        if room < _SHORTEST_PIECE:
            break
    return chosen


def _lines(name: str, text: str) -> list[str]:
    return [f"File {name}:", *filter(None, (" ".join(line.split()) for line in URL.sub("", text).split("\n")))]
