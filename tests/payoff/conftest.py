import pytest

from inboxos import Installation, import_mail, load_settings
from inboxos.rows import Item, Reading
from tests.support.mails import make_mbox


class Inline:
    """A sandbox without the cost of starting processes."""

    size = 1

    def run(self, function, *arguments, seconds=None):
        return function(*arguments)


@pytest.fixture
def installation():
    with Installation(load_settings()) as installation:
        installation.sandbox = Inline()
        yield installation


@pytest.fixture
def add(installation, tmp_path):
    """Archives mails, as one mbox named for their label."""

    def add(*mails, label="inbox", process=False):
        path = tmp_path / f"{label}.mbox"
        path.write_bytes(make_mbox(mails))
        import_mail(installation, [path], archive_only=not process, restart=True)

    return add


@pytest.fixture
def rows_from(monkeypatch):
    """Gives every mail one finance row for each of these parts, whatever the readers would make of it."""

    def rows_from(*parts, **cells):
        items = [Item(cells={"Amount": "10.50", "Method": "rules", **cells}, part=part) for part in parts]
        reading = Reading(modules=("finance",), items={"finance": items})
        monkeypatch.setattr("inboxos.process.read.draft", lambda *_: None)
        monkeypatch.setattr("inboxos.process.read.complete", lambda *_, **__: reading)

    return rows_from
