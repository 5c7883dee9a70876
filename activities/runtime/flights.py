"""A worker's model calls. Each outlives the activity that began it, since its reply is paid for anyway."""

import asyncio
import logging
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")
log = logging.getLogger(__name__)


class Flights:
    def __init__(self) -> None:
        # After a stall these have lapsed leases, yet this worker knows that they are alive.
        self.call_ids: set[int] = set()
        self._tasks: set[asyncio.Task[Any]] = set()

    async def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Awaits `work`, which goes on if the caller is cancelled."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError:
            task.add_done_callback(_log_failure)
            raise
        return task.result()

    @contextmanager
    def holding(self, call_id: int) -> Iterator[None]:
        self.call_ids.add(call_id)
        try:
            yield
        finally:
            self.call_ids.discard(call_id)

    async def drain(self, seconds: float) -> None:
        """Gives the calls so long to end, and cancels the rest."""
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=max(seconds, 0))
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)


def _log_failure(task: asyncio.Task[Any]) -> None:
    if not task.cancelled() and (error := task.exception()):
        # Its message may quote a row.
        log.warning("call failed after its activity ended", extra={"error": type(error).__name__})
