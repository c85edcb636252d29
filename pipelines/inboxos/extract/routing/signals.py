"""What can be seen in a mail that bears on its kind. Each signal has a strength from 0 to 1."""

import re
from collections import Counter
from math import sqrt

from inboxos.extract.compact import URL, is_reply, without_sponsors
from inboxos.extract.context import Content
from inboxos.extract.letter import Letter, is_free_mail, is_robot
from inboxos.extract.routing import words
from inboxos.extract.routing.weights import SHARED_WITH_BULK_MAIL, SHARED_WITH_PEOPLE
from inboxos.extract.values.labels import Words, fold
from inboxos.extract.values.people import GREETING, closing_line, looks_like_a_person
from inboxos.mail.model import Mail

_SAMPLE = 8_000  # Characters of the mail's own words that are weighed.
_SHORT_MAIL = 120  # Words. In a longer mail each telling word counts for less.
_PRICE = re.compile(r"(?i)[$€£] ?\d[\d.,]{0,9}+(?! ?(?:[mb]illion|[mb]n?\b|mm\b))|\d ?(?:€|eur\b|kr\b|zł)(?! ?m)")
_PRICE_TAG = re.compile(
    r"(?i)\b(?:just|only|from|starting at|now|was|nur|ab|statt|dès|desde|solo|vanaf):? (?:[$€£] ?\d|[\d.,]{1,8} ?€)"
)
_RECEIPT_OF_READING = re.compile(
    r"(?i)(?:accepted|declined|tentative|read|not read|zugesagt|abgelehnt|gelesen|accepté|refusé|aceptado|rechazado"
    r"|accettato|rifiutato|geaccepteerd|geweigerd) ?:"
)
_ISSUE_NUMBER = re.compile(r"(?i)(?:#|\bn[°º]|\bn[or]\.) ?\d{1,3}\b|\b(?:19|20)\d\d\b|\d/\d\d?/\d\d")
_ISSUE_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d/\d\d?/\d\d|\d,? (?:19|20)\d\d\b|#\d")
_BULK_HEADERS = ("list-unsubscribe", "list-id", "x-campaign", "x-campaignid", "x-campaign-id", "x-mailing-id")
_DISCUSSION_HEADERS = ("mailing-list", "x-mailing-list", "x-beenthere", "x-mailman-version", "x-google-group-id")
_LIST_MANAGER = re.compile(r"(?:\bowner-[\w.-]{1,60}|-(?:owner|bounces?|admin|request))@|@lists?\.")
_LIST_TAG = re.compile(r"(?i)(?:re: ?)?\[(?!ext)[a-z][\w-]{1,30}\]")
_PATCH = re.compile(r"(?m)^(?:diff -|@@ -\d|RCS file: |(?:Modified|Added|Removed) Files:)")


def find_signals(
    content: Content, letter: Letter, owner_addresses: frozenset[str], *, signs_in: bool
) -> dict[str, float]:
    found = header_signals(content.mail) | _of_sender(letter) | _of_subject(letter) | _of_text(letter)
    found |= {f"label {fold(label).removeprefix('category ')}": True for label in content.labels}
    found["footer"] *= not found["reply"]  # Firms put one under every mail.
    is_bulk = bool(found["bulk headers"] or found["footer"])
    is_faceless = any(found[f"{kind} sender"] for kind in ("robot", "notice", "news", "offer", "role", "brand"))
    found["always"] = True
    found["sign-in code"] = signs_in
    found["from the owner"] = letter.author.address in owner_addresses
    found["person on a list"] = found["discussion list"] and found["person sender"]
    # A newsletter may go out through a list, but then it has a title, a number or a publisher's name.
    is_published = any(found[name] for name in ("news subject", "news sender", "offer sender", "brand sender"))
    found["post on a list"] = found["discussion list"] and not is_published and not _ISSUE_DATE.search(letter.subject)
    found["patch"] = found["discussion list"] and bool(_PATCH.search(letter.body.text, 0, _SAMPLE))
    found["pictures"] = is_bulk and found["hardly any text"] and len(letter.links) > 5
    found["no sign of a machine"] = not is_bulk and not is_faceless and len(letter.links) < 3
    found["column"] = is_bulk * min(1, found["first person"]) * min(1, 2 * max(0, found["long"]))
    found["reporting"] *= is_bulk * max(0, 1 - found["pitch words"])
    found["offer subject"] *= 1 - max(0, found["reporting"])  # Business news, too, is of sales and prices.
    for name in SHARED_WITH_BULK_MAIL if is_bulk else SHARED_WITH_PEOPLE if found["person sender"] else ():
        found[name] *= 0.3
    # Notices are short, and articles tell of outages and passwords too.
    for name in ("notice words", "notice subject"):
        found[name] *= 1 - 0.6 * min(1, max(0, found["long"]))
    return {name: min(1.0, strength) for name, strength in found.items() if strength > 0}


