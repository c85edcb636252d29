"""The alias file: a name as mail has it, then the name that the table should have."""

import csv
import io
from pathlib import Path

import webencodings

from inboxos.errors import UsageError
from inboxos.extract.finance.names import name_key

_SEPARATORS = "\t=;,"
_HEADINGS = {"alias", "from", "name", "counterparty", "to"}


def load_aliases(path: Path) -> dict[str, str]:
    """The wanted names by `name_key`. A line has two names with a tab, `=`, `;` or `,` between."""
    aliases: dict[str, str] = {}
    for number, line in enumerate(io.StringIO(_text(path), newline=None), start=1):
        if not line.strip(_SEPARATORS + " \n") or line.lstrip(' "').startswith(("#", "sep=")):
            continue
        names = _names(line)
        if len(names) != 2 or not name_key(names[0]):
            raise UsageError(
                f"Line {number} of the alias file {path} does not hold two names. "
                "Write it as `name in the mail = name in the table`."
            )
        if not aliases and {name.lower() for name in names} <= _HEADINGS:
            continue
        if aliases.setdefault(name_key(names[0]), names[1]) != names[1]:
            raise UsageError(f"Line {number} of the alias file {path} gives a second name for one alias. Keep one.")
    return aliases


def _text(path: Path) -> str:
    try:
        text: str = webencodings.decode(path.read_bytes(), "utf-8", errors="strict")[0]
    except OSError as error:
        raise UsageError(f"The alias file {path} cannot be read: {error.strerror}. Check its path.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UsageError(f'Line {line} of the alias file {path} is not UTF-8. Save it as "CSV UTF-8".') from error
    return text


def _names(line: str) -> list[str]:
    for separator in _SEPARATORS:
        try:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error:
            continue
        names = [cell.strip() for cell in cells if cell.strip()]
        if len(names) == 2:
            return names
    return []
