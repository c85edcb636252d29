"""Any field, read by its type and its labels. This is all that a user's own module needs."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice

from inboxos.extract.compact import sentences, shorten
from inboxos.extract.finance.draft import MOST_OPTIONS, Finding
from inboxos.extract.finance.names import tidy_name
from inboxos.extract.letter import Letter, is_free_mail
from inboxos.extract.values.amounts import find_amounts
from inboxos.extract.values.candidate import Candidate, Passage
from inboxos.extract.values.codes import find_codes
from inboxos.extract.values.contacts import find_emails, find_phones
from inboxos.extract.values.currencies import currencies_of
from inboxos.extract.values.dates import find_dates
from inboxos.extract.values.days import find_named_days
from inboxos.extract.values.labels import Words, fold, labelled
from inboxos.extract.values.layout import cells_of, lines_of
from inboxos.extract.values.links import find_links
from inboxos.extract.values.people import GREETING, domain_in, domain_name, looks_like_a_person, organisation_of
from inboxos.extract.values.references import find_references
from inboxos.modules import Field
from inboxos.rows import FieldType

LONGEST_LINE = 120
LONGEST_SUMMARY = 280
MOST_LINKS = 8
_MOST_SENTENCES = 200
_INSTANT = re.compile(r"\b(?:19|20)\d\d-\d\d-\d\dT\d\d:\d\d(?::\d\d)?(?:Z|[+-]\d\d:\d\d)")
_PLEASANTRY = Words("""
hope you, hope this, hope all, how are you, hoffe, geht es, espère que, espero que, spero che, hoop dat
""")


def read_field(field: Field, letter: Letter) -> Finding:
    labels = Words(field.labels or [field.name.replace("_", " ")])
    if field.type in (FieldType.LINE, FieldType.TEXT):
        found = [each for passage in letter.passages for each in _after_labels(passage, labels)]
        return Finding(found[0] if found else _fallback(field, letter), guess=not found and field.fallback != "sender")
    if field.type is FieldType.CHOICE:
        named = [each for choice in field.choices for each in _lines_with(letter, Words([choice]), choice)]
        titled = [each for each in named if each.passage.name == "subject"]
        return choose(field.name, labelled(named, labels) or titled or named)
    if field.type is FieldType.FLAG:
        return Finding(next(iter(_lines_with(letter, labels, "true")), None))
    if field.type is FieldType.LINKS:
        links = find_links(letter.links)
        return link_list(letter, labelled(links, labels, reach=8) if field.labels else links)
    if field.type is FieldType.LINK:
        links = find_links(letter.links)
        return replace(choose(field.name, labelled(links, labels, reach=8), links), doubt="")
    found = [each for passage in letter.passages for each in _FINDERS[field.type](passage)]
    # A phone, an address or a currency is what it looks like. Any other value needs its label.
    plain = field.type in (FieldType.PHONE, FieldType.EMAIL, FieldType.CURRENCY) and not field.labels
    return choose(field.name, labelled(found, labels) or (found if plain else []), found)


def choose(name: str, likely: Sequence[Candidate], others: Iterable[Candidate] = ()) -> Finding:
    """The first likely candidate, in doubt if another likely one differs. The others are there for a model."""
    options: dict[str, Candidate] = {}
    for candidate in (*likely, *others):
        for value in (candidate.value, *candidate.others):
            options.setdefault(value, replace(candidate, value=value))
        if len(options) >= MOST_OPTIONS:
            break
    if not likely:
        return Finding(rivals=tuple(options.values()))
    several = any(candidate.value != likely[0].value for candidate in likely)
    doubt = f"The mail has several values for {name}." if several else likely[0].doubt
    return Finding(likely[0], tuple(options.values()), doubt)


def link_list(letter: Letter, links: Sequence[Candidate]) -> Finding:
    chosen = links[:MOST_LINKS]
    words = " | ".join(link.words for link in chosen)
    return Finding(letter.quote("\n".join(link.value for link in chosen), words) if chosen else None)


def days_to_come(passage: Passage) -> list[Candidate]:
    """The dates from that of the mail on."""
    sent = passage.sent.isoformat() if passage.sent else ""
    return [day for day in _find_days(passage, ahead=True) if day.value >= sent]


def _find_days(passage: Passage, *, ahead: bool = False) -> list[Candidate]:
    return [*find_dates(passage, ahead=ahead), *find_named_days(passage)]


def domain_owner(letter: Letter) -> Candidate | None:
    """The name of the sender's domain, as the mail spells it if it does."""
    address = letter.author.address
    if is_free_mail(letter.author) or not domain_name(address):
        return None
    spelt = domain_in(letter.body.text, address)
    name = domain_name(address).replace("-", " ").title()
    return letter.quote(spelt[0]) if spelt else letter.quote(name, address, "From")


