import pytest

from inboxos import retrying
from inboxos.errors import ServiceError, TransientError


def attempts_and_waits(monkeypatch, error):
    calls, waits = [], []

    def call():
        calls.append(1)
        raise error

    monkeypatch.setattr(retrying, "sleep", waits.append)
    with pytest.raises(type(error)):
        retrying.with_retries(call)
    return len(calls), waits


def test_transient_errors_are_retried_with_growing_waits(monkeypatch):
    attempts, waits = attempts_and_waits(monkeypatch, TransientError("busy"))
    assert attempts == 4
    assert 0 < waits[0] < waits[2]


def test_retry_after_is_obeyed(monkeypatch):
    assert attempts_and_waits(monkeypatch, TransientError("busy", retry_after=30)) == (4, [30, 30, 30])


@pytest.mark.parametrize("error", [ServiceError("refused"), TransientError("busy", retry_after=3600)])
def test_lasting_errors_and_long_pauses_are_left_to_the_next_run(monkeypatch, error):
    assert attempts_and_waits(monkeypatch, error) == (1, [])
