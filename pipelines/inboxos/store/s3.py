"""The store in an S3 bucket."""

import os
import secrets
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING
from urllib.parse import unquote_plus
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from inboxos.errors import ServiceError
from inboxos.once import once
from inboxos.reporting import Finding
from inboxos.settings import S3Settings
from inboxos.store.s3_requests import CONNECT_TIMEOUT, CONNECTIONS, READ_TIMEOUT, BucketRequests, trust_roots

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client


class S3Store:
    def __init__(self, settings: S3Settings, prefix: str = "") -> None:
        self._settings = settings
        self._prefix = f"{prefix.strip('/')}/" if prefix else ""
        self._requests = BucketRequests(settings)
        self._bucket_seen = False
        scheme, _, address = settings.endpoint.partition("://")
        self.location = f"{scheme}://{address.rpartition('@')[2]}/{settings.bucket}/{self._prefix}".rstrip("/")

    @once
    def client(self) -> "S3Client":
        """A boto3 client that knows our settings alone: no AWS profile, file, variable or proxy reaches it."""
        import boto3
        from botocore.config import Config
        from botocore.session import Session

        unbound = {name: (None, None, spec[2], spec[3]) for name, spec in Session.SESSION_VARIABLES.items()}
        no_files = dict.fromkeys(("config_file", "credentials_file"), (None, None, os.devnull, None))
        config = Config(
            signature_version="s3v4",
            s3={"addressing_style": "path"},
            proxies={},
            connect_timeout=CONNECT_TIMEOUT,
            read_timeout=READ_TIMEOUT,
            retries={"mode": "standard", "total_max_attempts": 4},
            # Some servers store boto3's checksum framing inside the object.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        return boto3.Session(botocore_session=Session(unbound | no_files)).client(
            "s3",
            endpoint_url=self._settings.endpoint,
            aws_access_key_id=self._settings.access_key,
            aws_secret_access_key=self._settings.secret_key,
            region_name=self._settings.region,
            verify=trust_roots(),
            config=config,
        )

    def get(self, name: str) -> bytes | None:
        answer = self._requests.send("GET", self._prefix + name, expect=("NoSuchKey",))
        # SeaweedFS answers for a folder as for an empty object, but with an empty ETag.
        return None if answer.error or (not answer.body and answer.headers.get("ETag") == '""') else answer.body

    def put(self, name: str, data: bytes) -> None:
        self._require_bucket()
        self._requests.send("PUT", self._prefix + name, data=data)

    def create(self, name: str, data: bytes) -> bool:
        self._require_bucket()
        return not self._requests.send(
            "PUT", self._prefix + name, data=data, headers={"If-None-Match": "*"}, expect=("PreconditionFailed",)
        ).error

    def create_all(self, objects: Mapping[str, bytes]) -> set[str]:
        if objects:
            self._require_bucket()
        with ThreadPoolExecutor(CONNECTIONS) as pool:  # On a failure, `map` cancels the uploads that have not begun.
            created = pool.map(self.create, objects, objects.values())
            return {name for name, new in zip(objects, created, strict=True) if not new}

    def delete(self, name: str) -> None:
        self._requests.send("DELETE", self._prefix + name, expect=("NoSuchKey",))

    def names(self, folder: str) -> Iterator[str]:
        query = {"prefix": self._prefix + folder, "encoding-type": "url"}
        while True:
            page = self._list(query)
            decode = unquote_plus if page.findtext("{*}EncodingType") == "url" else str
            for element in page.iterfind("{*}Contents/{*}Key"):
                key = decode(element.text or "")
                if not key.endswith("/"):  # What consoles and sync tools make to show a folder.
                    yield key.removeprefix(self._prefix)
            if page.findtext("{*}IsTruncated") != "true":
                return
            if not (token := page.findtext("{*}NextContinuationToken")):
                raise self._requests.not_s3()
            query["continuation-token"] = token

    def setup(self) -> list[str]:
        """Create the bucket if there is none, and say so."""
        query = {"list-type": "2", "prefix": self._prefix, "max-keys": "1"}
        if not self._requests.send("GET", query=query, expect=("NoSuchBucket",)).error:
            return []
        region = self._settings.region
        place = (
            f"<CreateBucketConfiguration><LocationConstraint>{region}</LocationConstraint></CreateBucketConfiguration>"
        )
        body = b"" if region == "us-east-1" else place.encode()  # AWS refuses to be told its default region.
        answer = self._requests.send("PUT", data=body, expect=("BucketAlreadyOwnedByYou", "BucketAlreadyExists"))
        self._require_bucket()
        return [] if answer.error else [f"bucket {self._settings.bucket}"]

    def probe(self) -> None:
        """Raise unless the server keeps what is written and lets only the first of two writers create an object."""
        name = f"probe-{secrets.token_hex(8)}"
        self.create(name, b"first")
        try:
            overwrote, kept = self.create(name, b"second"), self.get(name)
        finally:
            self.delete(name)
        if overwrote or kept != b"first":
            raise ServiceError(
                f"{self._requests.label} does not enforce conditional PUT (If-None-Match), so two runs could overwrite "
                "each other's work. Upgrade the server; SeaweedFS 4.18 enforces it."
            )

    def check(self) -> list[Finding]:
        findings: list[Finding] = []
        for subject, test, detail in (
            ("bucket", self._require_bucket, f"{self._requests.label} accepts the keys."),
            ("conditional PUT", self.probe, "Writing works, and only one of two writers wins."),
        ):
            try:
                test()
            except ServiceError as error:
                return [*findings, Finding(subject, False, str(error))]
            findings.append(Finding(subject, True, detail))
        return findings

    def _require_bucket(self) -> None:
        """On a PUT, SeaweedFS would create a mistyped bucket, and its filer would keep a file that S3 never sees."""
        if not self._bucket_seen:
            self._list({"prefix": self._prefix, "max-keys": "1"})
            self._bucket_seen = True

    def _list(self, query: Mapping[str, str]) -> Element:
        try:
            page: Element = fromstring(self._requests.send("GET", query={"list-type": "2", **query}).body)
        except (ParseError, ValueError):
            raise self._requests.not_s3() from None
        if not page.tag.endswith("ListBucketResult"):
            raise self._requests.not_s3()
        return page
