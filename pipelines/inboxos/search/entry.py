"""What the index holds of one mail."""

from typing import NamedTuple


class Heading(NamedTuple):
    """What is shown of a mail, beyond what the ledger knows."""

    message_id: str = ""
    sender: str = ""
    subject: str = ""
    attachments: str = ""  # Their names, one to a line.
    whole: bool = False  # The parser got through its body.


class Words(NamedTuple):
    """Folded text. A hit in an earlier field counts for more."""

    subject: str = ""
    sender: str = ""
    details: str = ""  # Recipients, the Message-ID and the names of files.
    text: str = ""


class Facets(NamedTuple):
    """What filters ask about. These change as a mail is processed, or seen in another folder."""

    received: str | None
    labels: str
    modules: str
    has_files: bool


class Entry(NamedTuple):
    key: str
    version: str  # Changes whenever the words would. Empty if the archive could not give the mail.
    facets: Facets
    content: tuple[Heading, Words] | None  # None when the index has this version already.
