"""The API of Papra 26.6.1 on loopback. There is no package of the real one."""

import hashlib
import itertools
import re
from datetime import datetime

import pytest

from inboxos.settings import parse_settings
from tests.support.loopback import Loopback

TOKEN, ORGANIZATION = "ppapi_test", "org_" + "a" * 24
ROUTES = (
    ("POST", "/documents", "documents:create", "_upload"),
    ("GET", "/documents(/deleted)?", "documents:read", "_list"),
    ("GET", r"/documents/(doc_\w+)", "documents:read", "_get"),
    ("PATCH", r"/documents/(doc_\w+)", "documents:update", "_update"),
    ("POST", r"/documents/(doc_\w+)/tags", "documents:update", "_add_tag"),
    ("GET", "/tags", "tags:read", "_list_tags"),
    ("POST", "/tags", "tags:create", "_create_tag"),
)
FILE_PART = re.compile(rb'--[^\r]+\r\nContent-Disposition: form-data; name="file"; filename="([^"\r\n]*)"\r\n')


def error(status, code):
    return status, {"error": {"message": code, "code": code}}


class FakePapra(Loopback):
    """`documents` holds them by id, oldest first, trashed ones too; `files` their bytes; `tags` each tag by id."""

    def __init__(self):
        super().__init__()
        self.documents, self.files, self.tags = {}, {}, {}
        self.permissions = {permission for _, _, permission, _ in ROUTES}
        self.size_limit = 25 * 2**20
        self._by_hash, self._numbers = {}, itertools.count(1)
        self.env = {"PAPRA_BASE_URL": self.url, "PAPRA_API_TOKEN": TOKEN, "PAPRA_ORGANIZATION_ID": ORGANIZATION}

    @property
    def settings(self):
        return parse_settings(self.env).papra

    @property
    def uploads(self):
        return self.sent("POST", "/documents")

    def add(self, name, data):
        document = {"id": f"doc_{next(self._numbers):024}", "name": name, "isDeleted": False, "tags": []}
        document |= {"originalSha256Hash": hashlib.sha256(data).hexdigest(), "notes": None, "documentDate": None}
        self.documents[document["id"]] = self._by_hash[document["originalSha256Hash"]] = document
        self.files[document["id"]] = data
        return document

    def trash(self, document_id):
        self.documents[document_id]["isDeleted"] = True

    def erase(self, document_id):
        del self._by_hash[self.documents.pop(document_id)["originalSha256Hash"]]

    def answer(self, request):
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return error(401, "auth.unauthorized")
        if request.path == "/api/api-keys/current":
            return 200, {"apiKey": {"id": "ak_1", "name": "tests", "permissions": sorted(self.permissions)}}
        for method, pattern, permission, handler in ROUTES:
            match = re.fullmatch(f"/api/organizations/([^/]+){pattern}", request.path)
            if match and method == request.method:
                organization, *arguments = match.groups()
                if permission not in self.permissions:
                    return error(401, "auth.unauthorized")
                if organization != ORGANIZATION:
                    return error(403, "user.not_in_organization")
                if "doc_" in pattern and arguments[0] not in self.documents:
                    return error(404, "document.not_found")
                return getattr(self, handler)(request, *arguments)
        return error(404, "api.not-found")

    def _upload(self, request):
        part = FILE_PART.match(request.body)
        name = part and re.split(r"[/\\]", part[1].decode())[-1]
        if not name or name in (".", ".."):
            return None  # The real one never answers.
        data = request.body.partition(b"\r\n\r\n")[2].rpartition(b"\r\n--")[0]
        if len(data) >= self.size_limit:
            return error(413, "document.size_too_large")
        document = self._by_hash.get(hashlib.sha256(data).hexdigest())
        if document and not document["isDeleted"]:
            return error(409, "document.already_exists")
        if document:
            document |= {"isDeleted": False, "tags": []}
        return 200, {"document": document or self.add(name, data)}

    def _list(self, request, deleted):
        index, size = int(request.query.get("pageIndex", 0)), int(request.query.get("pageSize", 100))
        if not 1 <= size <= 100 or request.query.keys() - {"pageIndex", "pageSize"}:
            return error(400, "server.invalid_request.query")
        found = [each for each in reversed(self.documents.values()) if each["isDeleted"] == bool(deleted)]
        return 200, {"documents": found[index * size : (index + 1) * size], "documentsCount": len(found)}

    def _get(self, request, document_id):
        return 200, {"document": self.documents[document_id]}

    def _update(self, request, document_id):
        changes = request.json
        too_long = len(changes.get("notes", "").encode("utf-16-le")) > 2 * 2048
        if not changes or too_long or changes.keys() - {"name", "content", "notes", "documentDate"}:
            return error(400, "server.invalid_request.body")
        if "documentDate" in changes:
            datetime.fromisoformat(changes["documentDate"])
        self.documents[document_id] |= changes
        return self._get(request, document_id)

    def _add_tag(self, request, document_id):
        tag, has = self.tags.get(request.json["tagId"]), self.documents[document_id]["tags"]
        if not tag:
            return error(404, "tags.not_found")
        if tag in has:
            return error(409, "documents.already_has_tag")
        has.append(tag)
        return 204, b""

    def _list_tags(self, request):
        return 200, {"tags": list(self.tags.values())}

    def _create_tag(self, request):
        tag = {"id": f"tag_{next(self._numbers):024}", **request.json}
        if not 1 <= len(tag["name"]) <= 50 or not re.fullmatch(r"#[0-9A-F]{6}", tag["color"]):
            return error(400, "server.invalid_request.body")
        if tag["name"].lower() in (each["name"].lower() for each in self.tags.values()):
            return error(409, "tags.already_exists")
        self.tags[tag["id"]] = tag
        return 200, {"tag": tag}


@pytest.fixture
def papra():
    with FakePapra().running() as fake:
        yield fake
