"""Signed requests to one bucket, and what S3's errors mean.

These use botocore's signer and connection pool but not its client, whose model and hooks cost most of a request's CPU.
"""

import base64
import hashlib
import os
import re
import socket
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from botocore.auth import S3SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from botocore.exceptions import BotoCoreError, SSLError
from botocore.httpsession import URLLib3Session

from inboxos.errors import ServiceError, TransientError
from inboxos.retrying import with_retries
from inboxos.settings import S3Settings

CONNECTIONS = 8
CONNECT_TIMEOUT, READ_TIMEOUT = 10, 60
# AWS answers ConditionalRequestConflict while another write to the name is under way; the next try learns who won.
TRANSIENT_CODES = frozenset({"ConditionalRequestConflict", "OperationAborted", "RequestTimeout", "BadDigest"})
CHECK_ENDPOINT = "Check SEAWEEDFS_S3_ENDPOINT and that the service is running."
CHECK_REGION = "Set SEAWEEDFS_S3_REGION and SEAWEEDFS_S3_ENDPOINT to the bucket's region."
ADVICE = {
    "NoSuchBucket": "There is no such bucket. Check SEAWEEDFS_S3_BUCKET, or run `inboxos setup` to create it.",
    "InvalidBucketName": "SEAWEEDFS_S3_BUCKET must be 3 to 63 small letters, digits, dots and hyphens.",
    "InvalidAccessKeyId": "Check SEAWEEDFS_S3_ACCESS_KEY.",
    "SignatureDoesNotMatch": "Check SEAWEEDFS_S3_SECRET_KEY.",
    "AccessDenied": "The key in SEAWEEDFS_S3_ACCESS_KEY must be allowed to list, read, write and delete in it.",
    "RequestTimeTooSkewed": "Set this machine's clock right.",
    "AuthorizationHeaderMalformed": CHECK_REGION,
    "PermanentRedirect": CHECK_REGION,
    "NotImplemented": "InboxOS needs conditional PUT (If-None-Match). Upgrade the server.",
}


def trust_roots() -> str | bool:
    return os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("SSL_CERT_FILE") or True


@dataclass(frozen=True, slots=True)
class Answer:
    body: bytes
    headers: Mapping[str, str]
    error: str | None  # S3's code, when it is one that the caller expects.


class BucketRequests:
    def __init__(self, settings: S3Settings) -> None:
        self.label = f"The bucket {settings.bucket} at {urlsplit(settings.endpoint).netloc.rpartition('@')[2]}"
        self._url = f"{settings.endpoint}/{quote(settings.bucket, safe='')}"
        self._signer = S3SigV4Auth(Credentials(settings.access_key, settings.secret_key), "s3", settings.region)
        options: dict[str, Any] = {
            "verify": trust_roots(),
            "timeout": (CONNECT_TIMEOUT, READ_TIMEOUT),
            "socket_options": [(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],  # Without it, each PUT waits 40 ms.
        }
        self._pool = URLLib3Session(max_pool_connections=2 * CONNECTIONS, **options)

    def send(
        self,
        method: str,
        key: str = "",
        *,
        query: Mapping[str, str] | None = None,
        data: bytes | None = None,
        headers: Mapping[str, str] | None = None,
        expect: tuple[str, ...] = (),
    ) -> Answer:
        """Send a request, with retries. Any error whose code is not in `expect` is raised."""
        url = self._url + (f"/{quote(key)}" if key else "") + (f"?{urlencode(query, quote_via=quote)}" if query else "")
        sent = dict(headers or {})
        if data is not None:
            # SeaweedFS accepts a wrong CRC32, but every server checks this.
            sent["Content-MD5"] = base64.b64encode(hashlib.md5(data, usedforsecurity=False).digest()).decode()
            sent["Content-Length"] = str(len(data))
        return with_retries(lambda: self._send_once(AWSRequest(method, url, sent, data), expect))

    def not_s3(self) -> ServiceError:
        return ServiceError(
            f"{self.label} does not answer as S3 does. SEAWEEDFS_S3_ENDPOINT must name the S3 port: "
            "in SeaweedFS that is 8333, while 8888 is the filer."
        )

    def _send_once(self, request: AWSRequest, expect: tuple[str, ...]) -> Answer:
        self._signer.add_auth(request)
        try:
            response = self._pool.send(request.prepare())
        except SSLError:
            raise ServiceError(
                f"{self.label} failed at TLS. Check http:// or https:// in SEAWEEDFS_S3_ENDPOINT; "
                "for a private CA, set SSL_CERT_FILE to its certificate."
            ) from None
        except BotoCoreError:  # Its text holds the URL, and so perhaps a document's name.
            raise TransientError(f"{self.label} could not be reached. {CHECK_ENDPOINT}") from None
        status, body = response.status_code, response.content
        if status < 300:
            return Answer(body, response.headers, None)
        found = re.search(rb"<Code>(\w{1,64})</Code>", body)
        code = found[1].decode() if found else None
        if code in expect:
            return Answer(b"", response.headers, code)
        message = (
            f"{self.label} answered {status}{f' {code}' if code else ''}. {ADVICE.get(code or '', CHECK_ENDPOINT)}"
        )
        if status in (408, 429) or (status >= 500 and status != 501) or code in TRANSIENT_CODES:
            raise TransientError(message)
        # A 404 that is not S3's own must never be taken for a missing object.
        raise self.not_s3() if code is None and status in (404, 405) else ServiceError(message)
