"""What a file's path says: the mail folder it stands for, its flags, or that it is a mail program's own record."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from inboxos.sources.files import Entry, printable

_SIDECAR = re.compile(
    r"(?:^|/)(?:__MACOSX/|\.git/|\.notmuch/|[^/]*\.(?:mozmsgs|wdseml)/|V\d+/MailData/|courierimapkeywords/|tmp/\d{9,}\.[^/]*$"
    r"|(?:\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini|[^/]*\.(?:msf|plist|emlxpart)|table_of_contents"
    r"|dovecot(?:-uid|-keywords|-acl|\.index|\.list\.index|\.mailbox\.log)[^/]*|maildirfolder|maildirsize"
    r"|courierimap\w+"
    r"|\.uidvalidity|\.mbsyncstate[^/]*|msgFilterRules\.dat|popstate\.dat|(?:filter|junk)log\.html"
    r"|archive_browser\.html)$)"
)
_MAILDIR_FILE = re.compile(
    r"(?:^|/)(?:cur|new)/(?:\d{9,}[._][^/]*|[^/]*[:;!]2,[A-Za-z]*|[^/.]+)$|(?:^|/)cur/[^/]+\.eml$"
)
_MAILDIR_FLAGS = re.compile(r"[:;!]2,([A-Za-z]*)$")
_FLAG_LABELS = {"D": "Draft", "F": "Flagged", "P": "Forwarded", "R": "Answered", "S": "Seen", "T": "Deleted"}
_SET_ASIDE_FLAGS = frozenset("DT")
_MAIL_FOLDER_SUFFIX = re.compile(r"\.(?:mbox|mbx|imapmbox|sbd)$", re.IGNORECASE)
_PACKING_SUFFIX = re.compile(r"\.(?:gz|bz2|xz)$", re.IGNORECASE)
_THUNDERBIRD_ACCOUNT = re.compile(r"(?:^|.*/)(?:ImapMail/[^/]+|Mail/(?:Local Folders|[^/]+\.[a-z]{2,3}(?:-\d+)?))/")
_THUNDERBIRD_MAIL = ("Mail/", "ImapMail/")
_APPLE_FOLDER = re.compile(r"\.(?:imap)?mbox$")
_TAKEOUT = re.compile(r"(?:^|/)Takeout/")


@dataclass(frozen=True, slots=True)
class Location:
    """Where a file was found."""

    path: str  # Within the folder or package.
    package: str = ""  # That folder's or package's name. Empty for a file that was named by itself.
    outer: str = ""  # The place of the package, when it is itself inside something.

    @property
    def place(self) -> str:
        return self.outer + printable(self.path)

    @property
    def name(self) -> str:
        return printable(self.path.rpartition("/")[2])

    @property
    def in_maildir(self) -> bool:
        return is_in_maildir(self.path)

    @property
    def in_takeout(self) -> bool:
        return self.package == "Takeout" or bool(_TAKEOUT.search(self.path))

    def member(self, path: str) -> "Location":
        """The location of a file inside this one."""
        return Location(path, self.name, self.place + "/")

    def unpacked(self) -> "Location":
        return replace(self, path=_PACKING_SUFFIX.sub("", self.path))

    def mbox_labels(self) -> tuple[str, ...]:
        folder, _, name = self.path.rpartition("/")
        # Apple Mail exports a folder as X.mbox/mbox.
        path = folder if name == "mbox" else self.unpacked().path
        return _folder_labels(path, self.package, maildir=False)

    def mail_labels(self) -> tuple[tuple[str, ...], bool]:
        """The labels of a file that is one mail, and whether its flags set it aside."""
        folder = self.path.rpartition("/")[0]
        if not self.in_maildir:
            return _folder_labels(folder, self.package, maildir=False), False
        found = _MAILDIR_FLAGS.search(self.path)
        flags = found[1] if found else ""
        labels = _folder_labels(folder.rpartition("/")[0], self.package, maildir=True)
        labels += tuple(_FLAG_LABELS[flag] for flag in flags if flag in _FLAG_LABELS)
        return labels, not _SET_ASIDE_FLAGS.isdisjoint(flags)


def is_in_maildir(path: str) -> bool:
    return bool(_MAILDIR_FILE.search(path))


def is_sidecar(path: str) -> bool:
    return bool(_SIDECAR.search(path))


def without_sidecars(entries: Sequence[Entry]) -> list[Entry]:
    """Also leaves out all of a Thunderbird profile but its mail: the rest is settings, caches and passwords."""
    profiles = tuple(e.path.removesuffix("prefs.js") for e in entries if f"/{e.path}".endswith("/prefs.js"))
    mail = tuple(profile + folder for profile in profiles for folder in _THUNDERBIRD_MAIL)
    profiles = tuple(p for p in profiles if any(e.path.startswith(_THUNDERBIRD_MAIL, len(p)) for e in entries))
    return [
        e for e in entries if not is_sidecar(e.path) and (e.path.startswith(mail) or not e.path.startswith(profiles))
    ]


@lru_cache(maxsize=1024)
def _folder_labels(path: str, root: str, *, maildir: bool) -> tuple[str, ...]:
    levels = [level for level in _THUNDERBIRD_ACCOUNT.sub("", path, count=1).split("/") if level not in ("", ".")]
    if _MAIL_FOLDER_SUFFIX.search(root) or (maildir and not levels):
        levels.insert(0, root)
    if not maildir and any(_APPLE_FOLDER.search(level) for level in levels[:-1]):
        levels = [level for level in levels if _APPLE_FOLDER.search(level)]  # The rest is Apple's own filing.
    if maildir and levels[-1].lower() in ("maildir", ".maildir"):
        levels[-1] = "INBOX"
    elif maildir and levels[-1].startswith("."):
        levels = _maildir_levels(levels[-1])
    label = "/".join(_MAIL_FOLDER_SUFFIX.sub("", level) for level in levels)
    return (printable(label),) if label else ()


def _maildir_levels(name: str) -> list[str]:
    """Maildir++ writes Work/Büro as .Work.B&APw-ro."""
    if "&" in name and name.isascii():
        from imapclient import imap_utf7

        with suppress(ValueError):
            name = imap_utf7.decode(name.encode())
    return name[1:].split(".")
