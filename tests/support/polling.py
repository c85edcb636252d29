"""Polls an IMAP account as ingest does, keeping cursors and state in memory."""

import json
from collections import deque
from dataclasses import dataclass, field

from inboxos.settings import parse_settings
from inboxos.sources.imap.account import Account


class MemoryState(dict):
    writes = 0

    def put(self, name, data):
        self[name] = data
        self.writes += 1


@dataclass
class Run:
    batches: list = field(default_factory=list)

    @property
    def mails(self):
        return [mail for batch in self.batches for mail in batch.mails]

    @property
    def uids(self):
        return [int(mail.place.removeprefix("UID ")) for mail in self.mails]

    @property
    def passed_over(self):
        return [each for batch in self.batches for each in batch.passed_over]


class Poller:
    def __init__(self, env, **more):
        self.env, self.state, self.cursors = {**env, **more}, MemoryState(), {}

    def account(self):
        return Account(parse_settings(self.env).accounts()[0], self.state)

    def poll(self, size=500, stop_after=None, between=lambda: None, **options):
        """Go round the sources a batch at a time. `between` runs after each batch."""
        run = Run()
        with self.account() as account:
            sources = account.sources(**options)
            turns = deque((source, source.batches(self.cursors.get(source.name), size)) for source in sources)
            while turns and len(run.batches) != stop_after:
                source, batches = turns.popleft()
                if batch := next(batches, None):
                    run.batches.append(batch)
                    self.cursors[source.name] = json.loads(json.dumps(batch.cursor))
                    turns.append((source, batches))
                    between()
        return run
