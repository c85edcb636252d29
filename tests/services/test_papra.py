import dataclasses

import pytest

from inboxos.deliver.papra import Papra
from inboxos.errors import RefusedError, ServiceError
from tests.support.deliveries import document
from tests.support.fake_papra import ORGANIZATION

NOTES = "From: Shop <billing@shop.example>\nSubject: Your invoice\nDate: 2025-03-04T09:30:00Z"


def connect(papra, **changes):
    return Papra(dataclasses.replace(papra.settings, **changes))


def only_document(papra):
    [kept] = papra.documents.values()
    return kept


def described(papra):
    return [tag["name"] for tag in only_document(papra)["tags"]], only_document(papra)["notes"]


def test_document_is_tagged_noted_dated_and_linked(papra):
    link = connect(papra).upload(document(name="März.pdf", modules=("finance", "crm")))
    kept = only_document(papra)
    assert link == f"{papra.url}/organizations/{ORGANIZATION}/documents/{kept['id']}"
    assert described(papra) == (["finance", "crm"], NOTES)
    assert (kept["name"], kept["documentDate"]) == ("März.pdf", "2025-03-04T09:30:00Z")


def test_long_subject_is_cut_to_fit_the_notes(papra):
    connect(papra).upload(document(subject="😀" * 5000, sender="😀" * 5000))
    assert described(papra)[1].endswith("Date: 2025-03-04T09:30:00Z")


def test_tag_that_exists_in_another_case_is_used_and_looked_up_once(papra):
    papra.tags["tag_1"] = {"id": "tag_1", "name": "Finance"}
    run = connect(papra)
    run.upload(document(b"1")), run.upload(document(b"2"))
    assert [each["tags"] for each in papra.documents.values()] == [[papra.tags["tag_1"]]] * 2
    assert len(papra.sent("GET", "/tags")) == 1


@pytest.mark.parametrize(
    ("method", "path"), [("POST", "/documents"), ("POST", f"{ORGANIZATION}/tags"), ("POST", "1/tags"), ("PATCH", "")]
)
def test_lost_answer_at_any_step_ends_on_one_finished_document(papra, method, path):
    papra.lose_answer(method, path)
    connect(papra).upload(document())
    assert [fault.times for fault in papra.faults] == [0]
    assert described(papra) == (["finance"], NOTES)


def test_upload_that_was_cut_short_is_finished_by_the_next_run(papra):
    papra.fail("POST", "/tags", times=4)
    with pytest.raises(ServiceError):
        connect(papra).upload(document())
    connect(papra).upload(document())
    assert described(papra) == (["finance"], NOTES)


def test_persons_own_notes_and_date_stay(papra):
    papra.add("a.pdf", b"a")["notes"] = "mine"
    papra.add("b.pdf", b"b")["documentDate"] = "2020-01-01"
    connect(papra).upload(document(b"a")), connect(papra).upload(document(b"b"))
    assert [(each["notes"], each["documentDate"]) for each in papra.documents.values()] == [
        ("mine", None),
        (NOTES, "2020-01-01"),
    ]


def test_trashed_document_stays_trashed(papra):
    link = connect(papra).upload(document())
    papra.trash(only_document(papra)["id"])
    assert connect(papra).upload(document()) == link
    assert only_document(papra)["isDeleted"]


def test_recent_duplicate_costs_one_page_and_old_ones_share_one_pass(papra):
    ids = [papra.add("old.pdf", b"%d" % number)["id"] for number in range(1000)]
    run = connect(papra)
    assert run.upload(document(b"999")).endswith(ids[999])
    assert len(papra.sent("GET", "/documents")) == 1
    for number in (500, 0, *range(10, 1000, 90)):
        assert run.upload(document(b"%d" % number)).endswith(ids[number])
    assert len(papra.sent("GET", "/documents")) == 12


def test_duplicate_is_found_after_the_pages_have_shifted(papra):
    ids = [papra.add("old.pdf", b"%d" % number)["id"] for number in range(450)]
    run = connect(papra)
    run.upload(document(b"200"))
    for each in ids[300:]:
        papra.erase(each)
    again = papra.add("again.pdf", b"400")["id"]
    assert run.upload(document(b"149")).endswith(ids[149])
    assert run.upload(document(b"400")).endswith(again)


@pytest.mark.parametrize("permission", ["documents:update", "tags:read", "tags:create"])
def test_missing_permission_for_tags_blocks_no_upload_and_is_named_by_check(papra, permission):
    papra.permissions.remove(permission)
    connect(papra).upload(document())
    assert list(papra.files.values()) == [document().data]
    [fault] = (finding for finding in connect(papra).check() if not finding.ok)
    assert f"lacks {permission}." in fault.detail


def test_missing_permission_to_upload_is_an_outage_and_is_named_by_check(papra):
    papra.permissions.remove("documents:create")
    with pytest.raises(ServiceError, match="documents:create"):
        connect(papra).upload(document())
    assert "lacks documents:create." in connect(papra).check()[0].detail


def test_file_that_is_too_large_is_refused_once(papra):
    papra.size_limit = 10
    with pytest.raises(RefusedError, match="19 bytes is too large"):
        connect(papra).upload(document())
    assert len(papra.uploads) == 1


def test_hanging_up_is_a_refusal_only_for_a_huge_file(papra):
    papra.fail("POST", "/documents", status=None, times=99)
    with pytest.raises(RefusedError):
        connect(papra).upload(document(bytes(25 * 2**20)))
    with pytest.raises(ServiceError):
        connect(papra).upload(document())


@pytest.mark.parametrize("setting", ["api_token", "organization_id", "base_url"])
def test_check_names_the_wrong_setting(papra, setting):
    [finding] = connect(papra, **{setting: getattr(papra.settings, setting) + "/api"}).check()
    assert not finding.ok
    assert f"PAPRA_{setting.upper()} must be" in finding.detail


def test_check_reports_an_outage(papra):
    papra.down = True
    assert "could not be reached" in connect(papra).check()[0].detail
