"""One paper's rows, from the data that it declares."""

from decimal import Decimal

from inboxos.extract.declared.bill import Bill
from inboxos.extract.declared.einvoice import read_einvoice
from inboxos.extract.declared.orders import read_orders
from inboxos.extract.finance.checks import MISMATCH
from inboxos.extract.finance.days import find_days
from inboxos.extract.finance.draft import DraftRow, Finding
from inboxos.extract.finance.kinds import find_category
from inboxos.extract.finance.papers import Paper
from inboxos.extract.finance.parties import is_owner, is_sent_by_owner
from inboxos.extract.finance.rules import MOST_ITEMS, direction

_MOST_BILLS = 100


def read_declared(paper: Paper, owners: frozenset[str]) -> list[DraftRow]:
    bills = [read_einvoice(paper.xml)] if paper.xml else read_orders(paper.html)[:_MOST_BILLS]
    return [_row(paper, bill, owners) for bill in bills if bill]


def _row(paper: Paper, bill: Bill, owners: frozenset[str]) -> DraftRow:
    values = {fact: stated.value for fact, stated in bill.facts.items()}

    def finding(*facts: str, doubt: str = "", missing: str = "") -> Finding:
        for fact in facts:
            if stated := bill.facts.get(fact):
                value = stated.value.lstrip("-") if fact in ("total", "tax") else stated.value
                return Finding(paper.quote(value, stated.words), doubt=doubt)
        return Finding(doubt=missing)

    def is_ours(party: str) -> bool:
        return values.get(f"{party}_email", "").lower() in owners or is_owner(values.get(party, ""), paper, owners)

    total = Decimal(values["total"])
    kind = "refund" if total < 0 else "invoice" if bill.kind == "quote" else bill.kind
    sells = is_ours("seller") and not is_ours("buyer")
    unclear = not sells and not is_ours("buyer") and is_sent_by_owner(paper, owners)
    counterparty = finding("buyer" if sells or unclear else "seller")
    items = "\n".join(bill.items[:MOST_ITEMS])
    doubts = {
        "Its data says that nothing was charged.": bill.kind == "quote",
        "The owner sent it, but may not have issued it.": unclear,
    }
    return DraftRow(
        findings={
            "Kind": Finding(paper.quote(kind)),
            "Direction": direction(paper, kind, sells=sells or unclear),
            "Counterparty": counterparty,
            "Amount": finding("total", doubt="" if _adds_up(values) else MISMATCH),
            "Currency": finding("currency", missing="No currency is named."),
            "Tax": finding("tax"),
            "Date": finding("date") if "date" in values else find_days(paper, [], kind)[0],
            "Due_Date": finding("due"),
            "Reference": finding("invoice", "order"),
            "Category": find_category(paper, counterparty.value or "", items, "order" if kind == "receipt" else kind),
            "Items": Finding(paper.quote(items)) if items else Finding(),
        },
        part=paper.passage.part,
        declared=True,
        is_file=paper.is_file,
        is_certain=bill.kind != "quote",
        numbers=tuple((sort, values[sort]) for sort in ("invoice", "order") if sort in values),
        doubts=tuple(doubt for doubt, applies in doubts.items() if applies),
    )


def _adds_up(values: dict[str, str]) -> bool:
    if "net" not in values or "tax" not in values:
        return True
    gap = Decimal(values["total"]) - Decimal(values["net"]) - Decimal(values["tax"])
    return min(abs(gap), abs(gap - Decimal(values.get("rounding", 0)))) <= Decimal("0.02")
