import pytest

from tests.support.importing import Importer

COUNTS = {
    "mbox/ham.mbox.gz": 2734,
    "mbox/small.gmail.mbox": 4,
    "mbox/content-length.mbox": 29,
    "mbox/unmunged.mbox": 2,
    "mbox/complex.mbox": 3,
    "mbox/quoted.mbox": 1,
    "mbox/testMBOX_complex.mbox": 1,
    "mbox/testEMLX.emlx": 1,
    "documents": 7,
}


def read_twice(path):
    importer = Importer(path)
    read = importer.run()
    assert (read.failures, importer.run().batches) == ([], [])
    return read


@pytest.mark.parametrize(("name", "count"), COUNTS.items())
def test_sample_gives_its_count(shared, name, count):
    assert len(read_twice(shared / "mail" / name).mails) == count


@pytest.mark.parametrize("name", ["eml", "mime-with-answers"])
def test_every_eml_is_one_mail_with_its_own_bytes(shared, name):
    folder = shared / "mail" / name
    mails = read_twice(folder).mails
    assert sorted(folder / mail.place for mail in mails) == sorted(folder.rglob("*.eml"))
    for mail in mails:
        original = (folder / mail.place).read_bytes()
        assert mail.data in (original, original.partition(b"\n")[2] if original.startswith(b"From ") else None)


def test_every_outlook_message_and_winmail_is_one_mail(shared):
    paths = [path for path in (shared / "mail/outlook").iterdir() if path.suffix in (".msg", ".tnef", ".dat")]
    assert [len(read_twice(path).mails) for path in paths] == [1] * 9