def header_signals(mail: Mail) -> dict[str, float]:
    def header(name: str) -> str:
        return mail.headers.get(name, "").lower()

    bounce = "multipart/report" in header("content-type") or mail.sender.address.startswith("mailer-daemon@")
    answer = header("auto-submitted").startswith("auto-replied") or any(map(header, ("x-autoreply", "x-autorespond")))
    titled = words.AUTOMATIC_SUBJECT.within(fold(mail.subject[:60])) or bool(_RECEIPT_OF_READING.match(mail.subject))
    on_a_list = "mailto:" in header("list-post") or any(map(header, _DISCUSSION_HEADERS)) or _is_relayed(mail)
    return {
        "bounce": bounce,
        "automatic reply": answer or (titled and not header("list-unsubscribe")),
        "generated": header("auto-submitted").startswith("auto-generated"),
        "bulk headers": any(map(header, _BULK_HEADERS)) or header("precedence") in ("bulk", "list", "junk"),
        "discussion list": on_a_list,
        "reply on a list": on_a_list and is_reply(mail),
        "reply": is_reply(mail) and not on_a_list,
    }


def _is_relayed(mail: Mail) -> bool:
    """Old list servers add no list headers, and nor has the copy of a post that its writer sends one directly."""
    relay, domain = mail.headers.get("sender", "")[:300].lower(), mail.sender.address.partition("@")[2]
    if _LIST_MANAGER.search(relay) and "precedence" in mail.headers:
        return is_reply(mail) or domain not in relay
    to_a_list = any(_LIST_MANAGER.search(each.address) for each in mail.recipients)
    return is_reply(mail) and bool(_LIST_TAG.match(mail.subject)) and (to_a_list or not mail.recipients)


def _of_sender(letter: Letter) -> dict[str, float]:
    mailbox, _, domain = letter.author.address.partition("@")
    sender = fold(f"{letter.author.name} {mailbox}")
    name = fold(letter.author.name).replace(" ", "")
    with_host = f"{sender} {fold(domain.rsplit('.', 2)[0]) if domain.count('.') > 1 else ''}"
    found = {
        "robot sender": is_robot(letter.author),
        "notice sender": words.NOTICE_SENDER.within(with_host),
        "news sender": words.NEWS_SENDER.within(with_host),
        "offer sender": words.OFFER_SENDER.within(with_host),
    }
    person = looks_like_a_person(letter.author) and not any(found.values())
    return {
        **found,
        "role sender": words.ROLE_SENDER.within(fold(mailbox)),
        "person sender": person,
        "brand sender": not person and bool(name) and name[:5] in domain.replace("-", ""),
        "free mail": is_free_mail(letter.author),
    }


def _of_subject(letter: Letter) -> dict[str, float]:
    subject = _folded(letter.subject)
    titled = words.NEWS_TITLE.within(f"{subject} {fold(letter.author.name)}")
    return {
        "offer subject": words.OFFER.within(subject) or bool(re.search(r"(?:^|\s)[-−–]\d\d ?%", letter.subject)),
        "price in subject": bool(_PRICE.search(letter.subject)) or "%" in letter.subject,
        "pitch subject": bool(words.PITCH_OPENER.pattern.match(subject)) or words.LAUNCH.within(subject),
        "news subject": titled,
        "numbered issue": titled and bool(_ISSUE_NUMBER.search(letter.subject)),
        "notice subject": words.NOTICE.within(subject),
    }


def _of_text(letter: Letter) -> dict[str, float]:
    texts = without_sponsors(letter.paragraphs)
    text = "\n".join(texts)[:_SAMPLE]
    folded = _folded(f"{letter.subject}\n{text}")
    length = folded.count(" ") + 1
    scale = sqrt(max(1, length / _SHORT_MAIL))

    def strength(phrases: Words, full: int) -> float:
        counts = Counter(phrases.pattern.findall(folded))
        return sum(sqrt(min(count, 4)) for count in counts.values()) / scale / full

    own, prices = letter.body.text, len(_PRICE.findall(text))
    addressing = len(words.SECOND_PERSON.pattern.findall(folded)) / length
    prose = sum(len(each) for each in texts if len(each) > 60 and "." in each and not _PRICE.search(each))
    return {
        "offer words": strength(words.OFFER, 6),
        "pitch words": strength(words.PITCH, 6),
        "price tags": len(_PRICE_TAG.findall(text)) / scale / 2,
        "amusement": words.AMUSEMENT.within(folded[:150]),
        "news words": strength(words.NEWS, 5),
        "notice words": strength(words.NOTICE, 5),
        "sponsored": len(texts) < len(letter.paragraphs) and prose > 0,
        "form letter": strength(words.FORM_LETTER, 1),
        "work words": strength(words.WORK, 4),
        "private words": strength(words.PRIVATE, 4),
        "first person": strength(words.FIRST_PERSON, 3),
        "prices": prices / scale / 6,
        "footer": words.FOOTER.within(
            words.IF_MISSENT.pattern.sub("", fold(f"{own[:400]} {URL.sub('', own[-2500:])}"))
        ),
        "greeting": bool(GREETING.match(text)),
        "closing": closing_line(own.split("\n")) is not None,
        "hardly any text": length < 40,
        "reporting": min(1, prose / 200) * (1 - addressing / 0.03),
        "coupon": length < 400 and (" pct " in folded or prices > 0) and words.USE_THE_CODE.within(folded),
        "long": (length - _SHORT_MAIL) / 400,
        "many links": (len(letter.links) - 3) / 12,
        "declared offer": bool(letter.offer),
    }


def _folded(text: str) -> str:
    return fold(text.replace("%", " pct "))
