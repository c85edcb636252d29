"""What every source of `import` must do. A subclass supplies the `case` fixture: (target, options, mail count)."""

from pathlib import Path

import pytest

from inboxos.mail.identity import identify
from tests.support.importing import Importer


def keys(mails):
    return sorted(identify(mail.data).key for mail in mails)


def snapshot():
    paths = (path for path in Path().rglob("*") if path.parts[0] != "scratch")
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in paths}


class SourceContract:
    def test_gives_each_mail_once_in_bounded_batches(self, case):
        target, options, count = case
        read = Importer(target, **options).run(2)
        assert len(set(keys(read.mails))) == len(read.mails) == count
        assert read.failures == []
        assert all(len(batch.mails) <= 2 and 0 <= batch.done <= batch.total for batch in read.batches)
        assert read.batches[-1].done == read.batches[-1].total

    @pytest.mark.parametrize("size", [1, 3])
    def test_stopping_after_every_batch_misses_and_repeats_nothing(self, case, size):
        target, options, count = case
        importer, mails = Importer(target, **options), []
        for _ in range(count + 3):
            mails += importer.run(size, stop_after=1).mails
        assert keys(mails) == keys(Importer(target, **options).run().mails)
        assert importer.run().batches == []

    def test_second_run_has_nothing_to_read_and_the_input_is_unchanged(self, case):
        target, options, _ = case
        before, importer = snapshot(), Importer(target, **options)
        assert importer.remaining_bytes() > 0
        importer.run()
        assert importer.run().batches == []
        assert importer.remaining_bytes() == 0
        assert snapshot() == before

    def test_stopping_leaves_nothing_in_scratch(self, case):
        target, options, _ = case
        assert Importer(target, **options).run(1, stop_after=1).mails
        assert list(Path("scratch").glob("*")) == []
