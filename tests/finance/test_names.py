import pytest

from inboxos.errors import UsageError
from inboxos.extract.finance.aliases import load_aliases
from inboxos.extract.finance.names import tidy_name
from tests.support.finance import row_of


def load(tmp_path, data):
    (path := tmp_path / "aliases.csv").write_bytes(data)
    return load_aliases(path)


@pytest.mark.parametrize("name", ["Apple", "Apple Inc.", "APPLE INC", "Apple, Inc", "apple.com", "Apple GmbH & Co. KG"])
def test_spellings_of_one_name_are_one_counterparty(name):
    assert tidy_name(name) == "Apple"


@pytest.mark.parametrize("name", ["IBM", "Anxiety UK", "Bank of Leeds", "Supplier Ltd", "Marks & Spencer"])
def test_other_names_are_left_alone(name):
    assert tidy_name(name) == name


@pytest.mark.parametrize("name", ["PayMate", "eKite", "JMR Tools", "Bank of Leeds", "O'Neill's", "Sky"])
def test_the_case_of_a_name_does_not_make_another_counterparty(name):
    assert tidy_name(name) == tidy_name(name.upper()) == tidy_name(name.lower())


@pytest.mark.parametrize(
    "data",
    [
        "# Shops\n\nfernleaf = Café Fern\n".encode(),
        'Alias,Name\r\n"Fernleaf, Inc.",Café Fern,,\r\n,,,\r\n'.encode("utf-8-sig"),
        "sep=;\rFERNLEAF LTD;Café Fern".encode(),
        "Fernleaf\tCafé Fern\r\n".encode("utf-16"),
    ],
)
def test_an_alias_file_is_read_as_typed_or_as_saved_by_a_spreadsheet(tmp_path, data):
    row = row_of("Your receipt", "Total: €5.00", settings={"aliases": load(tmp_path, data)})
    assert row["Counterparty"] == "Café Fern"


@pytest.mark.parametrize("line", [b"Fernleaf", b"Fernleaf =", b"a,b,c", b"Kite Ltd = Other", b"Caf\xe9 = Fern"])
def test_a_bad_line_is_named(tmp_path, line):
    with pytest.raises(UsageError, match="Line 2 of the alias file"):
        load(tmp_path, b"Kite = Kite Books\n" + line)


def test_a_missing_alias_file_is_named(tmp_path):
    with pytest.raises(UsageError, match="cannot be read"):
        load_aliases(tmp_path / "none.csv")
