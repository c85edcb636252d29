"""What every Documents does."""

from types import SimpleNamespace

import pytest

from inboxos.deliver.papra import Papra
from inboxos.deliver.store_documents import StoreDocuments
from tests.support.deliveries import document
from tests.support.memory import MemoryDocuments, MemoryStore


@pytest.fixture(params=["memory", "store", "papra"])
def place(request):
    """`connect()` is a new run's view of the destination, and `kept()` the bytes of all it holds."""
    if request.param == "papra":
        fake = request.getfixturevalue("papra")
        return SimpleNamespace(connect=lambda: Papra(fake.settings), kept=lambda: list(fake.files.values()))
    if request.param == "store":
        store = MemoryStore()
        return SimpleNamespace(connect=lambda: StoreDocuments(store.put), kept=lambda: list(store.objects.values()))
    memory = MemoryDocuments()
    return SimpleNamespace(connect=lambda: memory, kept=lambda: [each.data for each in memory.documents.values()])


def test_id_lasts_and_has_no_slash(place):
    assert place.connect().id == place.connect().id
    assert "/" not in place.connect().id


def test_same_document_is_kept_once_under_one_link(place):
    first = place.connect()
    links = {first.upload(document()), first.upload(document()), place.connect().upload(document())}
    assert len(links) == 1
    assert place.kept() == [document().data]


def test_two_files_with_one_name_are_both_kept_exactly(place):
    contents = [b"\0\xff\r\n--\r\n", b"other"]
    assert len({place.connect().upload(document(data)) for data in contents}) == 2
    assert place.kept() == contents


@pytest.mark.parametrize(
    "name", ["", "..", "../../x/", 'a"\r\nX: b.pdf', "請求書😀" * 200 + ".pdf", "a\0\udc80.pdf"], ids=len
)
def test_any_name_is_taken_and_the_link_is_one_word(place, name):
    link = place.connect().upload(document(name=name, received=None, modules=(), sender="", subject=""))
    assert link.split() == [link]
    assert ".." not in link
    assert place.kept() == [document().data]


def test_check_finds_nothing_wrong(place):
    assert {finding.ok for finding in place.connect().check()} == {True}
