"""How much of the backlog a run takes at a time."""

import time

LEASE_SECONDS = 60
LEAST_SECONDS = 1


class Pace:
    """About a minute's work. Less at first, while the speed is unknown, and near the end, so that runs end together."""

    def __init__(self, least: int, most: int) -> None:
        self._least, self._most = min(least, most), most
        self._started = time.monotonic()
        self._done = 0

    def did_one(self) -> None:
        self._done += 1

    def take(self, waiting: int, runs: int, seconds_left: float) -> int:
        rate = self._done / (time.monotonic() - self._started)
        fair_share = max(rate * LEAST_SECONDS, waiting / (4 * runs)) if runs > 1 else waiting
        size = min(rate * min(LEASE_SECONDS, seconds_left), 2 * self._done, fair_share, self._most)
        return max(self._least, int(size))
