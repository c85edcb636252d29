"""The names that a document gives: who issued it, and whom to."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from inboxos.extract.finance.kinds import kind_in
from inboxos.extract.finance.names import LEGAL_FORM, name_key
from inboxos.extract.finance.papers import Paper
from inboxos.extract.finance.words.facts import (
    ATTENTION,
    BANK,
    BUYER,
    DATE,
    MAKER,
    NO_NAME,
    NUMBER,
    REGISTER,
    SELLER,
    SLIP,
)
from inboxos.extract.routing.words import FREE_MAIL
from inboxos.extract.values.candidate import Candidate
from inboxos.extract.values.labels import Words, fold
from inboxos.extract.values.layout import cells_of, lines_of
from inboxos.extract.values.people import domain_name

_MOST_LINES = 400
_COMPANY = re.compile(
    r"(?<![\w@./-])(?!For )"
    r"(?:[^\W_a-z][\w&'’.-]{0,30},? (?:(?:&|and|und|of|et|y|de|del|des|du|di|van|der|la|le) ){0,2}){1,5}?"
    rf"(?:[-–] |\([A-Z][\w ]{{1,20}}\) )?{LEGAL_FORM}(?![\w-]|\.? (?:GST|VAT|[Tt]ax)\b)"
)
_DOMAIN = re.compile(r"(?i)(?:@|www\.|https?://)((?:[a-z0-9-]{1,40}\.){1,4}[a-z]{2,10})\b")
_ADDRESSEE = re.compile(
    r"(?:[A-Z]\.(?! [A-Z]\w{3,} [A-Z]\w{3,})|Mrs?\.?|Ms\.?|Herrn?|Frau|Mme|Monsieur|Madame|Dhr\.|Mevr\.|Sra?\.)(?: |$)"
)
_PIECES = re.compile(r" [-–|·•●] |, |: ")
_NAME_LABEL = re.compile("^(?:Name|Nom|Nombre|Naam|Denominazione|Ragione sociale) ?:")
_NO_NAME = BUYER + SELLER + DATE + NO_NAME
_OTHER_FIRM = BANK + MAKER
_PAYEE = re.compile(r"(?i:payable to|on behalf of|à l['’]ordre de|t\.n\.v\.) ((?:[A-Z]\. )?(?:[A-Z][\w&'’-]+ ?){1,5})")
HEAD_POINTS = 2  # For standing first, as the addressee may too.


def _lines(paper: Paper) -> list[list[str]]:
    lines = [line[:400] for line in lines_of(paper.passage.text) if line.strip()]
    return [cells_of(line) for line in (lines if len(lines) < _MOST_LINES else lines[: _MOST_LINES - 50] + lines[-50:])]


def _is_name(text: str) -> bool:
    folded = fold(text)
    words = folded.split()
    is_label = text.endswith(":") or not words or _NO_NAME.pattern.match(folded) or NUMBER.pattern.fullmatch(words[-1])
    return len(words) < 8 and len(folded) > 1 and not (is_label or re.search(r"\d\d|@", text) or kind_in(text))


def named_after(paper: Paper, labels: Words) -> Iterator[Candidate]:
    """The names that follow one of these labels: after its colon, in the next cell, or below it."""
    lines = _lines(paper)
    slip = next((number for number, cells in enumerate(lines) if cells and SLIP.pattern.fullmatch(fold(cells[0]))), 0)
    for number, cells in enumerate(lines):
        for index, cell in enumerate(cells):
            label, _, rest = cell.partition(":")
            if 0 < slip < number and fold(label) == "to":
                continue  # A slip is addressed to the issuer.
            if len(label) < 40 and labels.pattern.fullmatch(fold(label)):
                beside = cells[index + 1 : index + 2] if len(cells) == 2 and ":" in cell else []
                below = [row[index] for row in lines[number + 1 : number + 3] if index < len(row)]
                for text in (rest, *beside, *below[:1], *cells[index + 1 : index + 2], *below[1:]):
                    name = re.split(r", (?!Inc|L)| [(<]| \S+@", _NAME_LABEL.sub("", text))[0].strip()
                    if _is_name(name):
                        yield paper.quote(name, f"{label} {name}")
                        break


def buyer_of(paper: Paper) -> Candidate | None:
    return next(named_after(paper, BUYER), None)


def issuers_of(paper: Paper, *, above: int = 0) -> list[Candidate]:
    """The names that may be the issuer's, the likeliest first.

    An issuer is labelled as one, has a legal form, owns the document's web address, and stands at its head and foot.
    """
    lines = _lines(paper)
    names: dict[str, Candidate] = {}
    scores: Counter[str] = Counter()

    def vote(name: str, points: int) -> None:
        if key := name_key(name):
            names.setdefault(key, paper.quote(name))
            scores[key] += points

    for seller in list(named_after(paper, SELLER))[:1]:
        vote(seller.value, 6)
    if payee := _PAYEE.search(paper.passage.text):
        vote(payee[1], 6)
    companies = [
        (number, match[0])
        for number, cells in enumerate(lines)
        for cell in cells
        for match in _COMPANY.finditer(cell)
        if not _OTHER_FIRM.within(fold(cell[: match.end()][-50:]))
        and not match[0].split()[-2].isdigit()  # 1234 AB: a postcode.
    ]
    for name in dict.fromkeys(name for _, name in companies):
        places = [number for number, other in companies if other == name][:9]
        at_foot = places[-1] > max(len(lines) - 10, 0.6 * len(lines))
        registered = any(REGISTER.within(fold(" ".join(lines[place]))) for place in places)
        vote(name, 3 + (len(places) > 1) + 3 * at_foot + 3 * registered)
    heads = [piece for cells in lines[:6] for cell in cells if _is_name(piece := _PIECES.split(cell)[0])]
    for head in [head for head in heads if not _ADDRESSEE.match(head)][:1]:
        vote(head, HEAD_POINTS + any(REGISTER.within(fold(" ".join(cells))) for cells in lines[:6]))
    _vote_by_domain(paper, lines, names, scores)
    buyers = [buyer.value for buyer in named_after(paper, BUYER)][:4]
    buyers += [
        above[0] for above, cells in pairwise(lines[:30]) if above and ATTENTION.pattern.match(fold("".join(cells[:1])))
    ]
    for key in {name_key(name) for buyer in buyers for name in (buyer, buyer.rpartition(" ")[2])} & scores.keys():
        scores[key] -= 6  # A surname may have a domain.
    return [names[key] for key, score in scores.most_common(5) if score > above]


def _vote_by_domain(paper: Paper, lines: list[list[str]], names: dict[str, Candidate], scores: Counter[str]) -> None:
    own = {domain_name(recipient.address) for recipient in paper.recipients}
    written = [domain_name(domain.lower()) for cells in lines for cell in cells for domain in _DOMAIN.findall(cell)]
    domains = [
        each
        for each, _ in Counter(written).most_common(4)
        if each not in own and not FREE_MAIL.pattern.fullmatch(fold(each))
    ]
    pieces = {
        name_key(piece): piece
        for cells in reversed(lines)
        for cell in cells
        for piece in _PIECES.split(cell)
        if _is_name(piece)
    }
    for rank, domain in enumerate(dict.fromkeys([*domains, domain_name(paper.sender.address)])):
        key = name_key(domain)
        alike = [
            other
            for other in names
            if min(len(key), len(other)) > 2
            and (key in other or other in key or fold(names[other].value).split()[0] == key)
        ]
        if not alike and key and (key in pieces or domain in domains):
            names[key] = paper.quote(pieces.get(key, domain))
            alike = [key]
        for other in alike:
            scores[other] += 5 if rank == 0 else 4
