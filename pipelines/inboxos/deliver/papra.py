"""Documents in a Papra organization. Papra keeps the same bytes only once, so an upload is safe to repeat."""

import itertools
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import requests

from inboxos.deliver.base import Document
from inboxos.errors import InboxError, RefusedError, ServiceError
from inboxos.once import once
from inboxos.reporting import Finding
from inboxos.rows import format_time
from inboxos.settings import PapraSettings
from inboxos.web import HttpError, WebService

PAGE = 100
USUAL_LIMIT = 25 * 2**20
LONGEST_NAME, LONGEST_TAG, LONGEST_NOTE_LINE = 120, 50, 450  # Notes hold 2,048 UTF-16 units.
TAG_COLOR = "#3B82F6"
NEEDED = ("documents:create", "documents:read")
NEEDED_FOR_TAGS = ("documents:update", "tags:read", "tags:create")
NO_ORGANIZATION = "PAPRA_ORGANIZATION_ID must be the org_… in Papra's address bar, and the token's owner a member."
ADVICE = {
    400: NO_ORGANIZATION,
    401: f"PAPRA_API_TOKEN must be a valid API key with the permissions {' and '.join(NEEDED)}.",
    403: f"{NO_ORGANIZATION} If so, check the organization's storage limit.",
    404: "PAPRA_BASE_URL must be Papra's own address, with no /api after it. Check PAPRA_ORGANIZATION_ID too.",
}


