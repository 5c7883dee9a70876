"""Calls for which the account's limits have no room yet wait their turn on the worker.

Through their workflows they would all ask again at every poll, which costs more than the calls themselves.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable
from typing import TypeVar
from weakref import WeakValueDictionary

from temporalio import activity

from cotton.engine.settings import Timing
from cotton.payloads import Answer

T = TypeVar("T")


class NoRoom(Answer):
    """A wait that holds for all of a batch's calls for one step."""


class WaitingRoom:
    def __init__(self) -> None:
        self._queues: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    async def in_turn(
        self, queue: Hashable, timing: Timing, attempt: Callable[[], Awaitable[T]]
    ) -> T | Answer:
        """Only the first in a queue attempts. A long wait is left to the workflow, which holds no slot."""
        deadline = time.monotonic() + timing.lease / 2
        async with self._queues.setdefault(queue, asyncio.Lock()):
            while not (activity.is_worker_shutdown() or activity.is_cancelled()):
                found = await attempt()
                if (
                    not isinstance(found, NoRoom)
                    or found.seconds > timing.poll
                    or time.monotonic() > deadline
                ):
                    return found
                await asyncio.sleep(timing.poll / 4)
        return Answer("wait", seconds=timing.poll)
