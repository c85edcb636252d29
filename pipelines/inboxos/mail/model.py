"""A mail, once its bytes are understood."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Address:
    name: str = ""
    address: str = ""  # In lower case.

    def __str__(self) -> str:
        return f"{self.name} <{self.address}>" if self.name and self.address else self.name or self.address


class Identity(NamedTuple):
    """The little that ingest needs to know of a mail. A tuple, since thousands cross between processes."""

    key: str
    date: datetime | None  # The Date header alone: it places the mail in the archive.
    delivered: datetime | None  # The newest Received header; looked for only when there is no date.
    sender: str  # The From address, in lower case.
    delivered_to: str  # The topmost Delivered-To address, in lower case.
    labels: tuple[str, ...]  # From X-Gmail-Labels.


@dataclass(frozen=True, slots=True, kw_only=True)
class Part:
    """A leaf of the MIME tree that is not body text, transfer-decoded. An attached mail is one part."""

    name: str
    media_type: str
    data: bytes
    inline: bool = False
    content_id: str = ""


@dataclass(frozen=True, slots=True)
class Link:
    text: str
    url: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Mail:
    message_id: str  # Without angle brackets; empty when there is none.
    sender: Address
    reply_to: Address
    recipients: tuple[Address, ...]  # To and Cc.
    subject: str
    date: datetime | None  # The Date header in its own zone, else the newest Received header.
    headers: dict[str, str]  # The first of each, unfolded, by lower-case name.
    text: str  # The visible body. A table row is one line, with a tab between cells.
    html: str  # The HTML body as sent, or empty.
    links: tuple[Link, ...]  # Visible http(s) links, in order.
    parts: tuple[Part, ...]
    encrypted: bool = False
