import pytest

from inboxos.common import Installation
from tests.support.memory import MemoryTables


@pytest.fixture
def installation():
    with Installation() as installation:
        installation.tables = MemoryTables()
        yield installation
