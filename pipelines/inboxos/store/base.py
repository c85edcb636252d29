"""The few things that a folder and a bucket can both do. All else in `store` is built on them."""

from collections.abc import Iterator, Mapping
from typing import Protocol


class Store(Protocol):
    """Named objects. A name is a relative path with `/`. Safe to use from several threads and processes.

    A write is atomic, and durable once it returns. Any failure is a ServiceError, after retries.
    """

    @property
    def location(self) -> str:
        """The folder, or the endpoint, bucket and prefix. It holds no secret."""

    def get(self, name: str) -> bytes | None:
        """The object, or None when there is none."""

    def put(self, name: str, data: bytes) -> None:
        """Write the object, replacing any."""

    def create(self, name: str, data: bytes) -> bool:
        """Write the object unless it exists. Of racing callers one wins. A winner whose answer was lost sees False."""

    def create_all(self, objects: Mapping[str, bytes]) -> set[str]:
        """Create many objects at once, and return the names that existed already."""

    def delete(self, name: str) -> None:
        """Remove the object if there is one."""

    def names(self, folder: str) -> Iterator[str]:
        """The full names of all objects below a folder such as "leases/", in no promised order."""
