"""A mail, reduced to what the rules read for every module but finance."""

import re
from dataclasses import dataclass, replace

from inboxos.extract.compact import LONGEST_TEXT, URL, own_lines, paragraphs
from inboxos.extract.context import Content
from inboxos.extract.declared.schema_org import find_things, text_of
from inboxos.extract.routing.words import FREE_MAIL, ROBOT_SENDER
from inboxos.extract.secrets import MASK
from inboxos.extract.values.candidate import Candidate, Passage
from inboxos.extract.values.labels import fold
from inboxos.extract.values.people import domain_name
from inboxos.mail.model import Address, Link

_MOST_LINKS = 80
_LONGEST_LINK = 2_000
_MOST_FILES = 5
_LONGEST_HEADER = 300
_OFFER_PROPERTIES = {
    "Merchant": ("seller", "offeredBy"),
    "Offer": ("description", "name"),
    "Code": ("discountCode",),
    "Expires": ("availabilityEnds", "validThrough", "priceValidUntil"),
}


@dataclass(frozen=True, kw_only=True)
class Letter:
    author: Address  # The sender, or whom a robot such as a contact form writes for.
    subject: str
    body: Passage  # The sender's own lines, without quoted history.
    paragraphs: tuple[str, ...]  # The same without links and small print.
    links: tuple[Link, ...]
    files: tuple[Passage, ...]
    offer: dict[str, str]  # What schema.org markup declares, by the field of promotions.

    @property
    def title(self) -> Passage:
        return replace(self.body, text=self.subject, name="subject")

    @property
    def passages(self) -> tuple[Passage, ...]:
        return (self.body, self.title, *self.files)

    def quote(self, value: str, words: str = "", place: str = "body") -> Candidate:
        """A value that was taken from these words, or that is its own words."""
        return Candidate(value=value, words=words or value, passage=Passage(text="", name=place))


def open_letter(content: Content) -> Letter:
    mail = content.mail
    lines = own_lines(mail)
    sent = content.received.date() if content.received else None
    body = Passage(text="\n".join(lines), sent=sent, sender=mail.sender.address[:_LONGEST_HEADER])
    by_proxy = is_robot(mail.sender) and mail.reply_to.name and not is_robot(mail.reply_to)
    author = mail.reply_to if by_proxy and "list-unsubscribe" not in mail.headers else mail.sender
    files = [each for each in content.attachments if each.content.text][:_MOST_FILES]
    links = mail.links if any(link.text for link in mail.links) else _written_links(lines) or mail.links
    return Letter(
        author=Address(author.name[:_LONGEST_HEADER], author.address[:_LONGEST_HEADER]),
        subject=" ".join(mail.subject[:_LONGEST_HEADER].split()),
        body=body,
        paragraphs=tuple(paragraphs(lines)),
        links=tuple(filter(_is_usable, links))[:_MOST_LINKS],
        files=tuple(
            replace(
                body, text=each.content.text[: LONGEST_TEXT // _MOST_FILES], part=each.file.sha256, name=each.file.name
            )
            for each in files
        ),
        offer=_declared_offer(mail.html),
    )


def is_robot(sender: Address) -> bool:
    return ROBOT_SENDER.within(fold(sender.address.partition("@")[0]))


def is_free_mail(sender: Address) -> bool:
    return FREE_MAIL.pattern.fullmatch(fold(domain_name(sender.address))) is not None


def _is_usable(link: Link) -> bool:
    return link.url != MASK and len(link.text) + len(link.url) <= _LONGEST_LINK


def _declared_offer(html: str) -> dict[str, str]:
    offer = next((thing for thing in find_things(html) if thing.get("@type") in ("DiscountOffer", "Offer")), {})
    values = {name: text_of(offer, *properties)[:_LONGEST_HEADER] for name, properties in _OFFER_PROPERTIES.items()}
    return {name: value for name, value in values.items() if value}


def _written_links(lines: list[str]) -> list[Link]:
    """The links of a plain text, each named by the words before it."""
    links, above = [], ""
    for line in lines:
        position = 0
        for match in URL.finditer(line):
            text = re.sub(r"^\W+|\W+$", "", line[max(position, match.start() - 200) : match.start()]) or above
            position = match.end()
            if match[0].lower().startswith("http"):
                links.append(Link(text, match[0].rstrip(".,;:!?")))
        above = line[:200] if line and not position else above
    return links
