from dataclasses import replace
from itertools import groupby

import pytest

from inboxos.commands.failures import failures, retry
from inboxos.commands.replay import replay
from inboxos.commands.verify import verify
from inboxos.deliver.store_documents import StoreDocuments
from inboxos.errors import RefusedError, ServiceError
from tests.support.memory import MemoryDocuments
from tests.support.world import PROMPTS, Faults, scripted_mail


def finance_table(world):
    return world.tables.open([PROMPTS.modules["finance"]])["finance"]


def test_a_replay_changes_our_cells_and_leaves_edited_ones_unless_forced(world):
    world.receive(scripted_mail("edited", "A"), scripted_mail("plain", "B"), scripted_mail("deleted", "C"))
    world.run("poll")
    world.row("edited")["Category"] = "fees"
    del world.rows[next(number for number, row in world.rows.items() if row["Subject"] == "deleted")]
    world.category = "travel"
    world.run("replay", stale=True)
    assert {row["Subject"]: row["Category"] for row in world.rows.values()} == {"edited": "fees", "plain": "travel"}
    assert world.run("replay", stale=True)["processed"] == 0
    world.run("replay", force=True)
    assert [row["Category"] for row in world.rows.values()] == ["travel"] * 3

    world.row("edited")["Category"] = "fees"
    world.run("replay")
    assert world.row("edited")["Category"] == "fees"


def test_an_edit_stays_although_one_reading_agreed_with_it(world):
    world.receive(scripted_mail("one", "A"))
    world.run("poll")
    world.row("one")["Category"] = "fees"
    for world.category in ("fees", "travel"):
        world.run("replay")
    assert world.row("one")["Category"] == "fees"


def test_clearing_the_flag_vouches_for_the_whole_row(world):
    world.receive(scripted_mail("doubtful", "A?"))
    world.run("poll")
    world.row("doubtful")["Needs_Review"] = False
    for world.category in ("food", "travel"):
        world.run("replay")
    assert (world.row("doubtful")["Category"], world.row("doubtful")["Needs_Review"]) == ("office", False)


@pytest.mark.parametrize("column", ["Category", "A column of my own"])
def test_a_row_that_is_no_longer_produced_is_deleted_or_if_edited_flagged(world, column):
    world.receive(scripted_mail("three", "A", "B", "C"))
    world.run("poll")
    world.rows[2][column] = "fees"
    world.references["three"] = ["C"]
    world.run("replay")
    found = {row["Reference"]: (row["Key"][-1], row["Needs_Review"]) for row in world.rows.values()}
    assert found == {"B": ("2", True), "C": ("3", False)}

    world.references["three"] = ["C", "A"]
    world.run("replay")
    assert {row["Reference"]: row["Key"][-1] for row in world.rows.values()} == {"A": "1", "B": "2", "C": "3"}


def test_a_keyless_row_is_adopted_and_only_its_empty_cells_are_filled(world):
    finance_table(world).create([{"Message_ID": f"<{b'one'.hex()}@sender.example>", "Category": "fees"}])
    world.receive(scripted_mail("one", "A"))
    world.run("poll")
    (row,) = world.rows.values()
    assert (row["Key"][-2:], row["Category"], row["Amount"]) == ("-1", "fees", "5.00")


def test_the_earliest_of_linked_rows_counts_in_whatever_order_they_come(world):
    for subject, reference, day in [("reminder", "I", 3), ("order", "O", 1), ("invoice", "O+I", 2)]:
        world.receive(scripted_mail(subject, reference, day=day))
        world.run("poll")
    order = world.row("order")["Key"]
    found = {row["Subject"]: (row["Duplicate_Of"], row["Spend"]) for row in world.rows.values()}
    assert found == {"order": (None, "5.00"), "invoice": (order, None), "reminder": (order, None)}


def test_rows_are_owed_until_their_table_appears_and_fill_a_new_one(world):
    world.tables.absent.add("finance")
    world.receive(scripted_mail("one", "A"))
    assert world.run("poll")["owed"] == 1
    assert (world.run("status")["owed"], world.run("status")["done"]) == ({"finance": 1}, 1)
    world.tables.absent.clear()
    for _ in range(2):
        world.run("process")
        assert (len(world.rows), world.reads["one"]) == (1, 1)
        del world.tables.tables["finance"]


def test_one_refused_row_holds_back_no_other_and_is_retried_without_reading(world):
    finance_table(world).refuses = lambda cells: cells["Subject"] == "refused"
    world.receive(scripted_mail("refused", "A"), scripted_mail("fine", "B"))
    world.run("poll")
    assert ([each.step for each in world.run(failures)], len(world.rows)) == (["deliver"], 1)
    finance_table(world).refuses = lambda cells: False
    world.run(retry)
    world.run("process")
    assert (len(world.rows), world.reads["refused"]) == (2, 1)


def test_a_file_is_uploaded_once_and_an_outage_holds_back_no_row(world):
    world.receive(*(scripted_mail(name, name, files={"terms.txt": b"Terms"}) for name in ("A", "B")))
    with pytest.raises(ServiceError, match="documents is down"):
        world.run("poll", faults=Faults(down=["documents"]))
    assert [row["Documents"] for row in world.rows.values()] == [None, None]
    world.run("process")
    world.run("replay")
    (sha256,) = world.documents.uploads
    assert [row["Documents"] for row in world.rows.values()] == [f"memory:{sha256}"] * 2


