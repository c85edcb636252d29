"""`export`: which rows, in what format, to where."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO, TypeVar, cast

from inboxos.commands.export.output import private_file, private_folder
from inboxos.commands.export.rows import mail_rows, records_in, table_rows
from inboxos.commands.export.text_formats import write_csv, write_jsonl
from inboxos.commands.period import ALL_TIME, Period
from inboxos.common import Installation
from inboxos.errors import UsageError
from inboxos.rows import Cells, Column

T = TypeVar("T")

MAIL = "mail"
TABLE_FORMATS, MAIL_FORMATS = ("jsonl", "csv", "xlsx"), ("jsonl", "mbox")


def export(
    installation: Installation,
    module: str,
    output: str | os.PathLike[str] | BinaryIO,
    *,
    format: str | None = None,
    period: Period = ALL_TIME,
    with_documents: bool = False,
) -> int:
    """Write a module's table, or "mail", to a file or stream, and return the number of rows.

    Without a format, the file's extension decides. `with_documents` makes `output` a folder, for the sheet and each
    row's documents.
    """
    path = Path(output).expanduser() if isinstance(output, str | os.PathLike) else None
    if with_documents and (path is None or module == MAIL or path.suffix[1:].lower() in TABLE_FORMATS):
        raise UsageError(
            "--with-documents needs a module and a folder, as in `export finance --with-documents -o DIR`."
        )
    columns = () if module == MAIL else installation.prompts.module(module).columns
    format = _format(format or ("xlsx" if with_documents else None), path, module)
    count = 0

    def counted(rows: Iterable[T]) -> Iterator[T]:
        nonlocal count
        for row in rows:
            count += 1
            yield row

    if with_documents and path:
        _write_folder(installation, module, format, counted(table_rows(installation, module, period)), path)
        return count
    with private_file(path) if path else nullcontext(cast(BinaryIO, output)) as file:
        if format == "mbox":
            from inboxos.commands.export.mbox import write_mbox

            write_mbox(file, installation, counted(records_in(installation, period)))
        elif module == MAIL:
            write_jsonl(file, counted(mail_rows(installation, period)))
        else:
            _write_table(file, format, module, columns, counted(table_rows(installation, module, period)))
    return count


def _format(asked: str | None, path: Path | None, module: str) -> str:
    format = (asked or (path.suffix[1:] if path else "") or "jsonl").lower()
    known = MAIL_FORMATS if module == MAIL else TABLE_FORMATS
    if format not in known:
        raise UsageError(f"There is no export of {module} as {format!r}. Give --format {' or '.join(known)}.")
    return format


def _write_folder(installation: Installation, module: str, format: str, rows: Iterable[Cells], path: Path) -> None:
    from inboxos.commands.export.documents import FILE, OTHER_FILES, with_documents

    columns = (FILE, *installation.prompts.module(module).columns, OTHER_FILES)
    with private_folder(path) as folder, private_file(folder / f"{module}.{format}") as file:
        _write_table(file, format, module, columns, with_documents(installation, module, rows, folder), FILE)


def _write_table(
    file: BinaryIO,
    format: str,
    name: str,
    columns: Sequence[Column],
    rows: Iterable[Cells],
    linked: Column | None = None,
) -> None:
    if format == "xlsx":
        from inboxos.commands.export.workbook import write_xlsx

        write_xlsx(file, name, columns, rows, linked=linked)
    elif format == "csv":
        write_csv(file, columns, rows)
    else:
        write_jsonl(file, rows)
