"""A store, tables and documents in memory. They pass the same contract suites as the real ones."""

import itertools
import threading
import uuid

from inboxos.deliver.base import StoredRow
from inboxos.reporting import Finding
from inboxos.rows import canonical


class MemoryStore:
    location = "memory"

    def __init__(self):
        self.objects = {}
        self._lock = threading.Lock()

    def get(self, name):
        return self.objects.get(name)

    def put(self, name, data):
        self.objects[name] = data

    def create(self, name, data):
        with self._lock:
            if name in self.objects:
                return False
            self.objects[name] = data
            return True

    def create_all(self, objects):
        return {name for name, data in objects.items() if not self.create(name, data)}

    def delete(self, name):
        self.objects.pop(name, None)

    def names(self, folder):
        # Backwards, so that nothing comes to rely on an order.
        return iter(sorted((name for name in list(self.objects) if name.startswith(folder)), reverse=True))


class MemoryTable:
    """As in NocoDB on SQLite, keys may repeat. `records` holds the cells by id; a row that `refuses` is turned away."""

    def __init__(self, module):
        self.id = f"memory-{uuid.uuid4().hex}"
        self.module = module
        self.records = {}
        self.refuses = lambda cells: False
        self._ids = itertools.count(1)

    def find(self, keys):
        keys = set(keys)
        return [row for row in self.rows() if row.cells["Key"] in keys]

    def find_keyless(self, message_ids):
        spellings = {form for each in message_ids if each for form in (each, f"<{each}>")}
        return [row for row in self.rows() if not row.cells["Key"] and row.cells["Message_ID"] in spellings]

    def create(self, rows):
        refused = {}
        for cells in rows:
            if self.refuses(cells):
                refused[cells.get("Key")] = "The table refused the row."
            else:
                self.records[next(self._ids)] = dict(cells)
        return refused

    def update(self, changes):
        refused = {}
        for row_id in changes.keys() & self.records.keys():
            if self.refuses(changes[row_id]):
                refused[row_id] = "The table refused the row."
            else:
                self.records[row_id].update(changes[row_id])
        return refused

    def delete(self, ids):
        for row_id in ids:
            self.records.pop(row_id, None)

    def rows(self):
        for row_id, cells in sorted(self.records.items()):
            own = canonical(self.module.columns, cells)
            yield StoredRow(row_id, own, any(cell for name, cell in cells.items() if name not in own))

    def count(self):
        return len(self.records)


class MemoryTables:
    """Delete an entry of `tables` to drop a table. A module named in `absent` has to wait for `setup`."""

    def __init__(self):
        self.tables = {}
        self.absent = set()

    def find(self, module):
        if table := self.tables.get(module.name):
            table.module = module
        return table

    def open(self, modules):
        ready = [module for module in modules if module.name not in self.absent]
        self.setup(ready)
        return {module.name: self.find(module) for module in ready}

    def setup(self, modules):
        self.absent -= {module.name for module in modules}
        new = [module for module in modules if module.name not in self.tables]
        for module in new:
            self.tables.setdefault(module.name, MemoryTable(module))
        return [f"table {module.name}" for module in new]

    def check(self, modules):
        return [Finding(f"table {module.name}", module.name not in self.absent, "In memory.") for module in modules]


class MemoryDocuments:
    """`documents` holds what is kept, by hash, and `uploads` the hash of every call."""

    def __init__(self, id="memory", wants_all=True):
        self.id, self.wants_all = id, wants_all
        self.documents = {}
        self.uploads = []

    def upload(self, document):
        self.uploads.append(document.sha256)
        self.documents.setdefault(document.sha256, document)
        return f"{self.id}:{document.sha256}"

    def check(self):
        return [Finding("documents", True, "In memory.")]
