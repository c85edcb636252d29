from dataclasses import replace

from inboxos.extract.finance.reader import finish
from tests.support.finance import draft_of

CONFIRMED = "Order number: A-1\nSubtotal  €20.00\nPostage  €4.00\nOrder total  €24.00"
NO_TOTAL = "Order number: A-1\nLamp  €20.00\nShade  €7.00"


def cells(body, choices, **changes):
    [item] = finish(replace(draft_of("Your order", body), **changes), [choices])
    return item.cells


def test_a_choice_does_not_replace_a_confirmed_value():
    assert cells(CONFIRMED, {"Amount": "20.00", "Direction": "in", "Date": None}) == cells(CONFIRMED, {})


def test_a_choice_fills_a_gap_and_the_row_stays_flagged():
    row = cells(NO_TOTAL, {"Amount": "20.00"})
    assert (row["Amount"], row["Currency"], row["Method"], row["Needs_Review"]) == ("20.00", "EUR", "model", True)


def test_a_value_that_is_no_candidate_is_ignored():
    assert cells(NO_TOTAL, {"Amount": "27.00"})["Amount"] is None


def test_under_an_edited_prompt_a_choice_is_obeyed_and_flagged():
    row = cells(CONFIRMED, {"Amount": "20.00", "Reference": None}, is_edited=True)
    assert (row["Amount"], row["Spend"], row["Reference"]) == ("20.00", "20.00", None)
    assert "the rules found 24.00" in row["Review_Reason"]


def test_a_field_that_the_user_removed_has_no_cell_and_raises_no_doubt():
    row = cells(CONFIRMED.replace("€", "$"), {}, fields={"Amount": ()})
    assert ("Currency" in row, row["Amount"], row["Needs_Review"]) == (False, "24.00", False)
