"""Which of the server's folders IMAP_MAILBOX means, and which of them are set aside."""

import csv
import difflib
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from imapclient import imap_utf7

from inboxos.errors import UsageError
from inboxos.settings import ImapSettings
from inboxos.sources.imap.position import View
from inboxos.sources.imap.replies import as_bytes, readable

# Name attributes, from RFC 3501, 5258, 6154 and 8457.
SET_ASIDE = frozenset({b"\\drafts", b"\\junk", b"\\trash"})
HOLDS_NO_MAIL = frozenset({b"\\noselect", b"\\nonexistent"})
VIRTUAL = frozenset({b"\\all", b"\\flagged", b"\\important"})
ALL_OF_GMAIL = frozenset({b"\\all", b"\\junk", b"\\trash"})


@dataclass(frozen=True, kw_only=True)
class Folder:
    name: str
    wire_name: bytes
    path: str  # The name with / between its levels, whatever the server puts there.
    flags: frozenset[bytes] = frozenset()
    set_aside: bool = False
    listed: View | None = None  # What LIST told of it, which spares opening a folder that has nothing new.


INBOX = Folder(name="INBOX", wire_name=b"INBOX", path="INBOX")


def listed_folders(lists: Iterable[tuple[Any, ...]], statuses: Iterable[tuple[Any, ...]]) -> list[Folder]:
    """The folders that can hold mail. What lies below the trash is trash too."""
    views = {view.wire_name: view for status in statuses if (view := _view(*status[:2]))}
    folders = {folder.name: folder for folder in (_folder(views, *reply[:3]) for reply in lists)}.values()
    aside = tuple(folder.path + "/" for folder in folders if folder.flags & SET_ASIDE)
    return [
        replace(folder, set_aside=(folder.path + "/").startswith(aside))
        for folder in folders
        if not folder.flags & HOLDS_NO_MAIL
    ]


def chosen(settings: ImapSettings, folders: list[Folder], *, gmail: bool) -> list[Folder]:
    if whole := _named(settings.mailbox, folders):  # One name may hold a comma.
        return [whole]
    try:
        rows = list(csv.reader(settings.mailbox.splitlines(), skipinitialspace=True))
    except csv.Error:
        rows = []
    names = [name.strip() for row in rows for name in row if name.strip()]
    if not names:
        raise UsageError(f"{settings.prefix}MAILBOX must be folder names with commas between them, or * for all.")
    if "*" in names:
        return _everything(folders, gmail=gmail)
    return list(dict.fromkeys(_required(name, folders, settings) for name in names))


def loggable(name: str) -> str:
    """A folder's name for a log. Some are named after an address."""
    return re.sub(r"[^\s/@]*@[^\s/]*", "…", name)


def _everything(folders: list[Folder], *, gmail: bool) -> list[Folder]:
    if gmail and any(b"\\all" in folder.flags for folder in folders):
        folders = [folder for folder in folders if folder.flags & ALL_OF_GMAIL]
    elif not gmail:  # A virtual folder shows junk as well. Mail's real folder decides whether it is processed.
        folders = [replace(folder, set_aside=True) if folder.flags & VIRTUAL else folder for folder in folders]
    return sorted(folders, key=lambda folder: (folder.set_aside, folder.name != "INBOX", folder.name))


def _required(name: str, folders: list[Folder], settings: ImapSettings) -> Folder:
    if folder := _named(name, folders):
        return folder
    close = difflib.get_close_matches(name, [folder.name for folder in folders], n=1, cutoff=0.5)
    raise UsageError(
        f'{settings.prefix}MAILBOX names "{loggable(name)}", which is no folder on {settings.host}. '
        + (f'Did you mean "{loggable(close[0])}"?' if close else "Give its full path, or * for all folders.")
    )


def _named(name: str, folders: list[Folder]) -> Folder | None:
    exact = [folder for folder in folders if folder.name == name]
    alike = [f for f in folders if _plain(name) in map(_plain, (f.name, f.path, f.wire_name.decode()))]
    return exact[0] if exact else alike[0] if len(alike) == 1 else None


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _folder(views: dict[bytes, View], flags: Any, delimiter: bytes | None, atom: object) -> Folder:
    sent = as_bytes(atom)
    name = "INBOX" if sent.upper() == b"INBOX" else readable(sent)
    return Folder(
        name=name,
        wire_name=sent if sent.isascii() else imap_utf7.encode(name),
        path=name.replace(readable(delimiter), "/") if delimiter else name,
        flags=frozenset(as_bytes(flag).lower() for flag in flags or ()),
        listed=views.get(sent),
    )


def _view(atom: object, items: tuple[Any, ...]) -> View | None:
    told = {as_bytes(name).upper(): value for name, value in zip(items[::2], items[1::2], strict=False)}
    uidvalidity, uidnext, count = (told.get(name) for name in (b"UIDVALIDITY", b"UIDNEXT", b"MESSAGES"))
    if isinstance(uidvalidity, int) and isinstance(uidnext, int) and isinstance(count, int) and uidnext > count:
        return View(as_bytes(atom), uidvalidity, uidnext - 1, count)
    return None
