"""What a worker remembers of the batches whose cycles it runs."""

import time

from cachetools import LRUCache, TTLCache

from cotton.engine.pace import SAMPLE_SECONDS

# A small batch rests at most so many times as long as it would alone.
MOST_SLOWED = 40
# And so many times if each of its lines has a workflow, since the last to end wakes it.
ONLY_WAITING = 20
# A batch may end on another worker, so memories of batches are bounded.
MOST_REMEMBERED = 10_000
_FORGET_SECONDS = 15
_LEASES_SECONDS = 0.5


class Cycles:
    def __init__(self) -> None:
        self._small: TTLCache[int, None] = TTLCache(MOST_REMEMBERED, _FORGET_SECONDS)
        self._counted: TTLCache[int, None] = TTLCache(MOST_REMEMBERED, SAMPLE_SECONDS)
        self._orphans_at: LRUCache[int, float] = LRUCache(MOST_REMEMBERED)
        self._started_at: LRUCache[int, float] = LRUCache(MOST_REMEMBERED)
        self._leases_at = 0.0

    def crowd(self, batch_id: int, *, running: bool) -> int:
        """How many small batches share the cycles of one. The end of its lines wakes each of them anyway."""
        if not running:
            self._small.pop(batch_id, None)
            return 1
        self._small[batch_id] = None
        return min(len(self._small), MOST_SLOWED)

    def started_lately(self, batch_id: int, seconds: float, *, now: bool) -> bool:
        """Whether the batch started lines in the last `seconds`, or does `now`."""
        if now:
            self._started_at[batch_id] = time.monotonic()
        return batch_id in self._started_at and time.monotonic() - self._started_at[batch_id] < seconds

    def leases_are_due(self) -> bool:
        """Whether to look for lapsed leases. One look serves every batch."""
        now = time.monotonic()
        if now < self._leases_at:
            return False
        self._leases_at = now + _LEASES_SECONDS
        return True

    def orphans_are_due(self, batch_id: int, seconds: float) -> bool:
        """Whether to look for the batch's lines that have lost their workflow."""
        now = time.monotonic()
        if now < self._orphans_at.get(batch_id, 0):
            return False
        self._orphans_at[batch_id] = now + seconds
        return True

    def count_is_due(self, batch_id: int) -> bool:
        """Whether to count the batch's open lines in this cycle."""
        due = batch_id not in self._counted
        self._counted.setdefault(batch_id, None)
        return due
