"""Tables filled by hand, and the data of the report that is written from them."""

import json
import re
from datetime import date
from itertools import count

from inboxos.commands.report.page import report

TODAY = date(2026, 3, 10)
_keys = count(1)


def add(installation, module, *rows):
    """Each row gets a Key, and arrives on its Date unless it says otherwise."""
    table = installation.tables.open([installation.prompts.module(module)])[module]
    full = [
        {"Key": f"{next(_keys):032x}-1", "Received": f"{row.get('Date') or TODAY}T09:00:00Z", **row} for row in rows
    ]
    assert table.create(full) == {}
    return table


def paid(amount, day="2025-05-04", **cells):
    usual = {"Kind": "receipt", "Direction": "out", "Counterparty": "Fernleaf", "Currency": "EUR"}
    return usual | {"Amount": amount, "Spend": amount, "Date": day} | cells


class Page:
    def __init__(self, path):
        self.path, self.html = path, path.read_text()
        self.data = json.loads(re.search(r'id="data">(.*?)</script>', self.html, re.DOTALL)[1])
        self.spending = dict(self.data["spending"])
        self.rows = [dict(zip(it["types"], row, strict=True)) for it in self.data["sheets"] for row in it["rows"]]
        self.text = " ".join(re.sub(r"<[^>]*>", " ", re.search(r"(?s)<main>.*</main>", self.html)[0]).split())

    def listed(self, name, *columns):
        rows = (self.rows[number] | extra for number, extra in self.data["listings"][name]["entries"])
        return [tuple(row[column] or None for column in columns) for row in rows]


def written(installation, **options):
    path = installation.settings.inboxos_home.parent / "report.html"
    report(installation, path, today=TODAY, **options)
    return Page(path)
