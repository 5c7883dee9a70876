"""What a worker remembers of the batches whose cycles it runs."""

import time

from cotton.engine.pace import SAMPLE_SECONDS

# A small batch rests at most so many times as long as it would alone.
MOST_SLOWED = 40
# And so many times if each of its lines has a workflow, since the last to end wakes it.
ONLY_WAITING = 20
_FORGET_SECONDS = 15
_LEASES_SECONDS = 0.5


class Cycles:
    def __init__(self) -> None:
        self._small: dict[int, float] = {}
        self._counted: dict[int, float] = {}
        self._leases_at = 0.0

    def crowd(self, batch_id: int, *, running: bool) -> int:
        """How many small batches share the cycles of one. The end of its lines wakes each of them anyway."""
        now = time.monotonic()
        self._small = {id: at for id, at in self._small.items() if now - at < _FORGET_SECONDS}
        if not running:
            self._small.pop(batch_id, None)
            return 1
        self._small[batch_id] = now
        return min(len(self._small), MOST_SLOWED)

    def leases_are_due(self) -> bool:
        """Whether to look for lapsed leases. One look serves every batch."""
        now = time.monotonic()
        if now < self._leases_at:
            return False
        self._leases_at = now + _LEASES_SECONDS
        return True

    def count_is_due(self, batch_id: int) -> bool:
        """Whether to count the batch's open lines in this cycle."""
        now = time.monotonic()
        self._counted = {id: at for id, at in self._counted.items() if now - at < SAMPLE_SECONDS}
        due = batch_id not in self._counted
        self._counted.setdefault(batch_id, now)
        return due
