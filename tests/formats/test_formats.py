"""What each released format stored opens whole. The folders beside this file were written once: never write them again.

Each holds eight mails: four with finance rows (one edited by hand, one deleted, one a duplicate, one with a document),
one with a crm row, one dead letter, one skipped and one waiting. `inbox.mbox` is their source.
"""

import shutil
from pathlib import Path

import pytest

import inboxos
from inboxos.commands.failures import failures, retry


@pytest.mark.parametrize("version", ["1"])
def test_a_released_store_and_its_tables_open_whole(version, home):
    shutil.copytree(Path(__file__).with_name(version), home)
    with inboxos.Installation() as installation:

        def finance():
            return [
                (row["Amount"], row["Spend"], row["Counterparty"])
                for row in inboxos.table_rows(installation, "finance")
            ]

        status = inboxos.status(installation)
        assert [status[name] for name in ("archived", "waiting", "done", "failed", "skipped")] == [8, 1, 6, 1, 1]
        assert (status["rows"]["finance"], status["rows"]["crm"], status["owed"]) == (3, 1, {})
        assert inboxos.verify(installation).mismatches == []
        assert [each.kind for each in failures(installation)] == ["server error"]
        stored = {
            ("12.50", "12.50", "Fernleaf Supplies"),
            ("12.50", None, "Fernleaf Supplies"),
            ("20.00", "20.00", "Corrected by hand"),
        }
        assert set(finance()) == stored
        assert len(list(inboxos.search_mail(installation, '"terms of sale"'))) == 1

        retry(installation)
        again = inboxos.import_mail(installation, [home / "inbox.mbox"])
        assert (again["archived"], again["processed"]) == (0, 2)
        assert inboxos.replay(installation)["documents"] == 0
        assert set(finance()) == {*stored, ("40.00", "40.00", "Fernleaf Supplies")}