def _sender(letter: Letter) -> Candidate | None:
    name = tidy_name(organisation_of(letter.author))
    spelt = domain_in(letter.body.text, letter.author.address)
    if not name or (spelt and looks_like_a_person(letter.author)):
        return domain_owner(letter) or (letter.quote(name, place="From") if name else None)
    return letter.quote(name, str(letter.author), "From")


def own_sentences(paragraphs: Iterable[str]) -> list[str]:
    """The first sentences that say something: no greeting, pleasantry, heading or signature."""
    texts = (text[opener.end() :] if (opener := GREETING.match(text)) else text for text in paragraphs)
    found = (sentence for text in texts for sentence in sentences(text))
    told = (each for each in found if each.count(" ") > (1 if each.endswith(tuple('.?!。…"”')) else 9))
    return list(islice((sentence for sentence in told if not _PLEASANTRY.within(fold(sentence[:40]))), _MOST_SENTENCES))


def summarise(letter: Letter, paragraphs: Sequence[str]) -> Candidate | None:
    """The first few sentences of these paragraphs."""
    text = ""
    for sentence in own_sentences(paragraphs) or paragraphs[:2]:
        if len(text) > LONGEST_SUMMARY / 3 and len(text) + len(sentence) > LONGEST_SUMMARY:
            break
        text = f"{text} {sentence}".strip()
    return letter.quote(shorten(text, LONGEST_SUMMARY)) if text else _subject(letter)


def _subject(letter: Letter) -> Candidate | None:
    return letter.quote(shorten(letter.subject, LONGEST_LINE), place="subject") if letter.subject else None


def _fallback(field: Field, letter: Letter) -> Candidate | None:
    if field.fallback == "opening":
        return summarise(letter, letter.paragraphs)
    return {"sender": _sender, "subject": _subject}[field.fallback](letter) if field.fallback else None


def _after_labels(passage: Passage, labels: Words) -> Iterable[Candidate]:
    """What follows a label and a colon or a cell's edge, or stands on the line below a label."""
    rows = [
        cells for line in lines_of(passage.text) if (cells := cells_of(re.sub(r":(?!/|\d\d)", "\t", line, count=1)))
    ]
    for cells, below in zip(rows, [*rows[1:], []], strict=False):
        for index, cell in enumerate(cells):
            if len(cell) < 60 and labels.pattern.fullmatch(fold(cell)):
                is_heading = len(below) == len(cells) > 2 or len(cells) == 1
                for value in below[index : index + 1] if is_heading else cells[index + 1 : index + 2]:
                    yield Candidate(value=shorten(value, LONGEST_LINE), words=f"{cell} {value}", passage=passage)


def _lines_with(letter: Letter, words: Words, value: str) -> list[Candidate]:
    found = []
    for passage in letter.passages:
        for number, line in enumerate(lines_of(passage.text)):
            if match := words.pattern.search(folded := fold(line)):
                label = folded[max(0, match.start() - 80) : match.start()]
                found.append(Candidate(value=value, words=line, passage=passage, line=number, label=label))
    return found


def _find_currencies(passage: Passage) -> list[Candidate]:
    found = []
    for amount in find_amounts(passage):
        if amount.unit:
            codes, sure = currencies_of(amount.unit, passage)
            doubt = "" if sure else f"{amount.unit} may be one of several currencies."
            found.append(replace(amount, value=codes[0], others=codes[1:], doubt=doubt))
    return found


def _find_instants(passage: Passage) -> list[Candidate]:
    """Only what is written with its zone is an instant."""
    return [
        Candidate(value=match[0], words=f"{label}{match[0]}", passage=passage, line=number, label=label)
        for number, line in enumerate(lines_of(passage.text))
        for match in _INSTANT.finditer(line)
        for label in [line[max(0, match.start() - 80) : match.start()]]
    ]


_FINDERS: dict[FieldType, Callable[[Passage], list[Candidate]]] = {
    FieldType.AMOUNT: find_amounts,
    FieldType.CURRENCY: _find_currencies,
    FieldType.DATE: _find_days,
    FieldType.TIME: _find_instants,
    FieldType.REFERENCE: find_references,
    FieldType.CODE: find_codes,
    FieldType.PHONE: find_phones,
    FieldType.EMAIL: find_emails,
}
