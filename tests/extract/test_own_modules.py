import json
from dataclasses import replace

import pytest

from inboxos.extract.routing.by_model import KIND
from inboxos.modules import Field, load_prompts
from inboxos.rows import FieldType
from tests.support.cli import ROOT, inboxos, json_lines
from tests.support.fake_model import FakeModel
from tests.support.mails import make_mail, make_receipt
from tests.support.reading import read, read_row, shipped_prompts

EXAMPLES = ROOT / "examples/modules"
PARCEL = make_mail(
    "Your order has shipped",
    "Your order 55120 is on its way.\n\nCarrier: Swift Post\nTracking number: SP4471920385\n"
    "Expected delivery: Thursday, 6 March\n\nTrack your parcel: https://swift.example/t/1",
    From="Fernleaf <noreply@fernleaf.example>",
)
PARCEL_ROW = {
    "Sender": "Fernleaf",
    "Carrier": "Swift Post",
    "Status": "shipped",
    "Tracking_Number": "SP4471920385",
    "Order": "55120",
    "Expected": "2025-03-06",
    "Link": "https://swift.example/t/1",
}


def with_module(folder, name):
    prompts = shipped_prompts()
    return replace(prompts, modules=prompts.modules | {name: load_prompts(folder).modules[name]})


@pytest.fixture
def own(tmp_path):
    def write(fields, words="words: [probe]"):
        head = f"description: a probe\n{words}\nfields:\n  {fields}"
        (tmp_path / "inboxos-extract-probe.md").write_text(f"---\n{head}\n---\nFill it in.")
        return with_module(tmp_path, "probe")

    return write


def test_one_file_takes_a_module_from_prompt_to_table(tmp_path):
    (tmp_path / "parcel.eml").write_bytes(PARCEL)
    env = {"OPENCODE_PROMPT_DIR": str(EXAMPLES)}
    inboxos("import", "parcel.eml", env=env)
    [row] = json_lines("export", "shipping", "--format", "jsonl", env=env)
    assert row | PARCEL_ROW | {"Needs_Review": False} == row, json.dumps(row)


def test_a_users_module_is_put_to_the_model_with_the_rules_candidates():
    model = FakeModel({"Sender": "Fernleaf", "Carrier": "Swift Post", "Status": "delayed"})
    row = read_row("shipping", PARCEL, model, prompts=with_module(EXAMPLES, "shipping"))
    [question] = model.questions
    assert question.options("Tracking_Number")[0] == "SP4471920385"
    assert row | PARCEL_ROW | {"Status": "delayed", "Method": "model"} == row


def test_one_word_in_passing_routes_nothing():
    mail = make_mail("Release", "Hi Robin,\n\nWe shipped the project. Could you tell the client?")
    assert read(mail, prompts=with_module(EXAMPLES, "shipping")).modules == ("crm",)


def test_a_mail_can_belong_to_a_users_module_and_a_shipped_one(own):
    assert read(make_receipt(1), prompts=own("Note: line", "words: [receipt]")).modules == ("finance", "probe")


def test_a_module_without_words_is_routed_by_the_model_alone(own):
    prompts, mail = own("Note: line", ""), make_mail("Quote", "Hi Robin,\n\nCould you send the project plan?")
    assert read(mail, prompts=prompts).modules == ("crm",)
    assert read(mail, FakeModel({KIND: "probe"}), prompts=prompts).modules == ("probe",)
    assert read(mail, FakeModel({KIND: "newsletter"}), prompts=prompts).modules == ("crm",)


@pytest.mark.parametrize(
    ("spec", "body", "value"),
    [
        ("{type: amount, labels: [deposit]}", "Rent: 900,00 €\nDeposit: 1.800,00 €", "1800.00"),
        ("{type: amount, labels: [deposit]}", "Rent: 900,00 €", None),
        ("currency", "Rent: 900,00 €", "EUR"),
        ("{type: date, labels: [check in]}", "Booked 1 March 2025\nCheck-in: 9 May 2025", "2025-05-09"),
        ("{type: time, labels: [starts]}", "Starts 2025-05-09T10:00:00Z", "2025-05-09T10:00:00Z"),
        ("reference", "Room 12\nValue: AB-77", "AB-77"),
        ("{type: code, labels: [locator]}", "YOUR TRIP\nRecord locator: QXZTRW", "QXZTRW"),
        ("phone", "Call +1 415 555 0182.", "+1 415 555 0182"),
        ("email", "Write to Desk@Hotel.example.", "desk@hotel.example"),
        ("{type: line, labels: [guest]}", "Guest\nAda Reyes", "Ada Reyes"),
        ("{type: line, labels: [guest]}", "Room\tGuest\tNights\n12\tAda Reyes\t3", "Ada Reyes"),
        ("{type: line, labels: [guest]}", "Be our guest tonight.", None),
        ("{type: text, fallback: opening}", "Hello,\n\nThe room is ready.", "The room is ready."),
        ("{type: choice, choices: [yes, no]}", "Value: no", "no"),
        ("{type: flag, labels: [urgent]}", "This is urgent.", True),
        ("{type: flag, labels: [urgent]}", "No hurry.", False),
        ("links", "A https://a.example/1\nB https://a.example/2", "https://a.example/1\nhttps://a.example/2"),
    ],
)
def test_a_field_is_read_by_its_type_and_labels(own, spec, body, value):
    row = read_row("probe", make_mail("A probe", body), prompts=own(f"Value: {spec}"))
    assert (row["Value"], row["Needs_Review"]) == (value, False)


def test_two_labelled_values_are_flagged(own):
    row = read_row("probe", make_mail("A probe", "Fee: €5.00\nFee: €7.00"), prompts=own("Fee: amount"))
    assert (row["Fee"], row["Review_Reason"]) == ("5.00", "The mail has several values for Fee.")


def test_a_value_is_found_in_an_attachment(own):
    mail = make_mail("A probe", "See the file.", files={"terms.txt": b"Fee: EUR 5.00\n"})
    assert read_row("probe", mail, prompts=own("Fee: amount"))["Evidence"] == 'Fee: "Fee: EUR 5.00" (terms.txt)'


def test_a_field_added_to_finance_is_read_like_any_other():
    prompts = shipped_prompts()
    finance = prompts.modules["finance"]
    fields = (*finance.fields, Field(name="Project", type=FieldType.LINE))
    prompts = replace(prompts, modules=prompts.modules | {"finance": replace(finance, fields=fields)})
    mail = make_mail("Your receipt", "Order number: A-1001\nProject: Orion\nTotal paid: EUR 12.50")
    row = read_row("finance", mail, prompts=prompts)
    assert (row["Project"], row["Amount"]) == ("Orion", "12.50")
