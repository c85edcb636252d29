"""The papers in a mail: its body, a mail forwarded in it, and each file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from email.utils import parseaddr
from functools import cached_property

from inboxos.attachments.model import Attachment
from inboxos.extract.compact import is_reply, own_lines
from inboxos.extract.context import Content
from inboxos.extract.finance.words.papers import FORWARDED, HEADERS
from inboxos.extract.values.candidate import Candidate, Passage
from inboxos.extract.values.dates import find_dates
from inboxos.extract.values.labels import fold
from inboxos.extract.values.layout import lines_of
from inboxos.mail.model import Address, Mail
from inboxos.mail.parse import parse_mail

_SAMPLE = 20_000  # Characters searched for telling words.
_FORWARD = re.compile(r"(?i)\[?(?:fwd?|wg|tr|rv|i|doorst|enc|pd|vb|vs) ?:\s*")
_QUOTE_MARKS = re.compile(r"(?m)^(?:> ?)+")


@dataclass(frozen=True, kw_only=True)
class Paper:
    passage: Passage
    subject: str  # Of the mail that it is, or that it came in.
    sender: Address
    recipients: tuple[Address, ...] = ()
    is_file: bool = False
    is_talk: bool = False  # A reply, or a post to a list.
    is_forward: bool = False  # Forwarded with no sign of whom from, or when.
    html: str = ""
    xml: str = ""
    is_data: bool = False  # An XML file, whose text only repeats its data.
    note: str = ""  # Why a file was not read, or not wholly.

    @cached_property
    def folded(self) -> str:
        return fold(self.passage.text[:_SAMPLE])

    @cached_property
    def title(self) -> Passage:
        return replace(self.passage, text=self.subject, name="subject", ocr=False)

    def excerpt(self, lines: range) -> "Paper":
        text = "\n".join(lines_of(self.passage.text)[lines.start : lines.stop])
        return replace(self, passage=replace(self.passage, text=text))

    def quote(self, value: str, words: str = "", place: str = "") -> Candidate:
        """A value that stands for these words, or that is its own words."""
        passage = replace(self.passage, text="", name=place or self.passage.name)
        return Candidate(value=value, words=words or value, passage=passage)


def papers_in(content: Content) -> Iterator[Paper]:
    """The files first, each once, since a body that comes with one mostly just announces it."""
    if _is_bounce(content.mail):
        return
    received = content.received or content.mail.date
    body = _body(content.mail, "body", "body", received.date() if received else None)
    covers: dict[str | None, Paper] = {None: body}  # The mail that each container came in.
    bodies = [body]
    for attachment in content.attachments:
        file = attachment.file
        if file.sha256 in covers:
            continue
        cover = covers[file.sha256] = covers.get(file.parent, body)
        if file.media_type == "message/rfc822" and file.data:
            mail = parse_mail(file.data)
            covers[file.sha256] = _body(mail, file.sha256, file.name, mail.date.date() if mail.date else None)
            bodies.append(covers[file.sha256])
        elif not file.container:
            yield _file(attachment, cover)
    yield from reversed(bodies)


def _is_bounce(mail: Mail) -> bool:
    """A bounce holds a copy of the owner's own mail, which is no new charge."""
    is_report = mail.headers.get("content-type", "").lower().startswith("multipart/report")
    return is_report or mail.sender.address.startswith(("mailer-daemon@", "postmaster@"))


def _file(attachment: Attachment, cover: Paper) -> Paper:
    file, content = attachment.file, attachment.content
    return replace(
        cover,
        passage=replace(cover.passage, text=content.text, part=file.sha256, name=file.name, ocr=content.ocr),
        is_file=True,
        html=file.data.decode(errors="replace") if file.media_type == "text/html" else "",
        xml=content.xml,
        is_data=file.media_type.endswith("/xml"),
        note=content.note or file.note,
    )


def _body(mail: Mail, part: str, name: str, sent: date | None) -> Paper:
    subject = " ".join(mail.subject[:300].split())
    paper = Paper(
        passage=Passage(text=mail.text, part=part, name=name, sent=sent, sender=mail.sender.address),
        subject=subject,
        sender=mail.sender,
        recipients=mail.recipients,
        is_talk="list-post" in mail.headers or "mailing-list" in mail.headers,
        html=mail.html,
    )
    if _FORWARD.match(subject) or (not is_reply(mail) and FORWARDED.within(fold(mail.text[:1_000]))):
        return _forwarded(paper)
    if is_reply(mail):
        # Shops thread their own mail by References, so only a subject that says so makes it talk.
        is_talk = paper.is_talk or bool(re.match(r"(?:\[.{0,40}\] ?)?\w{1,4} ?:", subject))
        text = "\n".join(own_lines(mail)) if is_talk else mail.text
        return replace(
            paper, passage=replace(paper.passage, text=text), is_talk=is_talk, html="" if is_talk else mail.html
        )
    return paper


def _forwarded(paper: Paper) -> Paper:
    """The innermost of the mails forwarded inline, as if it had come by itself."""
    lines = _QUOTE_MARKS.sub("", paper.passage.text).split("\n")
    found: dict[str, str] = {}
    block: dict[str, str] = {}
    start = 0
    for number, line in enumerate(lines[:200]):
        label, colon, value = line[:400].partition(":")
        if colon and (
            header := next((name for name, names in HEADERS.items() if names.pattern.fullmatch(fold(label))), "")
        ):
            block[header] = value.strip("* \t\xa0")
            if "sender" in block and "subject" in block:
                found, start = block, number + 1
        elif line.strip():
            if found and not _FORWARD.match(found["subject"]):
                break
            block = {}
    subject = _FORWARD.sub("", found.get("subject", paper.subject), count=1)
    if not found:
        return replace(paper, subject=subject, is_forward=True)
    name, address = parseaddr(
        re.sub(r"\[mailto:(.*?)\]", r"<\1>", re.sub(r"<mailto:.*?>|\*", "", found["sender"])).replace(",", " ")
    )
    sender = Address(name, address.lower()) if "@" in address else Address(found["sender"].strip())
    dates = find_dates(replace(paper.passage, text=found.get("date", "")))
    sent = date.fromisoformat(dates[0].value) if dates and not dates[0].doubt else None
    return replace(
        paper,
        passage=replace(paper.passage, text="\n".join(lines[start:]), sent=sent, sender=sender.address),
        subject=subject,
        sender=sender,
        recipients=(),
        is_talk=paper.is_talk or subject.lower().startswith(("re:", "aw:")),
    )
