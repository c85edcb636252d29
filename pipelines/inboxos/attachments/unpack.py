"""Finds the real files in a mail, and the files inside those."""

import re
from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256

from inboxos.attachments import kinds
from inboxos.attachments.archives import ARCHIVES, Member, UnreadableError, members
from inboxos.attachments.model import File
from inboxos.attachments.outlook import msg_to_eml
from inboxos.attachments.pictures import is_decoration
from inboxos.mail.lines import one_line
from inboxos.mail.mime import UNSPLIT
from inboxos.mail.model import Mail, Part
from inboxos.mail.parse import parse_mail
from inboxos.mail.rtf import decompress_rtf
from inboxos.mail.signed import is_signed, signed_content
from inboxos.mail.tnef import read_tnef

MAX_DEPTH = 10
MAX_FILES = 1_000  # Attached to one mail; and as many again taken out of its containers.
MAX_FILE_BYTES = 100 * 2**20
MAX_UNPACKED_BYTES = 250 * 2**20
# One attachment may grow this much, so that a bomb does not use up what the rest of the mail needs.
MAX_GROWTH = 200
FREE_BYTES = 20 * 2**20

# The machinery of mail itself.
_NOT_FILES = {
    *("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature"),
    *("application/pgp-encrypted", "application/pgp-keys", "application/applefile"),
    *("message/delivery-status", "message/disposition-notification", "message/feedback-report"),
    *("message/external-body", "text/rfc822-headers", "text/x-amp-html", "text/watch-html"),
}
_CIPHERTEXT_NAMES = ("", "smime.p7m", "encrypted.asc", "msg.asc")
_CID = re.compile(r"cid:([^\s\"'<>)]+)", re.IGNORECASE)
_MAX_NAME = 200


def unpack(mail: Mail) -> list[File]:
    """Each container is followed by its children. A file that is bad, or past a limit, is noted and never raises."""
    unpacker = _Unpacker()
    for count, part in enumerate(_real_parts(mail.parts, mail.html, encrypted=mail.encrypted)):
        if count == MAX_FILES:
            note = f"the mail has more than {MAX_FILES} attachments; those after this one were left out"
            return [*unpacker.files, replace(_file(part, None), note=note)]
        unpacker.add_attachment(part)
    return unpacker.files


def _real_parts(parts: Iterable[Part], html: str, *, encrypted: bool = False) -> Iterable[Part]:
    shown = set(_CID.findall(html))
    for part in parts:
        if not part.data or part.data.isspace() or part.media_type in _NOT_FILES:
            continue
        if encrypted and part.name.lower() in _CIPHERTEXT_NAMES:
            continue
        if is_signed(part.data) and not signed_content(part.data) and part.name.lower().endswith(".p7s"):
            continue
        media_type = kinds.media_type_of(part.name, part.data, part.media_type)
        embedded = part.inline or part.content_id in shown or not part.name
        if not (media_type.startswith("image/") and is_decoration(part.name, part.data, embedded=embedded)):
            yield part