def test_a_document_service_configured_later_gets_every_file(world):
    world.documents = MemoryDocuments("store", wants_all=False)
    world.receive(scripted_mail("row", "A", files={"a.txt": b"a"}), scripted_mail("none", files={"b.txt": b"b"}))
    world.run("poll")
    assert len(world.documents.uploads) == 1
    world.documents = MemoryDocuments("papra")
    world.run("process")
    assert (len(world.documents.uploads), world.row("row")["Documents"][:6]) == (2, "papra:")
    assert set(world.reads.values()) == {1}


def test_a_file_that_is_too_large_holds_back_no_row(world):
    def refuse(document):
        raise RefusedError("Too large.")

    world.documents.upload = refuse
    world.receive(scripted_mail("one", "A", files={"a.txt": b"a"}))
    assert (world.run("poll")["owed"], len(world.rows)) == (0, 1)


def test_verify_finds_each_kind_of_damage_and_its_advice_mends_it(world):
    world.export(*(scripted_mail(name, name) for name in "ABCD"))
    world.run("import")
    world.store.delete(world.row("A")["Eml"])
    world.store.put(world.row("B")["Eml"], world.store.get(world.row("B")["Eml"]) + b"\n")
    world.row("D")["Category"] = "fees"
    doubled = world.row("C")["Key"]
    finance_table(world).create([world.row("C"), {"Key": f"{'0' * 32}-1"}])
    world.store.put("eml/historical/own.mbox", b"")
    verdict = world.run(verify)
    kinds = ["damaged mail", "missing mail", "surplus row in finance", "unknown row in finance"]
    assert (sorted(each.kind for each in verdict.mismatches), verdict.counts["rows that a person edited"]) == (kinds, 1)

    world.run("import", restart=True)
    world.run("replay", keys=[doubled])
    world.rows[max(world.rows)]["Key"] = None
    assert world.run(verify).mismatches == []


def test_force_overrides_once_and_only_in_the_named_module(world):
    world.receive(scripted_mail("one", "A", files={"a.txt": b"a"}))
    world.run("poll")
    with pytest.raises(ServiceError):
        world.run("replay", force=True, faults=Faults(down=["documents"]))
    world.row("one")["Category"] = "fees"
    world.run("replay")
    world.run("replay", keys=[world.row("one")["Key"]], modules=["crm"], force=True)
    assert world.row("one")["Category"] == "fees"


def test_force_brings_a_shared_document_back_under_its_one_name(world):
    world.documents = StoreDocuments(world.store.put)
    world.receive(*(scripted_mail(f"mail {day}", "A", day=day, files={"terms.txt": b"a"}) for day in (1, 2)))
    world.run("poll")
    (name,) = world.store.names("documents/")
    world.store.delete(name)
    world.run("replay", force=True)
    assert list(world.store.names("documents/")) == [name]


def test_rows_outlast_a_replay_while_their_module_is_switched_off(world):
    world.receive(scripted_mail("one", "A"))
    world.run("poll")
    world.references["one"] = []
    with world.open() as installation:
        installation.prompts = replace(PROMPTS, modules={"crm": PROMPTS.modules["crm"]})
        replay(installation)
    world.run("process")
    assert len(world.rows) == 1


def test_a_file_that_the_service_always_fails_on_starves_no_other(world):
    def upload(document, upload=world.documents.upload):
        if document.data == b"0":
            raise ServiceError("It answered 500.")
        return upload(document)

    world.documents.upload = upload
    world.export(*(scripted_mail(f"mail {n}", day=n + 1, files={"a.txt": b"%d" % n}) for n in range(9)))
    with pytest.raises(ServiceError, match="500"):
        world.run("import")
    assert (len(world.documents.documents), world.run("status")["owed"]) == (8, {"documents": 1})


def test_a_lost_result_or_text_holds_back_no_other_mail(world):
    world.receive(scripted_mail("old", "A", files={"a.txt": b"a"}))
    world.run("poll")
    for name in [*world.store.names("results/"), *world.store.names("text/")]:
        world.store.put(name, b"damaged")
    world.receive(scripted_mail("new", "A", day=2, files={"a.txt": b"a"}))
    world.run("poll")
    assert ([each.kind for each in world.run(failures)], len(world.rows)) == (["lost result"], 2)
    world.run("replay", force=True)
    assert (world.run(verify).mismatches, world.run("status")["failed"], len(world.rows)) == ([], 0, 2)


def test_verify_never_returns_to_a_pack_of_results_though_mail_was_not_archived_in_order(world, monkeypatch):
    monkeypatch.setattr("inboxos.commands.verify.BATCH", 3)
    world.export(*(scripted_mail(f"mail {n}", f"R{n}", day=1 + 5 * n % 12) for n in range(12)))
    world.run("import")
    read, get = [], world.store.get
    monkeypatch.setattr(world.store, "get", lambda name: read.append(name) or get(name))
    assert world.run(verify).counts["rows"] == 12
    packs = [name for name, _ in groupby(name for name in read if name.startswith("results/"))]
    assert len(packs) == len(set(packs)) > 2
