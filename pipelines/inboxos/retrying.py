"""The one retry policy: backoff with jitter, on transient errors only, obeying Retry-After."""

from collections.abc import Callable
from time import sleep
from typing import TypeVar

import tenacity

from inboxos.errors import TransientError

T = TypeVar("T")

ATTEMPTS = 4
LONGEST_WAIT = 60.0  # A service that asks for more is left to the next run.
_backoff = tenacity.wait_exponential(multiplier=0.5, max=8) + tenacity.wait_random(0, 0.5)


def with_retries(call: Callable[[], T]) -> T:
    """Return what `call` returns, or raise its last error. `call` must be safe to repeat."""
    policy = tenacity.Retrying(
        retry=tenacity.retry_if_exception(_is_worth_retrying),
        wait=_wait,
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        sleep=sleep,
        reraise=True,
    )
    return policy(call)


def _is_worth_retrying(error: BaseException) -> bool:
    return isinstance(error, TransientError) and (error.retry_after or 0) <= LONGEST_WAIT


def _wait(state: tenacity.RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.retry_after if isinstance(error, TransientError) else None
    return max(asked or 0, _backoff(state))
