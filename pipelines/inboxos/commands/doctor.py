"""Try each configured service, and say how to mend what is wrong."""

import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from inboxos.attachments.ocr import check_ocr
from inboxos.common import Installation
from inboxos.errors import InboxError
from inboxos.reporting import Finding
from inboxos.sources.imap.account import Account


def doctor(installation: Installation) -> Iterator[Finding]:
    """One fault does not hide the next."""
    settings = installation.settings
    checks: dict[str, Callable[[], list[Finding]]] = {
        "Prompts": lambda: _prompts(installation),
        "Store": lambda: _store(installation),
        "IMAP": lambda: _mailboxes(installation),
        "Tables": lambda: installation.tables.check(list(installation.prompts.modules.values())),
        "Documents": lambda: installation.documents.check(),
        "Model": lambda: _model(installation),
        "OCR": lambda: [check_ocr(settings.tesseract_bin, settings.ocr_languages)],
        "Outlook": lambda: _readpst(settings.readpst_bin),
    }
    for subject, check in checks.items():
        try:
            yield from check()
        except InboxError as error:
            yield Finding(subject, False, str(error))


def _prompts(installation: Installation) -> list[Finding]:
    if path := installation.settings.aliases_file:
        from inboxos.extract.finance.aliases import load_aliases

        load_aliases(path)
    return [Finding("Prompts", True, f"The modules are {', '.join(installation.prompts.modules)}.")]


def _store(installation: Installation) -> list[Finding]:
    location = installation.store.location
    if installation.bucket:
        findings = installation.bucket.check()
    else:
        existing = next(folder for folder in (Path(location), *Path(location).parents) if folder.exists())
        usable = existing.is_dir() and os.access(existing, os.W_OK)
        detail = f"The folder {location}." if usable else f"{existing} is no writable folder. Set INBOXOS_HOME."
        findings = [Finding("Store", usable, detail)]
    if all(finding.ok for finding in findings):
        installation.ledger.head()
    return findings


def _mailboxes(installation: Installation) -> list[Finding]:
    accounts = [Account(each, installation.store) for each in installation.settings.accounts()]
    findings = [finding for account in accounts for finding in account.check()]
    return findings or [Finding("IMAP", True, "Not configured. `poll` needs IMAP_HOST, IMAP_USER and IMAP_PASSWORD.")]


def _model(installation: Installation) -> list[Finding]:
    if installation.model:
        return installation.model.check()
    return [Finding("Model", True, "Not configured, so the built-in reader does all the reading.")]


def _readpst(program: str) -> list[Finding]:
    detail = "is installed." if shutil.which(program) else "is not installed. Only .pst files need it (pst-utils)."
    return [Finding("Outlook", True, f"{program} {detail}")]
