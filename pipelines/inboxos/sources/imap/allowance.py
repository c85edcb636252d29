"""How much an account may still download. The daily budget and the provider's pauses are kept across runs."""

import json
import math
from datetime import UTC, datetime
from time import time
from typing import Any

from inboxos.settings import ImapSettings
from inboxos.sources.base import State
from inboxos.sources.imap.refusals import Interrupted, Throttled

GMAIL_MEGABYTES = 2000  # Gmail suspends IMAP at 2,500 MB a day, and the user's mail programs need some of that.
OLD_MAIL_SHARE = 0.9  # The rest is kept for mail that arrives later in the day.


class Allowance:
    def __init__(self, settings: ImapSettings, state: State, name: str) -> None:
        self._settings, self._state, self._name = settings, state, name
        self._megabytes = settings.daily_megabytes
        self._paused_until = 0.0
        self._spent: dict[str, int] = {}
        self._load()

    def assume_gmail(self) -> None:
        self._megabytes = self._megabytes or GMAIL_MEGABYTES

    def insist_on_no_pause(self) -> None:
        if time() < self._paused_until:
            raise self._paused()

    def bytes_left(self, *, old_mail: bool) -> float:
        """What may be fetched now. Raises Interrupted when that is nothing."""
        self.insist_on_no_pause()
        if not self._megabytes:
            return math.inf
        left = self._megabytes * 1e6 * (OLD_MAIL_SHARE if old_mail else 1) - sum(self._spent.values())
        if left <= 0:
            raise Interrupted(
                f"The daily budget of {self._megabytes} MB for {self._settings.host} is spent "
                f"({self._settings.prefix}DAILY_MEGABYTES). A later run goes on from here."
            )
        return left

    def spend(self, size: int) -> None:
        if self._megabytes and size:
            self._load()  # Another run may have spent some too.
            hour = str(_hour())
            self._spent[hour] = self._spent.get(hour, 0) + size
            self._save()

    def pause(self, asked: Throttled) -> Interrupted:
        self._load()
        self._paused_until = max(self._paused_until, time() + (asked.retry_after or 0))
        self._save()
        return self._paused()

    def _paused(self) -> Interrupted:
        until = datetime.fromtimestamp(self._paused_until, UTC)
        return Interrupted(
            f"{self._settings.host} asked for a pause until {until:%Y-%m-%d %H:%M:%S} UTC. A later run goes on."
        )

    def _load(self) -> None:
        kept: dict[str, Any] = json.loads(self._state.get(self._name) or b"{}")
        self._paused_until = kept.get("paused_until", 0)
        # Providers do not say when their day starts, so any 24 hours must keep to the budget.
        self._spent = {h: n for h, n in kept.get("bytes_by_hour", {}).items() if int(h) >= _hour() - 24}

    def _save(self) -> None:
        kept = {"paused_until": self._paused_until, "bytes_by_hour": self._spent}
        self._state.put(self._name, json.dumps(kept).encode())


def _hour() -> int:
    return int(time() // 3600)
