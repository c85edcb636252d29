"""Mail to finance rows."""

from collections.abc import Sequence

from inboxos.extract.context import Content, Context
from inboxos.extract.finance.draft import Choices, DraftRow, FinanceDraft, Finding
from inboxos.extract.values.amounts import find_amounts
from inboxos.extract.values.candidate import Passage, evidence_line
from inboxos.extract.values.labels import labelled
from inboxos.rows import Cells, Item


def read_finance(content: Content, context: Context, *, always: bool = False) -> FinanceDraft:
    """Judge whether the mail is finance, and read its rows. `always` gives at least one row, whatever the judgement."""
    totals = labelled(find_amounts(Passage(text=content.mail.text)), ["total"])
    if not totals and not always:
        return FinanceDraft(likelihood="no")
    amount = Finding(totals[0] if totals else None, tuple(totals), "The total is not checked.")
    return FinanceDraft(likelihood="maybe", rows=(DraftRow(findings={"Amount": amount}),))


def finish(draft: FinanceDraft, choices: Sequence[Choices] = ()) -> list[Item]:
    """The draft's rows as items, after a model's choices, which come in the order of the rows."""
    items = []
    for row in draft.rows:
        amount = row["Amount"]
        cells: Cells = {"Amount": amount.value, "Method": "rules", "Needs_Review": True, "Review_Reason": amount.doubt}
        cells["Evidence"] = evidence_line("Amount", amount.best) if amount.best else None
        items.append(Item(cells=cells))
    return items
