"""A person's mail: who wrote, from the From header and the signature, and what they ask for."""

import re
from dataclasses import replace

from inboxos.extract.compact import URL, paragraphs, shorten
from inboxos.extract.fields import words
from inboxos.extract.fields.generic import LONGEST_SUMMARY, choose, days_to_come, domain_owner, own_sentences, summarise
from inboxos.extract.finance.draft import Finding
from inboxos.extract.finance.names import LEGAL_FORM
from inboxos.extract.letter import Letter, is_free_mail
from inboxos.extract.values.candidate import Candidate
from inboxos.extract.values.contacts import find_phones
from inboxos.extract.values.labels import fold, labelled
from inboxos.extract.values.people import closing_line, domain_name, is_name, person_name

_TALLEST_SIGNATURE = 14
_WHOSE_PHONE = "The phone number may be someone else's."
_SEGMENT = re.compile(r"[|·•▪\t]|,(?! ?(?:Inc|LLC|Ltd|LLP|S\.[AL])\b)| [-–—/@] | (?:at|bei|chez|bij|presso) ")
_COMPANY = re.compile(rf".{{2,60}}[ ,]{LEGAL_FORM}\.?")


def read_crm(letter: Letter) -> dict[str, Finding]:
    lines = letter.body.text.split("\n")
    name = person_name(letter.author)
    start = _signature_start(lines, name)
    segments = _segments([line for line in lines[start:] if line][:_TALLEST_SIGNATURE], name, letter.author.address)
    company = _company(letter, [part for part in segments if part != name])
    role = next((part for part in segments if words.ROLE.within(fold(part)) and part != company.value), None)
    requests = find_requests(letter)
    phones = sorted(find_phones(letter.body), key=lambda phone: phone.line < start)
    address = letter.author.address
    return {
        "Contact": Finding(_contact(letter, name, segments)),
        "Email": Finding(letter.quote(address, place="From") if address else None),
        "Company": company,
        "Role": Finding(letter.quote(role) if role else None),
        "Phone": _phone(phones, start),
        "Summary": Finding(summarise(letter, above_signature(letter)), guess=True),
        "Next_Step": Finding(letter.quote(shorten(requests[0], LONGEST_SUMMARY)) if requests else None),
        "Follow_Up_Date": _follow_up(letter, requests),
    }


def above_signature(letter: Letter) -> list[str]:
    """The paragraphs of the message itself, with any postscript."""
    lines = letter.body.text.split("\n")
    start = _signature_start(lines, person_name(letter.author))
    postscript = [line for line in lines[start:] if re.match(r"(?i)p\.? ?[sd]\b", line) or line.endswith("?")]
    return paragraphs([*lines[:start], "", *postscript]) or list(letter.paragraphs)


def find_requests(letter: Letter) -> list[str]:
    """The sentences that ask for something; first those that are both worded as a request and put as a question."""
    ranked = []
    for sentence in own_sentences(letter.paragraphs):
        folded = fold(sentence)
        rank = words.REQUEST.within(folded) + sentence.endswith("?")
        if rank and not words.COURTESY.within(folded):
            ranked.append((rank, sentence))
    return [sentence for _, sentence in sorted(ranked, key=lambda pair: -pair[0])]


def _signature_start(lines: list[str], name: str) -> int:
    parts = fold(name).split()
    closing = closing_line(lines)
    for number in range(max(1, len(lines) - 40), len(lines)):
        line = fold(lines[number][:140]).split()
        if 0 < len(line) < 12 and (line == parts[:1] or _is_signed(parts, line[:4])):
            return number if closing is None else min(number, closing + 1)
    return len(lines) if closing is None else closing + 1


def _is_signed(name: list[str], line: list[str]) -> bool:
    """Whether the line holds the first and the last name, of which From may give one as an initial."""
    if len(name) < 2:
        return False
    ends = {name[0], name[-1]}
    return not ends.isdisjoint(line) and ends <= {*line, *(word[0] for word in line[:2])}


def _phone(phones: list[Candidate], signature_start: int) -> Finding:
    """The signature's, else one that the writer calls their own, else in doubt."""
    own = [
        phone
        for phone in phones
        if phone.line >= signature_start or phone.label.count(" ") < 2 or words.MY_NUMBER.within(fold(phone.label))
    ]
    own.sort(key=lambda phone: words.SWITCHBOARD.gap(fold(phone.label)) in (0, 1))
    return choose("Phone", own[:1] or [replace(each, doubt=_WHOSE_PHONE) for each in phones[:1]], phones)


def _segments(signature: list[str], name: str, address: str) -> list[str]:
    """The parts of a signature. In a table's cell its lines run together, so it is also cut at the names."""
    surname, company = re.escape(name.rpartition(" ")[2] or "@"), re.escape(domain_name(address)[:6] or "@")
    seams = rf"(?<={surname}) (?:[A-Z]{{4,5}} )?| (?=(?i:{company}))"
    segments = []
    for line in signature:
        for part in _SEGMENT.split(line) if len(line) < 240 else []:
            is_run_together = part.count(" ") > 3 and name in part and words.ROLE.within(fold(part))
            cut = re.split(seams, part) if is_run_together else [part]
            segments += [each.strip(" *_-") for each in cut]
    return [part for part in segments if 1 < len(part) < 70 and "@" not in part and not URL.search(part)]


def _contact(letter: Letter, name: str, segments: list[str]) -> Candidate | None:
    signed = next((part for part in segments[:2] if is_name(part) and " " in part), "")
    is_company = fold(name).replace(" ", "").startswith(domain_name(letter.author.address).replace("-", "") or "@")
    is_company = is_company or words.DESK.within(fold(name))
    is_abridged = any(len(part) == 1 for part in fold(name).split()[:2]) and len(signed) > len(name)
    is_fuller = signed.startswith(f"{name} ") or (is_abridged and _is_signed(fold(name).split(), fold(signed).split()))
    if signed and not words.ROLE.within(fold(signed)) and (not name or is_company or is_fuller):
        return letter.quote(signed)
    if name:
        return letter.quote(name, str(letter.author), "From")
    return letter.quote(segments[0]) if segments and is_name(segments[0]) else None


def _company(letter: Letter, segments: list[str]) -> Finding:
    key = "" if is_free_mail(letter.author) else domain_name(letter.author.address).replace("-", "")
    for part in segments:
        squeezed = fold(part).replace(" ", "")
        is_part = len(squeezed) > 2 and squeezed[:7] in key and not words.ROLE.within(fold(part))
        akin = len(key) > 2 and (key[:6] in squeezed or is_part)
        if _COMPANY.fullmatch(part) or (akin and part.count(" ") < 6 and not re.search(r"\.[a-z]{2,}$|:", part)):
            return Finding(letter.quote(part))
    return Finding(domain_owner(letter), guess=True)


def _follow_up(letter: Letter, requests: list[str]) -> Finding:
    """The day that a request names, else the first deadline to come."""
    days, asked = (days_to_come(passage) for passage in (letter.body, replace(letter.body, text="\n".join(requests))))
    likely = labelled(asked, words.DEADLINE, reach=2) or asked or labelled(days, words.DEADLINE, reach=2)
    return choose("Follow_Up_Date", likely[:1], days)
