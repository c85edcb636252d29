"""From a mail's bytes to its content: the parsed mail, its files and their text. All parsing is in the sandbox."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from inboxos.attachments.model import Attachment, File, FileText, Ocr
from inboxos.errors import MailError
from inboxos.extract.context import Content
from inboxos.mail.model import Mail
from inboxos.sandbox import Sandbox
from inboxos.store.by_hash import Texts

FILE_SECONDS = 10
OCR_SECONDS = 180
_READ_WHOLE = ("message/rfc822", "text/html")


class Opener:
    """Safe to use from several threads. With `keep`, each file's text is stored, and so made once per hash."""

    def __init__(self, sandbox: Sandbox, ocr: Callable[[], Ocr | None], texts: Texts | None, *, keep: bool) -> None:
        self._sandbox, self._ocr, self._texts, self._keep = sandbox, ocr, texts, keep

    def open(self, data: bytes, *, labels: tuple[str, ...] = (), received: datetime | None = None) -> Content:
        mail, files = self._sandbox.run(_unpack, data)
        attachments = tuple(
            Attachment(
                file if file.media_type in _READ_WHOLE else replace(file, data=b""),
                self._text(file) if has_text else FileText(),
            )
            for file, has_text in files
        )
        return Content(mail=mail, attachments=attachments, labels=labels, received=mail.date or received)

    def files(self, data: bytes) -> list[File]:
        return [file for file, _ in self._sandbox.run(_unpack, data)[1]]

    def _text(self, file: File) -> FileText:
        text = stored = self._texts.get(file.sha256) if self._texts else None
        try:
            text = text or self._sandbox.run(_read_text, file, None, seconds=FILE_SECONDS)
            if text.needs_ocr and (ocr := self._ocr()):
                text = self._sandbox.run(_read_text, file, ocr, seconds=OCR_SECONDS)
        except MailError as error:
            # Not stored: another machine, or a replay, may do better.
            return replace(text or FileText(), note=f"It could not be read. {error.reason}")
        if self._texts and self._keep and text != stored:
            self._texts.put(file.sha256, text)
        return text


def _unpack(data: bytes) -> tuple[Mail, list[tuple[File, bool]]]:
    from inboxos.attachments.text import has_text
    from inboxos.attachments.unpack import unpack
    from inboxos.mail.parse import parse_mail

    mail = parse_mail(data)
    files = [(file, has_text(file)) for file in unpack(mail)]
    return replace(mail, parts=tuple(replace(part, data=b"") for part in mail.parts)), files


def _read_text(file: File, ocr: Ocr | None) -> FileText:
    from inboxos.attachments.text import read_text

    return read_text(file, ocr)
