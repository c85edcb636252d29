"""Objects in a bucket as files: listed, and read by range with no download first."""

import io
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from botocore.exceptions import BotoCoreError, ClientError, ParamValidationError
from botocore.parsers import ResponseParserError
from urllib3.exceptions import HTTPError

from inboxos.errors import ServiceError, TransientError, UsageError
from inboxos.retrying import with_retries
from inboxos.sources.files import CHUNK, PIECE, Entry, UnreadableError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer
    from botocore.response import StreamingBody
    from mypy_boto3_s3 import S3Client

_CONNECTIONS = 8
_GONE = frozenset({"NoSuchKey", "PreconditionFailed", "InvalidRange"})


class Prefix:
    """The objects whose keys start with `prefix`, which is empty or ends with a slash."""

    def __init__(self, client: "S3Client", bucket: str, prefix: str) -> None:
        self._client, self._bucket, self._prefix = client, bucket, prefix
        self._opener = self._open  # One object, not one for each entry.
        self._pool = ThreadPoolExecutor(_CONNECTIONS)
        self._fetched: dict[str, Future[bytes]] = {}

    def entry(self, path: str) -> Entry | None:
        """The object at exactly this path. Unlike HEAD, a GET that fails says why."""
        with self._our_errors():
            try:
                found = self._client.get_object(Bucket=self._bucket, Key=self._prefix + path)
            except self._client.exceptions.NoSuchKey:
                return None
            found["Body"].close()
        if not found.get("ETag", "").strip('"'):  # SeaweedFS answers for a folder as for an empty object.
            return None
        return Entry(path, found["ContentLength"], int(found["LastModified"].timestamp()), found["ETag"], self._opener)

    def entries(self) -> Iterator[Entry]:
        pages = self._client.get_paginator("list_objects_v2").paginate(Bucket=self._bucket, Prefix=self._prefix)
        with self._our_errors():
            for page in pages:
                for found in page.get("Contents", ()):
                    if not found["Key"].endswith("/"):  # What consoles and sync tools make to show a folder.
                        path, changed = found["Key"].removeprefix(self._prefix), int(found["LastModified"].timestamp())
                        yield Entry(path, found["Size"], changed, found["ETag"], self._opener)

    def read_ahead(self, entries: Sequence[Entry]) -> None:
        """Start fetching the small ones of these, since for a single mail the round trip is the whole cost."""
        self._fetched = {
            entry.path: self._fetched.get(entry.path) or self._pool.submit(self._whole, entry)
            for entry in entries
            if entry.size <= CHUNK
        }

    def body(self, entry: Entry, start: int) -> "StreamingBody":
        """If-Match keeps two versions of an object from being read as one."""
        with self._our_errors():
            return self._client.get_object(
                Bucket=self._bucket, Key=self._prefix + entry.path, Range=f"bytes={start}-", IfMatch=entry.version
            )["Body"]

    def _open(self, entry: Entry) -> io.BufferedIOBase:
        if fetched := self._fetched.pop(entry.path, None):
            return io.BytesIO(fetched.result())
        return io.BufferedReader(_Object(self, entry), PIECE)

    def _whole(self, entry: Entry) -> bytes:
        with _Object(self, entry) as file:
            return file.readall()

    @contextmanager
    def _our_errors(self) -> Iterator[None]:
        """boto3 has retried already. Its messages are left out, as they can hold an object's name."""
        try:
            yield
        except ClientError as error:
            code = error.response.get("Error", {}).get("Code", "")
            if code in _GONE:
                raise UnreadableError("it was replaced or deleted during the import; run the import again") from None
            if code == "InvalidObjectState":
                raise UnreadableError("it is in cold storage; restore it first") from None
            if code in ("NoSuchBucket", "InvalidBucketName"):
                raise self._no_bucket() from None
            raise ServiceError(
                f"The bucket {self._bucket} answered {code}. Check SEAWEEDFS_S3_ENDPOINT, and that "
                "SEAWEEDFS_S3_ACCESS_KEY and SEAWEEDFS_S3_SECRET_KEY are right and may list and read it."
            ) from None
        except ParamValidationError:
            raise self._no_bucket() from None
        except (BotoCoreError, ResponseParserError):
            raise ServiceError(
                f"The bucket {self._bucket} could not be reached. Check SEAWEEDFS_S3_ENDPOINT and that it is running."
            ) from None

    def _no_bucket(self) -> UsageError:
        return UsageError(f"There is no bucket {self._bucket!r}. Check the s3:// address, or MBOX_BUCKET.")


class _Object(io.RawIOBase):
    """One request serves all reading in order. After a seek or a dropped connection, another takes over."""

    def __init__(self, prefix: Prefix, entry: Entry) -> None:
        self._prefix, self._entry = prefix, entry
        self._position = 0
        self._body: StreamingBody | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._entry.size)[whence]
        if position < 0:
            raise OSError("before the start")  # As a file does, which zipfile relies on.
        if position != self._position:
            self._hang_up()
            self._position = position
        return position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        size = min(len(view), PIECE, self._entry.size - self._position)
        data = with_retries(lambda: self._read(size)) if size > 0 else b""
        view[: len(data)] = data
        self._position += len(data)
        return len(data)

    def close(self) -> None:
        self._hang_up()
        super().close()

    def _read(self, size: int) -> bytes:
        self._body = self._body or self._prefix.body(self._entry, self._position)
        with suppress(BotoCoreError, HTTPError, OSError):
            if data := self._body.read(size):
                return data
        self._hang_up()
        raise TransientError("The connection to S3 keeps dropping. Run the import again; it resumes where it stopped.")

    def _hang_up(self) -> None:
        if self._body:
            self._body.close()
        self._body = None
