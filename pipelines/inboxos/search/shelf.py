"""The parts of the store that search reads."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from inboxos.search.reading import load_mail
from inboxos.store.base import Store
from inboxos.store.by_hash import Texts
from inboxos.store.record import Record
from inboxos.store.results import Result, Results

MOST_FILE_TEXT = 2_000_000  # Characters, of all the files of one mail.


@dataclass(frozen=True)
class Shelf:
    """A damaged result or text is passed over: `verify` reports it, and the mail can still be found."""

    store: Store
    remote: bool

    def loader(self, record: Record) -> Callable[[], bytes]:
        """What gives a worker the mail. Workers read a folder themselves, which spares copying attachments to them."""
        load = partial(load_mail, self.store, record.eml, record.size)
        return partial(bytes, load()) if self.remote else load

    def results_of(self, records: Sequence[Record]) -> dict[str, Result]:
        """Of the mails that have rows or files."""
        return Results(self.store).salvage(each for each in records if each.targets)[0]

    def file_texts(self, result: Result) -> Iterator[tuple[str, str]]:
        """The name and text of each file that has been read."""
        left = MOST_FILE_TEXT
        for sha256, name in {file.sha256: file.name for file in result.files}.items():
            if left and (found := Texts(self.store).get(sha256)) and (text := (found.text or found.xml)[:left]):
                left -= len(text)
                yield name, text
