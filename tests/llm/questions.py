"""The question that the model clients' tests ask."""

import pytest

from inboxos.errors import MailError

MAIL = "Subject: Receipt\n\nThank you for buying one zither. Total paid: EUR 12.50"
SCHEMA = {
    "type": "object",
    "properties": {"kind": {"type": "string", "enum": ["receipt", "offer"]}, "paid": {"type": "boolean"}},
    "required": ["kind", "paid"],
    "additionalProperties": False,
}
ANSWER = {"kind": "receipt", "paid": False}


def ask(model, mail=MAIL, *, schema=SCHEMA, max_tokens=40):
    return model.ask(mail=mail, task="Say what kind of mail this is.", schema=schema, max_tokens=max_tokens)


def fault(model, mail=MAIL, **options):
    """The kind of the MailError that the question ends in."""
    with pytest.raises(MailError) as caught:
        ask(model, mail, **options)
    assert caught.value.step == "extract"
    assert "zither" not in str(caught.value)
    return caught.value.kind
