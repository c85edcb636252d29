"""Who the other party is, and which way the money goes."""

import re
from collections import Counter
from collections.abc import Iterator

from inboxos.extract.finance.draft import Finding
from inboxos.extract.finance.issuers import HEAD_POINTS, buyer_of, issuers_of, named_after
from inboxos.extract.finance.names import name_key, tidy_name
from inboxos.extract.finance.papers import Paper
from inboxos.extract.finance.words.facts import DEPARTMENTS, MERCHANT, SELLER_ONLY
from inboxos.extract.finance.words.papers import INCOMING, SELF_BILLED, TO_YOU
from inboxos.extract.routing.words import FREE_MAIL
from inboxos.extract.values.candidate import Candidate
from inboxos.extract.values.currencies import UNIT
from inboxos.extract.values.labels import fold
from inboxos.extract.values.layout import cells_of, lines_of
from inboxos.extract.values.people import domain_name, looks_like_a_person, organisation_of
from inboxos.mail.model import Address

_HEAD = 1_500  # Characters in which a notice says what happened.
_MONEY = rf"(?:{UNIT} ?)?\d[\d.,]*(?: ?{UNIT}){{0,2}}"
_NAME = (
    r"(?P<name>(?!(?i:your?|the|our|us|my|ihre?|votre|su|tu|uw|je)\b)(?![a-z]+ [a-z]|\d+\W)[^\W_][^\n\t(<\[#]{1,60}?)"
    r"(?= ?[\n\t(<\[#]|[.!,]?$|[.!] | (?:for|on|has|was|is|using|with|via|gesendet|autorisiert|gezahlt|[-–|·]) |"
    rf" (?:gesendet|autorisiert)\b| {UNIT}|: )"
)
_PAID_TO = re.compile(
    r"(?i:(?:payment|transaction|donation|zahlung|paiement|pago|pagamento|betaling|sent|paid|donated|authori[sz]ed|envoyé|payé"
    r"|enviado|pagado|pagou|inviato|pagato|betaald|płatność|betalning)"
    r"(?: (?:of|a total of|über|von|in höhe von|de|di|van))?"
    rf"(?: {_MONEY})? "
    r"(?:(?:is |was |has been )?(?:on its way|sent|made) to|to|an|à|a|aan|en faveur de|a favor de|para|dla|till?"
    rf"|successful for(?! invoice| order))) {_NAME}"
)
_PAID = re.compile(rf"(?m)^You paid (?=[A-Z][a-z]){_NAME}")
_SPENT_AT = re.compile(  # A card's statement names the merchant in capitals.
    r"\d\b[^.\n]{0,50}? (?:at|bei|chez|en|presso|bij) (?P<name>[A-Z][A-Z\d&*'.-]{2,}(?:\s[A-Z\d&*'.-]+\b|\s&){0,6})"
)
_ISSUED_BY = re.compile(
    r"(?i:(?:receipt|invoice|refund|bill|rechnung|beleg|quittung|rückzahlung|erstattung|factuur|terugbetaling)"
    rf"(?: \S{{0,30}}\d\S{{0,30}})? (?:from|von|van)"
    rf"|(?:remboursement|reembolso|rimborso) (?:de la part de|de|da)) {_NAME}"
)
_PAID_BY = re.compile(
    rf"(?i:{_MONEY}|payment|received|money|zahlung|erhalten) (?:from|von|de la part de|de|da|van) {_NAME}"
)
_SENT_YOU = re.compile(
    r"(?m)^(?:[^\n,]{0,40}, )?(?!We\b|You)(?P<name>[A-Z][^\n\t(]{1,60}?)(?: \(\S+\))? "
    r"(?:(?:has )?(?:just )?(?:sent you|paid you|(?<=has )refunded)"
    r"|hat (?:Ihnen|dir)|vous a envoyé|[lt]e ha enviado|ti ha inviato|heeft (?:u|je))\b"
)


def find_parties(paper: Paper, kind: str, owners: frozenset[str]) -> tuple[Finding, bool]:
    """The counterparty, and whether the owner is the one who sells."""
    if paper.is_file:
        return _of_file(paper, owners)
    if is_sent_by_owner(paper, owners):
        return _finding(buyer_of(paper), *_recipients(paper, owners)), True
    if kind in ("payment", "receipt", "order") and _is_paid_in(paper):
        return _finding(*_matches(paper, _SENT_YOU, _PAID_BY), buyer_of(paper), sender_name(paper)), True
    named = [*_matches(paper, _ISSUED_BY, _PAID_TO)] if kind != "order" else []
    named += named_after(paper, MERCHANT + SELLER_ONLY if kind == "payment" else MERCHANT)
    if kind == "payment" and not named:
        named += _matches(paper, _PAID, _SPENT_AT)
    if kind == "refund":
        named += _matches(paper, _SENT_YOU, _PAID_BY)
    if paper.is_forward or not paper.sender.address:
        named += issuers_of(paper)
    # A subject may cut a name short, so the spelling that the mail uses most wins.
    counts = Counter(name_key(name.value) for name in named)
    return _finding(
        *sorted(named, key=lambda name: ("@" in name.value, -counts[name_key(name.value)])), sender_name(paper)
    ), False


