"""Opens what both pipelines share: store, tables, documents and model. The only place that picks adapters.

Each part is opened, and its libraries imported, when it is first used.
"""

import hashlib
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Self

from inboxos.errors import UsageError
from inboxos.once import once
from inboxos.reporting import Reporter
from inboxos.settings import Settings, load_settings
from inboxos.store import format as store_format
from inboxos.store.archive import Archive
from inboxos.store.base import Store
from inboxos.store.by_hash import Texts
from inboxos.store.cursors import Cursors
from inboxos.store.folder import FolderStore
from inboxos.store.leases import Leases
from inboxos.store.ledger import Ledger
from inboxos.store.results import Results

if TYPE_CHECKING:
    from inboxos.attachments.model import Ocr
    from inboxos.deliver.base import Documents, Tables
    from inboxos.extract.context import Context
    from inboxos.llm.base import Model
    from inboxos.modules import Prompts
    from inboxos.sandbox import Sandbox
    from inboxos.store.s3 import S3Store


class Installation:
    """One owner's store, tables, documents and model. Close it, or use it in a `with` block."""

    def __init__(self, settings: Settings | None = None, reporter: Reporter | None = None) -> None:
        self.settings = settings or load_settings()
        self.reporter = reporter or Reporter()
        self._cleanup = ExitStack()
        _refuse_contradictions(self.settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._cleanup.close()

    @once
    def bucket(self) -> "S3Store | None":
        if not self.settings.s3:
            return None
        from inboxos.store.s3 import S3Store

        return S3Store(self.settings.s3, self.settings.inboxos_prefix)

    @once
    def store(self) -> Store:
        return self.bucket or FolderStore(self._own_folder / "store")

    @once
    def is_started(self) -> bool:
        """Whether anything was ever stored. This also refuses a store that a newer version wrote."""
        return store_format.is_started(self.store)

    def start(self) -> None:
        """Make the store ready for writing."""
        if not self.is_started:
            if self.bucket:
                self.bucket.probe()
            store_format.start(self.store)
            self.is_started = True

    @once
    def cache(self) -> Path:
        """A folder for what can be made again from this store. It may not exist yet. A dry run leaves none behind."""
        if self.settings.dry_run:
            return Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="inboxos-")))
        name = hashlib.sha256(self.store.location.encode()).hexdigest()[:16] if self.settings.s3 else "local"
        return self._own_folder / "cache" / name

    @once
    def ledger(self) -> Ledger:
        _ = self.is_started
        ledger = Ledger(self.store, self.cache)
        self._cleanup.callback(ledger.journal.close)
        return ledger

    @property
    def archive(self) -> Archive:
        return Archive(self.store)

    @once
    def cursors(self) -> Cursors:
        return Cursors(self.store)

    @property
    def results(self) -> Results:
        return Results(self.store)

    @property
    def texts(self) -> Texts:
        return Texts(self.store)

    @property
    def leases(self) -> Leases:
        return Leases(self.store, self.cache / "locks")

    @once
    def tables(self) -> "Tables":
        if self.settings.nocodb:
            from inboxos.deliver.nocodb import NocoTables

            return NocoTables(self.settings.nocodb)
        from inboxos.deliver.sql import SqlTables

        return SqlTables(self.settings.tables_url or f"sqlite:///{self._own_folder / 'tables.sqlite'}")

    @once
    def documents(self) -> "Documents":
        if self.settings.papra:
            from inboxos.deliver.papra import Papra

            return Papra(self.settings.papra)
        from inboxos.deliver.store_documents import StoreDocuments

        return StoreDocuments(self.store.put)

    @once
    def model(self) -> "Model | None":
        settings = self.settings
        url = settings.ollama_base_url or settings.llm_base_url
        if not url and not settings.llm_backend:
            return None
        name, key, timeout = settings.llm_model or self.prompts.model, settings.llm_api_key, settings.llm_timeout
        if settings.llm_backend or not url:
            from inboxos.llm.opencode import OpenCode

            return OpenCode(settings.opencode_bin, name, base_url=url, api_key=key, timeout=timeout)
        if settings.ollama_base_url:
            from inboxos.llm.ollama import Ollama

            return Ollama(url, name, context=settings.llm_context, timeout=timeout)
        from inboxos.llm.openai import OpenAiCompatible

        return OpenAiCompatible(url, name, api_key=key, timeout=timeout)

    @once
    def prompts(self) -> "Prompts":
        from inboxos.modules import load_prompts

        return load_prompts(self.settings.opencode_prompt_dir)

    @once
    def ocr(self) -> "Ocr | None":
        from inboxos.attachments.ocr import find_ocr

        return find_ocr(self.settings.tesseract_bin, self.settings.ocr_languages)

    @once
    def sandbox(self) -> "Sandbox":
        from inboxos.sandbox import Sandbox

        sandbox = Sandbox()
        self._cleanup.callback(sandbox.close)
        return sandbox

    def reading_context(self, learned_addresses: frozenset[str] = frozenset()) -> "Context":
        from inboxos.extract.context import Context
        from inboxos.extract.finance.aliases import load_aliases

        settings = self.settings
        return Context(
            prompts=self.prompts,
            owner_addresses=frozenset(settings.owner_addresses) or learned_addresses,
            aliases=load_aliases(settings.aliases_file) if settings.aliases_file else {},
            has_model=self.model is not None,
            shortcuts=settings.inboxos_shortcuts,
        )

    @property
    def _own_folder(self) -> Path:
        home, prefix = self.settings.inboxos_home.absolute(), self.settings.inboxos_prefix
        return home / "owners" / prefix if prefix else home


def _refuse_contradictions(settings: Settings) -> None:
    has_model = settings.ollama_base_url or settings.llm_base_url or settings.llm_backend
    faults = {
        "NOCODB_BASE_URL and TABLES_URL are both set. Keep one of them.": settings.nocodb and settings.tables_url,
        "OLLAMA_BASE_URL and LLM_BASE_URL are both set. Keep one of them.": (
            settings.ollama_base_url and settings.llm_base_url
        ),
        "LLM_TIMEOUT must be more than 0.": settings.llm_timeout == 0,
        "LLM_BACKEND must be opencode, or unset.": settings.llm_backend not in (None, "opencode"),
        "LLM_API_KEY is set, so LLM_BASE_URL must be set too.": settings.llm_api_key and not has_model,
        "LLM_MODEL is set, so OLLAMA_BASE_URL or LLM_BASE_URL must be set too.": settings.llm_model and not has_model,
        "INBOXOS_SHORTCUTS=false needs a model. Set OLLAMA_BASE_URL or LLM_BASE_URL.": (
            not settings.inboxos_shortcuts and not has_model
        ),
        "A runner's disk vanishes, so the store must be a bucket. Set the SEAWEEDFS_S3_* secrets.": (
            settings.inboxos_ephemeral and not settings.s3
        ),
        "A runner's disk vanishes, so the tables must be on a server. Set the NOCODB_* secrets, or TABLES_URL.": (
            settings.inboxos_ephemeral
            and not settings.nocodb
            and (settings.tables_url or "sqlite").lower().startswith("sqlite")
        ),
    }
    for message, found in faults.items():
        if found:
            raise UsageError(message)
