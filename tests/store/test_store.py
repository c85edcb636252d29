import shutil

import pytest

from inboxos.commands.import_mail import import_mail
from inboxos.commands.status import status
from inboxos.common import Installation
from inboxos.errors import DamagedError, UsageError
from inboxos.mail.identity import identify
from inboxos.settings import load_settings
from tests.support.mails import make_mail, make_mbox


def archive(tmp_path, *mails):
    (path := tmp_path / "in.mbox").write_bytes(make_mbox(mails))
    with Installation(load_settings(batch_size=1)) as installation:
        return import_mail(installation, [path], archive_only=True, restart=True)["archived"]


def test_a_newer_format_is_refused(tmp_path, home):
    archive(tmp_path, make_mail())
    (home / "store/format.json").write_text('{"inboxos": 2}')
    with Installation() as installation, pytest.raises(UsageError, match="newer InboxOS"):
        status(installation)


def test_the_cache_of_a_store_that_was_replaced_is_dropped(tmp_path, home):
    archive(tmp_path, make_mail("one"), make_mail("two"))
    shutil.rmtree(home / "store")
    assert archive(tmp_path, make_mail("one")) == 1


def test_a_damaged_cache_rebuilds_itself(tmp_path, home):
    archive(tmp_path, make_mail("one"))
    next(home.glob("cache/*/ledger-*.sqlite")).write_bytes(b"not a database" * 100)
    assert archive(tmp_path, make_mail("one"), make_mail("two")) == 1


def test_a_ledger_with_a_gap_is_not_written_to(tmp_path, home):
    archive(tmp_path, *map(make_mail, "abc"))
    shutil.rmtree(home / "cache")
    next(home.glob("store/ledger/entries/*/*2.json.gz")).unlink()
    with pytest.raises(Exception, match=r"2\.json\.gz in the store is missing") as caught:
        archive(tmp_path, make_mail("d"))
    assert isinstance(caught.value.__cause__, DamagedError)


def test_an_eml_that_a_power_cut_left_empty_is_written_again(tmp_path, home):
    mail = make_mail()
    path = home / f"store/eml/2025/03/04/{identify(mail).key}.eml"
    path.parent.mkdir(parents=True)
    path.touch()
    archive(tmp_path, mail)
    assert path.read_bytes() == mail


@pytest.mark.parametrize(
    ("date", "folder"),
    [("Tue, 04 Mar 2025 23:30:00 -0200", "2025/03/05"), (None, "undated"), ("31 Dec 9999 23:59:00 -0900", "undated")],
)
def test_mail_is_filed_by_its_date_header_in_utc(tmp_path, home, date, folder):
    archive(tmp_path, make_mail(Date=date))
    assert len(list(home.glob(f"store/eml/{folder}/*.eml"))) == 1