def _is_paid_in(paper: Paper) -> bool:
    head = fold(f"{paper.subject} {paper.passage.text[: _HEAD // 3]}")
    before_amount = (re.match(r" (?:\w{1,3} )?\d", head[match.end() :]) for match in TO_YOU.pattern.finditer(head))
    return (
        INCOMING.within(head)
        or any(before_amount)
        or bool(re.match(rf"(?i:payment (?:received )?from) {_NAME}", paper.subject))
    )


def _of_file(paper: Paper, owners: frozenset[str]) -> tuple[Finding, bool]:
    issuers, buyer = issuers_of(paper), buyer_of(paper)
    sent = is_sent_by_owner(paper, owners)
    sells = bool(issuers) and is_owner(issuers[0].value, paper, owners)
    if sells or (sent and not (buyer and is_owner(buyer.value, paper, owners))):
        others = [name for name in issuers if not is_owner(name.value, paper, owners)]
        finding = _finding(buyer, *(others if sells else []), *_recipients(paper, owners))
        is_sure = sells or any(owner in paper.passage.text[:400].lower() for owner in owners) or not issuers
        return Finding(
            finding.best, finding.rivals, "" if is_sure else "The owner sent it, but may not have issued it."
        ), True
    sender = None if paper.sender.address in owners else sender_name(paper)
    if SELF_BILLED.within(paper.folded[:200]) and not sent:
        return _finding(buyer, sender), True  # The customer writes it in the seller's name.
    addressed = {name_key(name) for each in paper.recipients for name in (each.name, domain_name(each.address))}
    issuers = [name for name in issuers if name_key(name.value) not in addressed]
    if announced := _announced_issuer(paper, owners):
        return _finding(announced, *issuers, sender), False
    if sender and _is_own_paper(paper, sender.value, issuers) and not issuers_of(paper, above=HEAD_POINTS):
        return _finding(sender, *issuers), False
    return _finding(*issuers, sender), False


def _announced_issuer(paper: Paper, owners: frozenset[str]) -> Candidate | None:
    """The name in a subject such as "Invoice 12 from Kite Books", if the file has it too."""
    match = _ISSUED_BY.search(paper.subject)
    if not match or is_owner(match["name"], paper, owners):
        return None
    key = name_key(match["name"])
    cells = (cell for line in lines_of(paper.passage.text)[:60] for cell in cells_of(line[:400]))
    return next((paper.quote(cell) for cell in cells if name_key(cell) == key), None)


def _is_own_paper(paper: Paper, sender: str, issuers: list[Candidate]) -> bool:
    """Whether a firm sends a file of its own: the file names it, or it has its own domain and speaks of no other."""
    if paper.is_forward or not paper.sender.name or looks_like_a_person(paper.sender):
        return False
    subject = fold(paper.subject)
    is_announced = fold(sender) not in subject and any(fold(name.value) in subject for name in issuers)
    is_brand = name_key(sender) == name_key(domain_name(paper.sender.address))
    return not is_announced and (is_brand or fold(sender) in paper.folded)


def is_sent_by_owner(paper: Paper, owners: frozenset[str]) -> bool:
    to_others = any(recipient.address not in owners for recipient in paper.recipients)
    return paper.sender.address in owners and to_others and not paper.is_forward


def is_owner(name: str, paper: Paper, owners: frozenset[str]) -> bool:
    """Whether the name is the owner's, by their domains, their mailboxes and the name that they send under."""
    key = name_key(name)
    own = {name_key(paper.sender.name)} if paper.sender.address in owners else set()
    own |= {
        name_key(domain_name(owner)) for owner in owners if not FREE_MAIL.pattern.fullmatch(fold(domain_name(owner)))
    }
    mailboxes = {name_key(owner.partition("@")[0]) for owner in owners}
    return bool(key) and (key in own | mailboxes or any(len(word) > 6 and key.startswith(word) for word in own))


def sender_name(paper: Paper) -> Candidate | None:
    name = _name_of(paper.sender)
    return paper.quote(name, str(paper.sender), "From header") if name else None


def _name_of(address: Address) -> str:
    """Its name without words such as "Billing", or else the name of its domain."""
    words = re.split(r" via | [-–|] |[(\[]", organisation_of(address))[0].split()
    while words and DEPARTMENTS.pattern.fullmatch(fold(" ".join(words[-1:]))):
        words.pop()
    while words and DEPARTMENTS.pattern.fullmatch(fold(words[0])) and words[0] != "The":
        words.pop(0)
    domain = domain_name(address.address)
    if fold(" ".join(words)) in ("", "no reply", "do not reply"):
        return address.address if FREE_MAIL.pattern.fullmatch(fold(domain)) else domain
    return " ".join(words)


def _recipients(paper: Paper, owners: frozenset[str]) -> list[Candidate]:
    others = [each for each in paper.recipients if each.address not in owners]
    return [paper.quote(_name_of(each), str(each), "To header") for each in others[:1]]


def _matches(paper: Paper, *patterns: re.Pattern[str]) -> Iterator[Candidate]:
    for place, text in (("", paper.passage.text[:_HEAD]), ("subject", paper.subject)):
        for pattern in patterns:
            match = pattern.search(text.replace("\xa0", " "))
            if match:
                yield paper.quote(match["name"].removesuffix("..."), match[0], place)


def _finding(*names: Candidate | None) -> Finding:
    found = [name for name in names if name and tidy_name(name.value)]
    return Finding(found[0], tuple(found[1:])) if found else Finding()
