"""What a reader is given."""

from dataclasses import dataclass, field
from datetime import datetime

from inboxos.attachments.model import Attachment
from inboxos.mail.model import Mail
from inboxos.modules import Prompts


@dataclass(frozen=True, kw_only=True)
class Content:
    """One mail, opened. A file keeps its `data` only if it is an attached mail or HTML."""

    mail: Mail
    attachments: tuple[Attachment, ...] = ()
    labels: tuple[str, ...] = ()
    received: datetime | None = None  # The mail's date, else the one that its source gave.


@dataclass(frozen=True, kw_only=True)
class Context:
    """What is the same for every mail of a run."""

    prompts: Prompts
    owner_addresses: frozenset[str] = frozenset()
    aliases: dict[str, str] = field(default_factory=dict)
    has_model: bool = False
    shortcuts: bool = True
