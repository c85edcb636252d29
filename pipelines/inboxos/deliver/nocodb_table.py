"""The rows of one NocoDB table."""

import re
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from inboxos.deliver.base import StoredRow
from inboxos.deliver.batches import batches, create_all, write_all
from inboxos.deliver.nocodb_api import NocoApi, RejectedError
from inboxos.deliver.nocodb_columns import Layout, value_for
from inboxos.errors import RefusedError, ServiceError, TransientError
from inboxos.modules import Module
from inboxos.retrying import with_retries
from inboxos.rows import Cell, Cells, canonical

BATCH = 100  # The most that NocoDB takes in one write, and about what fits in a URL.
PAGE = 500
REMEMBERED = 50_000
FILTER_SAFE = re.compile(r"[\w-]{1,100}", re.ASCII)

Call = Callable[..., Any]  # NocoApi's `call`, or `call_once` inside a retry.


class NocoTable:
    def __init__(self, api: NocoApi, module: Module, layout: Layout) -> None:
        self.id = f"nocodb-{layout.id}"
        self._api, self._columns, self._layout = api, module.columns, layout
        self._path = f"/tables/{layout.id}/records"
        self._titles = {name: column["title"] for name, column in layout.columns.items()}
        self._keyless: dict[str, list[int]] = {}  # Row ids by Message_ID, for all rows up to `_keyless_up_to`.
        self._keyless_up_to = 0
        self._keys_read: OrderedDict[int, Cell] = OrderedDict()  # By id, as the caller last saw them.

    def find(self, keys: Sequence[str]) -> list[StoredRow]:
        return [self._remembered(row) for row in self._find(keys, self._api.call)]

    def find_keyless(self, message_ids: Sequence[str]) -> list[StoredRow]:
        """A Message-ID cannot go into a filter, so the keyless rows are listed once and then looked up by id."""
        spellings = {form for each in message_ids if each for form in (each, f"<{each}>")}
        if not spellings or "Message_ID" not in self._titles:
            return []
        blank = [f"({self._titles['Key']},blank)"] if "Key" in self._titles else []
        for row in self._select(self._api.call, *blank, after=self._keyless_up_to, only="Message_ID"):
            self._keyless.setdefault(str(row.cells["Message_ID"]), []).append(row.id)
            self._keyless_up_to = row.id
        ids = sorted(row_id for each in spellings for row_id in self._keyless.get(each, ()))
        rows = (row for row in self._with_ids(ids, self._api.call) if not row.cells["Key"])
        return [self._remembered(row) for row in rows if row.cells["Message_ID"] in spellings]

    def create(self, rows: Sequence[Cells]) -> dict[str, str]:
        return create_all(self, rows, self._post, BATCH)

    def update(self, changes: Mapping[int, Cells]) -> dict[int, str]:
        return self._change("PATCH", changes)

    def delete(self, ids: Sequence[int]) -> None:
        if self._change("DELETE", {row_id: {} for row_id in ids}):
            raise ServiceError(f"{self._api.label} would not delete from {self._layout.title}. See NocoDB's log.")

    def rows(self) -> Iterator[StoredRow]:
        return map(self._remembered, self._select(self._api.call))

    def count(self) -> int:
        return int(self._api.call("GET", f"{self._path}/count")["count"])

    def _find(self, keys: Sequence[str], call: Call) -> list[StoredRow]:
        if "Key" not in self._titles:
            return []
        found: dict[int, StoredRow] = {}
        wanted = set(keys)
        # No key of ours has any other character, and so none has to be escaped.
        for batch in batches(sorted(filter(FILTER_SAFE.fullmatch, wanted)), BATCH):
            rows = self._select(call, f"({self._titles['Key']},in,{','.join(batch)})")
            found |= {row.id: row for row in rows if row.cells["Key"] in wanted}
        return [found[each] for each in sorted(found)]

    def _with_ids(self, ids: Sequence[int], call: Call, only: str | None = None) -> Iterator[StoredRow]:
        for batch in batches(ids, BATCH):
            yield from self._select(call, f"({self._layout.id_title},in,{','.join(map(str, batch))})", only=only)

    def _select(self, call: Call, *filters: str, after: int = 0, only: str | None = None) -> Iterator[StoredRow]:
        id_title = self._layout.id_title
        others = [] if only else [title for title in self._layout.others if "," not in title]
        fields = ",".join([id_title, *others, *([self._titles[only]] if only else self._titles.values())])
        while True:
            where = "~and".join([f"({id_title},gt,{after})", *filters])
            page = call("GET", self._path, where=where, sort=id_title, fields=fields, limit=PAGE)
            for record in page["list"]:
                if int(record[id_title]) <= after:
                    raise ServiceError(f"{self._api.label} ignored a filter. Upgrade NocoDB.")
                after = int(record[id_title])
                cells = {name: record.get(title) for name, title in self._titles.items()}
                yield StoredRow(after, canonical(self._columns, cells), any(map(record.get, others)))
            # A server may cap pages below what was asked for, so a short page is not the last.
            if page["pageInfo"].get("isLastPage") or not page["list"]:
                return

    def _post(self, rows: Sequence[Cells]) -> None:
        tried = False

        def attempt() -> None:
            nonlocal rows, tried
            if tried:  # The POST whose answer was lost may have been stored.
                found = self._find([str(row.get("Key")) for row in rows], self._api.call_once)
                stored = {row.cells["Key"] for row in found}
                rows = [row for row in rows if row.get("Key") not in stored]
            tried = True
            if rows:
                self._api.call_once("POST", self._path, [self._record(row) for row in rows])

        try:
            with_retries(attempt)
        except RejectedError as error:
            raise self._refusal(error) from None

    def _change(self, method: str, changes: Mapping[int, Cells]) -> dict[int, str]:
        def send(ids: Sequence[int]) -> None:
            # On SQLite, NocoDB gives the id of a deleted last row to the next new one, which must not be hit instead.
            now = self._with_ids(ids, self._api.call_once, only="Key")
            same = [row.id for row in now if self._keys_read.get(row.id, row.cells["Key"]) == row.cells["Key"]]
            records = [{self._layout.id_title: each, **self._record(changes[each])} for each in same]
            try:
                if records:
                    self._api.call_once(method, self._path, records)
            except RejectedError as error:
                if error.code.endswith("RECORD_NOT_FOUND"):  # One row that has just gone fails its whole batch.
                    raise TransientError(str(error)) from None
                raise self._refusal(error) from None
            self._keys_read |= {each: changes[each]["Key"] for each in same if "Key" in changes[each]}

        return dict(write_all(sorted(changes), lambda ids: with_retries(partial(send, ids)), BATCH))

    def _remembered(self, row: StoredRow) -> StoredRow:
        self._keys_read[row.id] = row.cells["Key"]
        self._keys_read.move_to_end(row.id)
        if len(self._keys_read) > REMEMBERED:
            self._keys_read.popitem(last=False)
        return row

    def _record(self, cells: Cells) -> Cells:
        columns = [column for column in self._columns if column.name in cells]
        clean = canonical(columns, cells)
        return {
            self._titles[each.name]: value_for(self._layout.columns[each.name], each, clean[each.name])
            for each in columns
        }

    def _refusal(self, error: RejectedError) -> RefusedError:
        named = re.findall(r"""column ["']([^"']+)["']""", error.text)
        place = next((f" in {title}" for title in named if title in self._titles.values()), "")
        return RefusedError(f"NocoDB refused a value{place} ({error.code}). `inboxos doctor` checks the column types.")
