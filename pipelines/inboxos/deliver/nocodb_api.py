"""Requests to NocoDB's v2 API, and what its errors mean."""

import re
from time import sleep
from typing import Any

from inboxos.errors import ServiceError, TransientError
from inboxos.retrying import with_retries
from inboxos.settings import NocoSettings
from inboxos.web import HttpError, WebService

# NocoDB's cloud and later releases allow five requests a second, then block for thirty seconds.
BLOCKED_FOR, PACE = 30.0, 0.25
NO_TABLE = "A table is gone. Check NOCODB_MODULE_TABLES, or run `inboxos setup`."
ADVICE = {
    401: "It does not know the token. Create an API token in NocoDB and put it in NOCODB_API_TOKEN.",
    403: "Give the owner of NOCODB_API_TOKEN the Creator role in the base.",
    404: "NOCODB_BASE_URL must be NocoDB's own address, with no /dashboard or /api after it.",
    "ERR_BASE_NOT_FOUND": "It has no such base. NOCODB_PROJECT_ID must be the base's id, which begins with p.",
    "BASE_NOT_FOUND": "It has no such base. NOCODB_PROJECT_ID must be the base's id, which begins with p.",
    "ERR_TABLE_NOT_FOUND": NO_TABLE,
    "TABLE_NOT_FOUND": NO_TABLE,
}
# NocoDB answers 400 for any failure of its database. With these codes, no row is at fault.
DATABASE_OUTAGE = re.compile(
    r"SQLITE_(BUSY|LOCKED|FULL|IOERR|READONLY|CANTOPEN|NOMEM|CORRUPT).*|(08|25|40|53|55|57|58|XX)\w{3}"
    r"|ER_(LOCK|CON_COUNT|RECORD_FILE_FULL|DISK_FULL).*|E(CONN|HOST|TIMEDOUT|PIPE|NOTFOUND).*"
)


class RejectedError(ServiceError):
    """NocoDB works, but turned down what this request asked. `text` may quote cells, and is not for logs."""

    def __init__(self, message: str, code: str, text: str) -> None:
        super().__init__(message)
        self.code, self.text = code, text


class NocoApi:
    def __init__(self, settings: NocoSettings) -> None:
        headers = {"xc-token": settings.api_token}
        self._web = WebService("NocoDB", settings.base_url, setting="NOCODB_BASE_URL", headers=headers)
        self.label = self._web.label
        self._gap = 0.0

    def call(self, method: str, path: str, body: object = None, **query: object) -> Any:
        """Send a request that is safe to repeat, with retries."""
        return with_retries(lambda: self.call_once(method, path, body, **query))

    def call_once(self, method: str, path: str, body: object = None, **query: object) -> Any:
        if self._gap:
            sleep(self._gap)
        try:
            response = self._web.request_once(method, f"/api/v2{path}", json=body, params=query)
        except HttpError as error:
            if error.status == 429:
                self._gap, error.retry_after = PACE, error.retry_after or BLOCKED_FOR
            raise
        status = response.status_code
        if response.ok:
            return self._web.json(response)
        answer = self._web.json(response) if "json" in response.headers.get("Content-Type", "") else {}
        code = answer["error"] if re.fullmatch(r"[A-Z_]+", str(answer.get("error"))) else str(status)
        message = f"{self.label} answered {code}."
        if DATABASE_OUTAGE.fullmatch(str(answer.get("code"))):
            raise TransientError(f"{message} Its database failed with {answer['code']}; see NocoDB's log.")
        if status in (400, 409, 413, 422) or code.endswith("RECORD_NOT_FOUND"):
            text = str(answer.get("message") or answer.get("msg"))
            raise RejectedError(f"{message} Run `inboxos doctor`, and see NocoDB's log.", code, text)
        raise ServiceError(f"{message} {ADVICE.get(code) or ADVICE.get(status, 'Check NOCODB_BASE_URL.')}")