class Papra:
    wants_all = True

    def __init__(self, settings: PapraSettings) -> None:
        organization = quote(settings.organization_id, safe="")
        self.id = f"papra-{organization}"
        headers = {"Authorization": f"Bearer {settings.api_token}"}
        self._web = WebService("Papra", settings.base_url, setting="PAPRA_BASE_URL", headers=headers, timeout=120)
        self._path = f"/api/organizations/{organization}"
        self._pages = f"{re.sub('//[^/]*@', '//', self._web.base_url)}/organizations/{organization}/documents"
        self._listed: dict[str, str] = {}  # Document ids by hash, as far as they have been listed.
        self._next_page = 0
        self._tags: dict[str, str | None] = {}  # Ids by name in small letters; None for one that we may not make.

    def upload(self, document: Document) -> str:
        if trashed := self._trash.get(document.sha256):
            return f"{self._pages}/{trashed}"
        response = self._post(document)
        kept = self._existing(document.sha256) if response.status_code == 409 else self._json(response)["document"]
        # Notes come last, so a document that has some was finished, or is a person's own.
        if not kept.get("notes"):
            self._describe(f"{self._path}/documents/{kept['id']}", document, dated=bool(kept.get("documentDate")))
        return f"{self._pages}/{kept['id']}"

    def check(self) -> list[Finding]:
        try:
            granted = self._json(self._web.request("GET", "/api/api-keys/current"))["apiKey"]["permissions"]
            if "documents:read" in granted:
                self._page(0, size=1)
        except InboxError as error:
            return [Finding("Papra", False, str(error))]
        findings = []
        for subject, needed in (("Papra uploads", NEEDED), ("Papra tags and notes", NEEDED_FOR_TAGS)):
            lacking = ", ".join(each for each in needed if each not in granted)
            fault = f"PAPRA_API_TOKEN lacks {lacking}. Create an API key in Papra that has that too."
            findings.append(Finding(subject, not lacking, fault if lacking else f"{self._web.label} allows them."))
        return findings

    @once
    def _trash(self) -> dict[str, str]:
        """The ids of trashed documents by hash. Uploading one of them again would restore it."""
        trash: dict[str, str] = {}
        for index in itertools.count():
            paging = {"pageIndex": index, "pageSize": PAGE}
            response = self._web.request("GET", f"{self._path}/documents/deleted", params=paging)
            documents = self._json(response)["documents"] if response.ok else []
            trash |= _ids_by_hash(documents)
            if len(documents) < PAGE:
                break
        return trash

    def _post(self, document: Document) -> requests.Response:
        plain_type = re.fullmatch(r"[\w.+-]+/[\w.+-]+", document.media_type, re.ASCII)
        file = (_file_name(document), document.data, document.media_type if plain_type else "application/octet-stream")
        try:
            response = self._web.request("POST", f"{self._path}/documents", files={"file": file})
            if response.status_code != 413:
                return response
        except HttpError as error:
            # A server that stops reading at its limit may reset the connection before its 413 arrives.
            if error.status or error.timed_out or len(document.data) < USUAL_LIMIT:
                raise
            self._page(0, size=1)  # Raises if Papra is down after all.
        raise RefusedError(
            f"The file of {len(document.data):,} bytes is too large for {self._web.label}. "
            "Raise DOCUMENT_STORAGE_MAX_UPLOAD_SIZE there, and the limit of any proxy before it."
        )

    def _existing(self, sha256: str) -> dict[str, Any]:
        """Papra does not say which document a duplicate matches, and has no look-up by hash."""
        pages = self._listing()
        while True:
            if listed := self._listed.get(sha256):
                response = self._web.request("GET", f"{self._path}/documents/{listed}")
                if response.status_code != 404:
                    return dict(self._json(response)["document"])
                del self._listed[sha256]  # Erased since it was listed, and uploaded anew.
            if next(pages, None) is None:
                raise ServiceError(f"{self._web.label} has a file but does not list it yet. Run again.")

    def _listing(self) -> Iterator[int]:
        """Read pages, newest first: those with new documents, then on from where the last search ended, then all."""
        index, skip_to = 0, self._next_page
        for _ in range(2):
            while documents := self._page(index):
                familiar = not self._listed.keys().isdisjoint(_ids_by_hash(documents))
                self._listed |= _ids_by_hash(documents)
                index = max(index + 1, skip_to if familiar else 0)
                self._next_page = max(self._next_page, index)
                yield index
            index = skip_to = 0  # Documents that were trashed or restored meanwhile have shifted the pages.

    def _page(self, index: int, size: int = PAGE) -> list[dict[str, Any]]:
        response = self._web.request("GET", f"{self._path}/documents", params={"pageIndex": index, "pageSize": size})
        return list(self._json(response)["documents"])

    def _describe(self, path: str, document: Document, *, dated: bool) -> None:
        """A refusal here blocks nothing: the key may lack the permission, and `check` tells of that."""
        for module in document.modules:
            if tag := self._tag(module[:LONGEST_TAG]):
                self._web.request("POST", f"{path}/tags", json={"tagId": tag})
        when = format_time(document.received) if document.received else ""
        lines = {"From": document.sender, "Subject": document.subject, "Date": when}
        notes = "\n".join(f"{name}: {_line(text)[:LONGEST_NOTE_LINE]}" for name, text in lines.items() if text)
        changes = {"notes": notes, "documentDate": "" if dated else when}
        self._web.request("PATCH", path, json={name: value for name, value in changes.items() if value})

    def _tag(self, name: str) -> str | None:
        if name.lower() not in self._tags:
            self._read_tags()
        if name.lower() not in self._tags:
            response = self._web.request("POST", f"{self._path}/tags", json={"name": name, "color": TAG_COLOR})
            self._tags[name.lower()] = self._json(response)["tag"]["id"] if response.ok else None
            if not response.ok:  # Another run may have made it just now.
                self._read_tags()
        return self._tags[name.lower()]

    def _read_tags(self) -> None:
        response = self._web.request("GET", f"{self._path}/tags")
        if response.ok:
            self._tags |= {tag["name"].lower(): tag["id"] for tag in self._json(response)["tags"]}

    def _json(self, response: requests.Response) -> Any:
        if not response.ok:
            advice = ADVICE.get(response.status_code, "See Papra's log.")
            raise ServiceError(f"{self._web.label} answered {response.status_code}. {advice}")
        return self._web.json(response)


def _ids_by_hash(documents: list[dict[str, Any]]) -> dict[str, str]:
    return {each["originalSha256Hash"]: each["id"] for each in documents}


def _line(text: str) -> str:
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())


def _file_name(document: Document) -> str:
    """Papra hangs on an empty name, which is also what its parser makes of "." or of one that ends in a slash."""
    name = re.sub(r'[/\\"]', "_", _line(document.name))
    if len(name) > LONGEST_NAME:
        name = f"{name[: LONGEST_NAME - 11]}…{name[-10:]}"
    return name if name.strip(".") else document.sha256[:12]
