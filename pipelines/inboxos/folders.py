"""What the names of mail folders and labels mean."""

import re
from collections.abc import Iterable
from functools import lru_cache

SET_ASIDE = frozenset(
    {
        *("draft", "drafts", "entwurf", "entwürfe"),
        *("template", "templates", "vorlagen"),
        *("trash", "bin", "deleted", "deleted items", "deleted messages"),
        *("papierkorb", "gelöscht", "gelöschte elemente", "gelöschte objekte"),
        *("junk", "junk e-mail", "junk email", "junk mail", "junk-e-mail", "spam", "spamverdacht", "bulk mail"),
        *("outbox", "unsent messages", "postausgang"),
    }
)
SENT = frozenset(
    {"sent", "sent items", "sent mail", "sent messages", "gesendet", "gesendete elemente", "gesendete objekte"}
)


def any_named(labels: Iterable[str], names: frozenset[str]) -> bool:
    """Whether a label, such as "[Gmail]/Trash", "INBOX.Trash" or "\\Trash", ends in one of the names."""
    return not names.isdisjoint(map(_last_level, labels))


@lru_cache(maxsize=1024)
def _last_level(label: str) -> str:
    return re.split(r"[/\\]|^inbox\.", label.lower())[-1].strip()
