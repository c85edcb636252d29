"""HTTP to one configured service: a timeout on every call, and failures sorted into transient and lasting."""

import os
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from inboxos.errors import ServiceError, TransientError
from inboxos.retrying import with_retries

CONNECT_TIMEOUT = 10.0
TRANSIENT_STATUSES = frozenset({408, 429, 500, 502, 503, 504})


class HttpError(TransientError):
    """A transient failure. `status` is None when no answer came; `timed_out` when the server took too long over it."""

    def __init__(
        self, message: str, *, status: int | None = None, timed_out: bool = False, retry_after: float | None = None
    ) -> None:
        super().__init__(message, retry_after)
        self.status, self.timed_out = status, timed_out


class WebService:
    """One service at one base URL. `setting` names that URL in messages."""

    def __init__(
        self, name: str, base_url: str, *, setting: str, headers: Mapping[str, str] | None = None, timeout: float = 60
    ) -> None:
        self.base_url = base_url.rstrip("/")
        self.label = f"{name} at {urlsplit(base_url).netloc.rpartition('@')[2]}"
        self._setting, self._timeout = setting, timeout
        self._session = requests.Session()
        self._session.headers.update(headers or {})
        # An ambient proxy would see the mail, and .netrc would replace our token. Only the trust roots carry over.
        self._session.trust_env = False
        self._session.verify = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("SSL_CERT_FILE") or True

    def request(self, method: str, path: str, **options: Any) -> requests.Response:
        """Send a request that is safe to repeat, with retries."""
        return with_retries(lambda: self.request_once(method, path, **options))

    def request_once(self, method: str, path: str, **options: Any) -> requests.Response:
        """Send one request. The caller judges any answer that is not transient, 4xx included."""
        options.setdefault("timeout", (CONNECT_TIMEOUT, self._timeout))
        check = f"Check {self._setting} and that the service is running."
        try:
            response = self._session.request(method, self.base_url + path, allow_redirects=False, **options)
        except requests.exceptions.SSLError as error:
            raise ServiceError(
                f"TLS to {self.label} failed. Check http:// or https:// in {self._setting}; "
                "for a private CA, set SSL_CERT_FILE to its certificate."
            ) from error
        except requests.ReadTimeout as error:
            raise HttpError(f"{self.label} did not answer in time. {check}", timed_out=True) from error
        except requests.RequestException as error:
            raise HttpError(f"{self.label} could not be reached. {check}") from error
        status = response.status_code
        if status in TRANSIENT_STATUSES:
            raise HttpError(f"{self.label} answered {status}. {check}", status=status, retry_after=_pause(response))
        if response.is_redirect:
            raise ServiceError(f"{self.label} redirects elsewhere. Set {self._setting} to the final address.")
        return response

    def json(self, response: requests.Response) -> Any:
        """The JSON in an answer."""
        try:
            return response.json()
        except ValueError as error:
            raise ServiceError(
                f"{self.label} answered {response.status_code} without JSON. Check {self._setting}."
            ) from error


def _pause(response: requests.Response) -> float | None:
    try:
        return Retry().parse_retry_after(response.headers.get("Retry-After", ""))
    except InvalidHeader:
        return None
