"""Keeping a busy worker's threads on one core while the machine has none to spare.

Temporal's SDK hands each step from its own threads to Python's and back, and waits for it. Across cores
that wakes a thread which then queues behind a server, while the core that it came from stands idle.
"""

import asyncio
import os
import sys
import threading
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

import psutil

# In cores. A worker that fills its one core may have use for more.
BUSY, FULL, SPARE = 0.35, 0.95, 0.7
LOOK_SECONDS, HOLD_SECONDS = 0.25, 2
# Between two holds the system places the worker anew, so two workers do not stay on the same core.
FREE_SECONDS = 0.05

_starting = threading.Lock()
# The one core that the process is held to, and those that it had.
_held: set[int] = set()
_allowed: set[int] = set()


def is_crowded(own: float, idle: float) -> bool:
    """From how many cores the worker used, and how many of the machine's were idle."""
    return BUSY <= own < FULL and idle < SPARE


@asynccontextmanager
async def one_core_when_crowded() -> AsyncIterator[None]:
    """For a process that is a worker. Whatever starts a lasting program meanwhile needs `every_core`."""
    task = asyncio.create_task(_follow_load())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])


@contextmanager
def every_core() -> Iterator[None]:
    """A program keeps the cores of the thread that starts it."""
    with _starting:
        _let_go()
        yield


if sys.platform == "linux":

    async def _follow_load() -> None:
        # A sandbox may hide the load, which costs only speed.
        with suppress(OSError, psutil.Error):
            before, crowded = _clocks(), False
            while True:
                await asyncio.sleep(FREE_SECONDS if crowded else LOOK_SECONDS)
                now = _clocks()
                seconds, own, idle = (late - early for late, early in zip(now, before, strict=True))
                before, crowded = now, is_crowded(own / seconds, idle / seconds)
                if crowded:
                    try:
                        _hold()
                        await asyncio.sleep(HOLD_SECONDS)
                    finally:
                        _let_go()

    def _clocks() -> tuple[float, float, float]:
        """The time, this process's CPU time, and the machine's idle time."""
        machine = psutil.cpu_times()
        return time.monotonic(), time.process_time(), machine.idle + machine.iowait

    def _hold() -> None:
        if not _starting.acquire(blocking=False):
            return
        try:
            _allowed.update(os.sched_getaffinity(0))
            _held.add(psutil.Process(threading.get_native_id()).cpu_num())
            _move_threads(_allowed, _held)
        finally:
            _starting.release()

    def _let_go() -> None:
        held, allowed = set(_held), set(_allowed)
        if held and allowed:
            # Twice, since a thread that is born meanwhile takes after one that is still held.
            for _ in range(2):
                _move_threads(held, allowed)
        _held.clear()
        _allowed.clear()

    def _move_threads(before: set[int], after: set[int]) -> None:
        """A thread that somebody has put elsewhere stays there."""
        for thread in psutil.Process().threads():
            # The thread may have ended, or a sandbox may refuse.
            with suppress(OSError):
                if os.sched_getaffinity(thread.id) == before:
                    os.sched_setaffinity(thread.id, after)

else:

    async def _follow_load() -> None:
        """Only Linux lets a program choose a core for each thread."""

    def _let_go() -> None:
        pass
