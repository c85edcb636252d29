"""The Spend column: what a row adds to a sum of spending."""

from inboxos.rows import Cells

SPEND_INPUTS = ("Amount", "Kind", "Direction", "Duplicate_Of")


def spend_for(cells: Cells) -> str | None:
    """The Spend of a real charge with these cells. Their Amount must be a number, or empty."""
    amount, kind, direction, duplicate_of = map(cells.get, SPEND_INPUTS)
    if not amount or duplicate_of or kind == "statement":
        return None
    return {(False, "out"): str(amount), (True, "in"): f"-{amount}"}.get((kind == "refund", str(direction)))
