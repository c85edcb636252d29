"""Outlook's .pst and .ost, converted to mails by the readpst program."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from inboxos.sources import files
from inboxos.sources.base import PassedOver, RawMail
from inboxos.sources.batching import Items
from inboxos.sources.files import UnreadableError, printable
from inboxos.sources.options import ImportOptions
from inboxos.sources.scratch import scratch_folder

# One .eml per mail, in UTF-8, from one process: with several, the order varies and a mail is sometimes lost.
_FLAGS = ("-e", "-8", "-te", "-j", "0", "-q")
_RTF_BODY = re.compile(
    rb'(\n--[^\n]+\n)Content-Type: application/rtf\n(?:[^\n]+\n){0,4}[^\n]*"rtf-body\.rtf"\n\n[A-Za-z0-9+/=\n]*(?=\n--)'
)
_LEAST_PATIENCE = 600  # Seconds, and one more for each megabyte.
_FIRST_UNICODE_VERSION = 21


def readpst_program(options: ImportOptions) -> str:
    program = shutil.which(options.readpst)
    if not program:
        raise UnreadableError(
            f"Outlook data files are read by readpst, and {options.readpst} was not found; "
            "install it (pst-utils on Debian and Ubuntu, libpst elsewhere)"
        )
    return program


def pst_items(path: Path, place: str, options: ImportOptions) -> Items:
    program = readpst_program(options)
    with scratch_folder(options.scratch) as folder:
        is_whole = _convert(program, path, folder) and not _is_cut_short(path)
        for mail in _mails_in(folder):
            inner = mail.relative_to(folder)
            where = f"{place}/{printable(inner.as_posix())}"
            label = printable("/".join(inner.parts[1:-1]))  # The first level is the data file's own name.
            if mail.stat().st_size > files.LARGEST_MAIL:
                yield files.too_large(where)
            else:
                yield RawMail(data=_without_rtf_copy(mail.read_bytes()), place=where, labels=(label,) if label else ())
            mail.unlink()  # The archive grows as this shrinks.
    if not is_whole:
        reason = "readpst could not read all of it; copy it again, or repair it with Outlook's scanpst"
        yield PassedOver(place, reason, failed=True)


def _convert(program: str, path: Path, folder: Path) -> bool:
    try:
        finished = subprocess.run(
            [program, *_FLAGS, "-o", folder.resolve(), path.resolve()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,  # It names folders and mails.
            stderr=subprocess.DEVNULL,
            env={**os.environ, "TZ": "UTC", "LC_ALL": "C"},  # Dates that it writes are part of the mail key.
            timeout=_LEAST_PATIENCE + (path.stat().st_size >> 20),
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise UnreadableError("readpst did not finish; repair the file with Outlook's scanpst") from None
    if shutil.disk_usage(folder).free < files.CHUNK:  # readpst does not notice, and leaves mails cut short.
        raise UnreadableError("the disk filled up while it was being converted; make room")
    if finished.returncode < 0 and (mails := _mails_in(folder)):
        max(mails, key=lambda mail: mail.stat().st_mtime_ns).unlink()  # It died while writing this one.
    return finished.returncode == 0


def _mails_in(folder: Path) -> list[Path]:
    mails = (path for path in folder.rglob("*.eml") if path.is_file())
    return sorted(mails, key=lambda mail: (mail.parent, len(mail.name), mail.name))


def _without_rtf_copy(data: bytes) -> bytes:
    """readpst attaches the body once more as RTF. That is kept only where it is the one body."""
    part = _RTF_BODY.search(data)
    if part and any(part[1] + b"Content-Type: " + body in data[: part.start()] for body in (b"text/", b"multipart/")):
        return data[: part.start()] + data[part.end() :]
    return data


def _is_cut_short(path: Path) -> bool:
    """readpst reports success on half a file. The header has the true size (ibFileEof in [MS-PST])."""
    with path.open("rb") as file:
        header = file.read(192)
    is_unicode = int.from_bytes(header[10:12], "little") >= _FIRST_UNICODE_VERSION
    return path.stat().st_size < int.from_bytes(header[184:192] if is_unicode else header[168:172], "little")
