"""The question that the model clients' tests ask, and what every real server must do with it."""

import pytest

from inboxos.errors import MailError
from inboxos.llm.answers import fits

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


class RealServerContract:
    """Subclasses give a `model` fixture with a context of at most 1,024 tokens."""

    def test_answer_fits_and_is_counted(self, model):
        assert fits(ask(model), SCHEMA)
        assert model.usage["calls"] == 1 and model.usage["tokens_in"] > model.usage["tokens_out"] > 0

    def test_check_passes(self, model):
        assert [finding.ok for finding in model.check()] == [True, True]

    def test_long_mail_is_refused(self, model):
        assert fault(model, "zither " * 1500) == "too long"
