"""`make demo`: import the example mailbox into .demo/, print some of its rows, and write the report."""

import shutil
from itertools import islice
from pathlib import Path

import inboxos
from inboxos.cli.terminal import print_columns
from inboxos.settings import parse_settings

HERE = Path(__file__).parent
HOME = HERE.parent / ".demo"
SHOWN = {
    "finance": ("Date", "Kind", "Counterparty", "Amount", "Currency", "Reference"),
    "crm": ("Contact", "Company", "Phone", "Next_Step"),
    "intel": ("Source", "Topic"),
    "promotions": ("Merchant", "Discount", "Code", "Expires"),
}

shutil.rmtree(HOME, ignore_errors=True)
# Not load_settings(): the example mail must stay out of whatever services .env names.
with inboxos.Installation(parse_settings({"INBOXOS_HOME": str(HOME)})) as installation:
    summary = inboxos.import_mail(installation, [HERE / "inbox.mbox"])
    print(f"Imported {summary['archived']} mails in {summary['seconds']} s.")
    for module, columns in SHOWN.items():
        table = installation.tables.find(installation.prompts.module(module))
        print(f"\n{module}: {table.count()} rows")
        rows = ([str(row.cells[column] or "")[:44] for column in columns] for row in islice(table.rows(), 8))
        print_columns([columns, *rows])
    inboxos.report(installation, HOME / "report.html")
print("\nOpen .demo/report.html, or try: INBOXOS_HOME=.demo .venv/bin/inboxos search invoice")
