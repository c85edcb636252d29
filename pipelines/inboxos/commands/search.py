"""Find archived mail."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import islice
from typing import TYPE_CHECKING, Any

from inboxos.common import Installation
from inboxos.search.catching_up import current_index
from inboxos.search.entry import Heading
from inboxos.search.index import Index
from inboxos.search.query import parse_query
from inboxos.search.shelf import Shelf
from inboxos.store.record import DONE, Record

if TYPE_CHECKING:
    from inboxos.search.indexer import Indexer

PAGE = 500


def search_mail(
    installation: Installation, words: str, *, limit: int | None = None, snippets: bool = False
) -> Iterator[dict[str, Any]]:
    """The mails that match, best first, each as `export mail` gives it. With `snippets`, each has a Snippet too."""
    query = parse_query(words)
    with open_index(installation) as index:
        keys, ledger = index.find(query, limit), installation.ledger.view()
        while page := list(islice(keys, PAGE)):
            records = ledger.get(page)
            for record, heading in with_headings(index, (records[key] for key in page)):
                row = mail_row(record, heading)
                if snippets:
                    from inboxos.search.snippets import snippet

                    row["Snippet"] = snippet(_shelf(installation), record, query.phrases) if heading.whole else ""
                yield row


def open_index(installation: Installation) -> AbstractContextManager[Index]:
    def indexer() -> "Indexer":
        from inboxos.search.indexer import Indexer

        return Indexer(_shelf(installation), installation.sandbox)

    return current_index(installation.cache, installation.ledger, indexer, installation.reporter)


def with_headings(index: Index, records: Iterable[Record]) -> Iterator[tuple[Record, Heading]]:
    """Without any mail that was archived since the index was opened."""
    records = iter(records)
    while page := list(islice(records, PAGE)):
        headings = index.headings([record.key for record in page])
        yield from ((record, headings[record.key]) for record in page if record.key in headings)


def mail_row(record: Record, heading: Heading) -> dict[str, Any]:
    return {
        "Key": record.key,
        "Message_ID": heading.message_id or None,
        "From": heading.sender or None,
        "Subject": heading.subject or None,
        "Received": record.received,
        "Attachments": heading.attachments.split("\n") if heading.attachments else [],
        "Labels": record.labels,
        "Outcome": record.outcome if record.state == DONE else record.state,
        "Eml": record.eml,
    }


def _shelf(installation: Installation) -> Shelf:
    return Shelf(installation.store, remote=bool(installation.bucket))