class _Unpacker:
    def __init__(self) -> None:
        self.files: list[File] = []
        self._files_left = MAX_FILES
        self._mail_bytes_left = MAX_UNPACKED_BYTES
        self._bytes_left = 0  # For the attachment being opened.

    def add_attachment(self, part: Part) -> None:
        allowed = self._bytes_left = min(self._mail_bytes_left, FREE_BYTES + MAX_GROWTH * len(part.data))
        self._add(part, None, depth=0)
        self._mail_bytes_left -= allowed - self._bytes_left

    def _add(self, part: Part, parent: File | None, depth: int) -> None:
        file = _file(part, parent)
        place = len(self.files)
        self.files.append(file)
        if file.note or file.media_type not in (kinds.MAIL, kinds.TNEF, *ARCHIVES):
            return
        try:
            if depth >= MAX_DEPTH:
                raise UnreadableError(f"nested more than {MAX_DEPTH} deep")
            note = self._open(file, depth + 1)
        except Exception as error:  # Each library has its own errors for damage, and not all are documented.
            note = _reason(error)
        # An archive that gave nothing is no wrapper: it is the only copy of whatever it holds.
        container = file.media_type not in ARCHIVES or len(self.files) > place + 1
        self.files[place] = replace(file, container=container, note=note)

    def _open(self, file: File, depth: int) -> str:
        """Add a container's children, and return a note if some are missing."""
        if file.media_type in ARCHIVES:
            return self._open_archive(file, file.media_type, file.data, depth)
        if file.media_type == kinds.MAIL:
            mail = parse_mail(file.data)
            parts, note = _real_parts(mail.parts, mail.html, encrypted=mail.encrypted), "encrypted" * mail.encrypted
        else:
            parts, note = _winmail_parts(file.data), ""
        for part in parts:
            self._count_file()
            self._spend(len(part.data))
            self._add(part, file, depth)
        return note

    def _open_archive(self, file: File, media_type: str, data: bytes, depth: int) -> str:
        note = ""
        for member in members(file.name, media_type, data):
            self._count_file()
            try:
                content = self._read(member)
            except Exception as error:  # As above. The other members may be sound.
                note = note or _reason(error)
                continue
            if media_type not in (kinds.ZIP, kinds.TAR) and kinds.media_type_of("", content) == kinds.TAR:
                return self._open_archive(file, kinds.TAR, content, depth)
            if content:
                self._add(Part(name=member.path, media_type="", data=content), file, depth)
        return note

    def _read(self, member: Member) -> bytes:
        limit = min(MAX_FILE_BYTES, self._bytes_left)
        if member.size <= limit and (stream := member.open()):
            pieces, size = [], 0
            while size <= limit and (piece := stream.read(2**20)):
                pieces.append(piece)
                size += len(piece)
                self._spend(len(piece))
            if size <= limit:
                return b"".join(pieces)
        raise UnreadableError("too large when unpacked")

    def _spend(self, size: int) -> None:
        self._bytes_left -= size
        if self._bytes_left < 0:
            raise UnreadableError("too large when unpacked")

    def _count_file(self) -> None:
        self._files_left -= 1
        if self._files_left < 0:
            raise UnreadableError(f"the mail holds more than {MAX_FILES} packed files")


def _reason(error: Exception) -> str:
    return str(error) if isinstance(error, UnreadableError) else "damaged"


def _winmail_parts(data: bytes) -> Iterable[Part]:
    tnef = read_tnef(data)
    parts = [Part(name=file.name, media_type="", data=file.data, content_id=file.content_id) for file in tnef.files]
    rtf = decompress_rtf(tnef.compressed_rtf)
    # The RTF may wrap an HTML body, which tells the pictures shown in it.
    shown = tnef.html or rtf.decode("latin-1")
    return _real_parts([*parts, Part(name="body.rtf", media_type=kinds.RTF, data=rtf)], shown)


def _file(part: Part, parent: File | None) -> File:
    name = one_line(re.split(r"[/\\]", part.name)[-1]).lstrip(".")[-_MAX_NAME:]
    data, note = part.data, ""
    if part.media_type == UNSPLIT:
        media_type, note = kinds.UNKNOWN, "the mail has too many parts, or nests them too deeply"
    else:
        media_type = kinds.media_type_of(name, data, part.media_type)
    if media_type == kinds.MSG:
        try:
            data, media_type = msg_to_eml(data), kinds.MAIL
            name = name and re.sub(r"(?i)\.msg$", "", name) + ".eml"
        except ValueError:
            note = "damaged"
    extension = next((suffix for suffix, kind in kinds.EXTENSIONS.items() if kind == media_type), "")
    return File(
        name=name or f"attachment{extension}",
        media_type=media_type,
        data=data,
        sha256=sha256(data).hexdigest(),
        parent=parent.sha256 if parent else None,
        relation="extracted from" if parent and parent.media_type != kinds.MAIL else "attachment of",
        note=note,
    )
