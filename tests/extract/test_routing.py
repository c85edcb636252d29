import json
from dataclasses import replace

import pytest

from tests.extract.routing_cases import BULK, CASES
from tests.support.cli import ROOT
from tests.support.mails import make_mail, make_receipt
from tests.support.reading import read, shipped_prompts

ENQUIRY = "Hi Robin,\n\nCould you send me a quote for the project?\n\nBest,\nAda"


@pytest.mark.parametrize(("module", "sender", "subject", "body", "headers"), CASES, ids=[case[2] for case in CASES])
def test_mail_is_routed_with_no_model(module, sender, subject, body, headers):
    labels = [headers["X_Gmail_Labels"]] if "X_Gmail_Labels" in headers else []
    reading = read(make_mail(subject, body, From=sender, **headers), labels=labels)
    assert reading.modules == ((module,) if module else ())


def share_routed_rightly(folder):
    labels = [json.loads(line) for line in (folder / "labels.jsonl").read_text("utf-8").splitlines()]
    routed = [set(read((folder / label["file"]).read_bytes(), only=()).modules) for label in labels]
    return sum(
        set(label["modules"]) <= modules <= {*label["modules"], *label["also_right"]}
        for label, modules in zip(labels, routed, strict=True)
    ) / len(labels)


def test_nine_in_ten_example_mails_are_routed_rightly():
    assert share_routed_rightly(ROOT / "examples/labelled") >= 0.9


def test_nine_in_ten_real_mails_are_routed_rightly(shared):
    assert share_routed_rightly(shared / "labelled") >= 0.9


def test_the_owners_own_mail_is_no_contact():
    mail = make_mail("Quote", ENQUIRY)
    assert read(mail).modules == ("crm",)
    assert read(mail, owner_addresses=frozenset({"ada@sender.example"})).modules == ()
    assert read(mail, labels=["Sent"]).modules == ()


def test_a_bounced_receipt_is_no_new_receipt():
    assert read(make_receipt(1)).modules == ("finance",)
    assert read(make_receipt(1, From="MAILER-DAEMON@mx.example")).modules == ()


def test_a_receipt_that_is_marked_as_an_automatic_reply_is_not_lost():
    assert read(make_receipt(1, Auto_Submitted="auto-replied")).modules == ("finance",)


def test_mail_that_may_be_finance_gets_a_flagged_row():
    body = "Your invoice for March is ready. View it at https://host.example/billing"
    reading = read(make_mail("Your invoice is ready", body, From="Host <billing@host.example>", **BULK))
    assert reading.modules == ("finance",)
    assert reading.items["finance"][0].cells["Needs_Review"] is True


@pytest.mark.parametrize("name", ["crm", "finance"])
def test_mail_of_a_module_that_is_off_goes_to_no_other(name):
    prompts = shipped_prompts()
    without = replace(prompts, modules={key: module for key, module in prompts.modules.items() if key != name})
    mail = make_mail("Quote", ENQUIRY) if name == "crm" else make_receipt(1)
    assert read(mail, prompts=without).modules == ()


def test_only_the_named_modules_are_extracted_but_all_are_listed():
    reading = read(make_mail("Quote", ENQUIRY), only=["finance"])
    assert (reading.modules, reading.items) == (("crm",), {})


def test_an_earlier_routing_is_kept_whatever_the_rules_now_say():
    reading = read(make_mail("Quote", ENQUIRY), routed=("finance", "intel"))
    assert reading.modules == ("finance", "intel")
    assert reading.items["finance"][0].cells["Needs_Review"] is True
    assert reading.items["intel"][0].cells["Topic"] == "Quote"
