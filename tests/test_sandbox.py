import os
import re

import pytest

from inboxos.errors import MailError
from inboxos.sandbox import Sandbox


@pytest.mark.parametrize(
    ("call", "kind"),
    [
        ((re.fullmatch, "(a+)+b", "a" * 60), "timeout"),
        ((os.abort,), "crash"),
        ((bytearray, 8 << 30), "memory"),
        ((int, "private words"), "error"),
    ],
)
def test_whatever_goes_wrong_is_one_mails_failure_and_quotes_nothing(call, kind):
    sandbox = Sandbox(1)
    try:
        with pytest.raises(MailError) as caught:
            sandbox.run(*call, seconds=0.3)
        assert caught.value.kind == kind
        assert "private" not in caught.value.reason
        assert sandbox.run(len, "next") == 4
    finally:
        sandbox.close()
