"""The form of ledger entries and result packs: gzipped JSON, whose checksum shows any damage."""

import gzip
import zlib
from typing import Any

import orjson

from inboxos.errors import DamagedError


def pack(value: object) -> bytes:
    return gzip.compress(orjson.dumps(value), compresslevel=1, mtime=0)


def unpack(data: bytes | None, name: str) -> Any:
    try:
        return orjson.loads(gzip.decompress(data or b""))
    except (OSError, EOFError, ValueError, zlib.error):
        state = "missing" if data is None else "damaged"
        raise DamagedError(f"{name} in the store is {state}. Restore it from a backup, or finish copying.") from None
