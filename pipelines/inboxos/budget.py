"""How long a run may go on."""

import math
import time


class Budget:
    """A deadline. Work looks at it between steps, so a step that has begun is finished."""

    def __init__(self, seconds: float | None = None) -> None:
        self._deadline = time.monotonic() + (math.inf if seconds is None else seconds)

    @property
    def left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    @property
    def spent(self) -> bool:
        return self.left == 0

    def end(self) -> None:
        self._deadline = -math.inf

    def share(self, fraction: float) -> "Budget":
        """A budget of this fraction of the time that is left."""
        return Budget(self.left * fraction)
