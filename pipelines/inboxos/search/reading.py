"""From a mail's bytes to its heading and words. This runs in the sandbox."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from inboxos.errors import MailError
from inboxos.search.entry import Heading, Words
from inboxos.search.folding import fold
from inboxos.store.base import Store

MISSING = "missing"


class Job(NamedTuple):
    load: Callable[[], bytes]
    file_names: str = ""
    file_texts: str = ""


def load_mail(store: Store, name: str, size: int) -> bytes:
    """Only the size is checked: hashing a mail's attachments would take longer than all the rest of indexing it."""
    data = store.get(name)
    if data is None or len(data) != size:
        raise MailError("read", MISSING, f"{name} is missing or damaged.")
    return data


def read_all(jobs: Sequence[Job], whole: bool = True) -> list[tuple[Heading, Words]]:
    """Unless `whole`, only each mail's headers are parsed."""
    return [_read(job, whole) for job in jobs]


def _read(job: Job, whole: bool) -> tuple[Heading, Words]:
    from inboxos.mail.parse import parse_mail

    data = job.load()
    mail = parse_mail(
        data if whole else re.split(rb"\n\r?\n", data, maxsplit=1)[0], with_data=False, with_headers=False
    )
    names = "\n".join(
        part.name
        for part in mail.parts
        if part.name
        and not part.media_type.endswith("-signature")
        and not (part.media_type.startswith("image/") and part.content_id and f"cid:{part.content_id}" in mail.html)
    )
    sender = str(mail.sender)
    details = "\n".join([*map(str, (*mail.recipients, mail.reply_to)), mail.message_id, job.file_names or names])
    words = Words(fold(mail.subject), fold(sender), fold(details), f"{fold(mail.text)}\n{fold(job.file_texts)}")
    return Heading(mail.message_id, sender, mail.subject, names, whole), words
