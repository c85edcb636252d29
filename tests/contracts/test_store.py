"""What every Store does."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from inboxos.store.folder import FolderStore
from inboxos.store.s3 import S3Store
from tests.support.memory import MemoryStore


@pytest.fixture(params=["memory", "folder", pytest.param("s3", marks=pytest.mark.stack)])
def store(request, tmp_path):
    if request.param == "s3":
        return S3Store(request.getfixturevalue("bucket").settings, "owner")
    return FolderStore(tmp_path / "store") if request.param == "folder" else MemoryStore()


def test_new_store_is_empty(store):
    assert store.get("format.json") is None
    assert list(store.names("leases/")) == []


@pytest.mark.parametrize("data", [b"", b"\0\r\n\xff", random.Random(1).randbytes(9_000_000)], ids=len)
def test_bytes_come_back_exactly(store, data):
    store.put("a/put", data)
    store.create("a/created", data)
    assert store.get("a/put") == store.get("a/created") == data


@pytest.mark.parametrize("name", ["a b+c", "100%25 &=?#;", "Rechnung-März-請求書-😀.pdf", "x" * 200, "<a>'\"~"])
def test_odd_name_is_kept_and_listed(store, name):
    store.put(f"documents/{name}", b"kept")
    assert store.get(f"documents/{name}") == b"kept"
    assert list(store.names("documents/")) == [f"documents/{name}"]


def test_put_replaces_and_create_does_not(store):
    assert store.create("a/b", b"first") is True
    assert store.create("a/b", b"second") is False
    assert store.get("a/b") == b"first"
    store.put("a/b", b"third")
    assert store.get("a/b") == b"third"


def test_one_of_racing_creators_wins(store):
    with ThreadPoolExecutor(6) as pool:
        won = list(pool.map(lambda number: store.create("ledger/1", bytes([number])), range(6)))
    assert won.count(True) == 1
    assert store.get("ledger/1") == bytes([won.index(True)])


def test_create_all_names_what_existed_and_leaves_it(store):
    store.put("eml/3", b"old")
    assert store.create_all({f"eml/{number}": b"new" for number in range(20)}) == {"eml/3"}
    assert (store.get("eml/3"), store.get("eml/19")) == (b"old", b"new")
    assert store.create_all({}) == set()


def test_deleted_object_is_gone_and_can_be_created_again(store):
    store.put("leases/a", b"1")
    store.delete("leases/a")
    store.delete("leases/a")
    assert store.get("leases/a") is None
    assert list(store.names("leases/")) == []
    assert store.create("leases/a", b"2")


def test_names_are_all_below_the_folder_and_no_others(store):
    store.create_all(dict.fromkeys(["eml/a", "eml/2025/03/b", "eml-old/c", "state/eml/d"], b""))
    assert sorted(store.names("eml/")) == ["eml/2025/03/b", "eml/a"]


def test_folder_is_no_object(store):
    store.put("eml/2025/a", b"x")
    assert store.get("eml/2025") is None
