"""Phone numbers and email addresses, as they are written."""

import re

from inboxos.extract.values.candidate import Candidate, Passage
from inboxos.extract.values.labels import Words, fold
from inboxos.extract.values.layout import place, spots
from inboxos.extract.values.scan import all_spots

_PHONE = re.compile(
    r"(?<![\w/+$€£#=-])(?<!\d[., ])(?<!\d\) )(?<!\d\))(?:\(?\+\d{1,3}\)?[ .-]?)?(?:\(\d{1,5}\)[ .-]?)?"
    r"\d{1,12}(?:(?: ?[/\u2010-\u2013-] ?|[ .\xa0\u202f])\d{1,9}){0,6}(?![\d@%]|[,:]\d| ?[€$£])"
)
_PHONE_SHAPE = re.compile(r"\(?\+|\(\d|0\d{1,4}\D|(?:1\D)?\d{3}\D\d{3}\D\d{4}$|[6-9]\d\d(?: \d{3} \d{3}|(?: \d\d){3})$")
_DATE = re.compile(r"\d\d?([./-])\d\d?\1\d\d(?:\d\d)?\b(?!\1\d)|\d{4}-\d\d-\d\d\b")
_ZIP = re.compile(r"[1-9]\d{4}-\d{4}")
_PHONE_LABEL = Words("""
tel*, *phone, ph, mobil*, mob, cell*, direct*, office, call, reach, fon, handy, durchwahl, erreich*, portable, fixe,
joindre, móvil, tfno, tlf, llam*, chiam*, bel, bellen, bereikbaar, gsm, whatsapp, t, m, p, d, o, c, telemóvel, tlm,
celular, kom, komórka, puh*, ring, växel, direkt*, ligne, dial
""")
_OTHER_LABEL = Words("""
*fax, f, facsimile, iban, vat, ust, idnr, siret, siren, iva, cif, nif, kvk, btw, hrb, account, konto, order, invoice,
id, ref, passcode, pin, tracking, faks, nip, regon, krs, cnpj, nipc, cvr, org nr, orgnr, tunnus, bankgiro, abn,
company no, company number, registered no, licence, license, conference line, conference call, dial in, dial in number,
call in number, bridge, access code, po
""")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}")


def find_phones(passage: Passage) -> list[Candidate]:
    """Numbers that look like a phone's or are labelled as one, in reading order. A fax is left out."""
    found = (place(passage, spot, spot.match[0]) for spot in spots(passage, _PHONE, _is_phone))
    return [candidate for candidate in found if not _is_called_fax(candidate)]


def _is_called_fax(number: Candidate) -> bool:
    """By the word after it, unless that is the label of the next number."""
    is_next_label = ":" in number.after or (_PHONE_LABEL.gap(fold(number.label)) == 0 and fold(number.after) != "fax")
    return fold(number.after).split()[:1] == ["fax"] and not is_next_label


def _is_phone(match: re.Match[str]) -> bool:
    if not 7 <= sum(map(str.isdigit, match[0])) <= 15 or _DATE.match(match[0]) or _ZIP.fullmatch(match[0]):
        return False
    before = fold(match.string[max(0, match.start() - 30) : match.start()])
    phone, other = (gap if gap is not None else 9 for gap in (_PHONE_LABEL.gap(before), _OTHER_LABEL.gap(before)))
    if other <= min(1, phone) or re.search(
        r"\b[a-z]{2}\d\d(?: \w{4})*$", before
    ):  # The latter is the start of an IBAN.
        return False
    return phone <= 2 or bool(_PHONE_SHAPE.match(match[0]))


def find_emails(passage: Passage) -> list[Candidate]:
    return [place(passage, spot, spot.match[0].lower()) for spot in all_spots(passage, _EMAIL)]
