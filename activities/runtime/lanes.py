"""A worker takes a project's requests a few at a time, so that a burst leaves room for other projects.

A request that has to wait is held in its activity for a few seconds. After that its workflow sleeps until it
is signalled. The order is only in memory. If it is lost, each workflow asks again by itself.
"""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from typing import TypeVar

T = TypeVar("T")

# Requests that compete for the worker. One that waits for the model's reply does not.
AT_ONCE = 8
# So few would leave the worker idle between their steps, so a project gets more while no other is asking.
ALONE, OTHERS_SECONDS = 24, 2
LOOK_SECONDS = 0.1
# A request that was called and has not come by then was terminated, or has gone to another worker.
CALL_SECONDS = 15
# A burst is still arriving if so many have joined it so lately, which is more than a worker can keep up with.
# Its work waits for that, but only so long.
BURST, ARRIVING_SECONDS, TAKE_IN_SECONDS = 3, 0.22, 5
# Putting a burst to sleep takes Temporal so long that another project's request would wait behind it.
# A held request takes one of the worker's slots, and answers no query. The SDK warns after five seconds.
HOLD_SECONDS, MOST_HELD = 4, 200


@dataclass
class _Lane:
    # In order. A request that is held has an event, which calls it.
    waiting: dict[str, asyncio.Event | None] = field(default_factory=dict)
    called: dict[str, float] = field(default_factory=dict)
    entered: int = 0
    # Registrations exclude each other anyway, and here they wait without a connection.
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    caller: asyncio.Task[None] | None = None
    opened_at: float = field(default_factory=time.monotonic)
    joined_at: deque[float] = field(default_factory=lambda: deque(maxlen=BURST))
    others_at: float = -inf

    def width(self) -> int:
        return AT_ONCE if time.monotonic() - self.others_at < OTHERS_SECONDS else ALONE

    def is_taking_in(self) -> bool:
        """Another project's request may stand behind the rest of the burst, in Temporal's own queue."""
        now = time.monotonic()
        arriving = len(self.joined_at) == BURST and now - self.joined_at[0] < ARRIVING_SECONDS
        return arriving and now - self.opened_at < TAKE_IN_SECONDS

    def call_next(self, room: int) -> list[str]:
        """Returns those of them whose workflows are asleep."""
        asleep = []
        for request in list(self.waiting)[: max(room, 0)]:
            self.called[request] = time.monotonic()
            if turn := self.waiting.pop(request):
                turn.set()
            else:
                asleep.append(request)
        return asleep

    def in_hand(self) -> int:
        since = time.monotonic() - CALL_SECONDS
        return self.entered + sum(at > since for at in self.called.values())


class Lanes:
    """`busy` counts a project's registered requests that need the worker. `call` wakes a waiting request."""

    def __init__(self, busy: Callable[[str], Awaitable[int]], call: Callable[[str], Awaitable[None]]) -> None:
        self._busy, self._call = busy, call
        self._lanes: dict[str, _Lane] = {}
        self._held = 0

    async def enter(self, project: str, request: str, register: Callable[[], Awaitable[T]]) -> T | None:
        """Registers the request if it is its turn. Otherwise it gets a place in the queue, or keeps one."""
        lane = self._lanes.setdefault(project, _Lane())
        for other in self._lanes.values():
            if other is not lane:
                other.others_at = time.monotonic()
        if lane.called.pop(request, None) is None and (lane.entered or lane.caller):
            lane.waiting[request] = None
            lane.joined_at.append(time.monotonic())
            lane.caller = lane.caller or asyncio.create_task(self._call_all(project, lane))
            if not await self._hold(lane, request):
                return None
        lane.entered += 1
        try:
            async with lane.lock:
                return await register()
        finally:
            lane.entered -= 1
            self._drop_if_idle(project, lane)

    async def _hold(self, lane: _Lane, request: str) -> bool:
        """Whether its turn has come meanwhile."""
        if self._held >= MOST_HELD:
            return False
        turn = lane.waiting[request] = asyncio.Event()
        self._held += 1
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(HOLD_SECONDS):
                    await turn.wait()
        finally:
            self._held -= 1
            if lane.waiting.get(request) is turn:
                lane.waiting[request] = None
        return turn.is_set() and lane.called.pop(request, None) is not None

    async def _call_all(self, project: str, lane: _Lane) -> None:
        try:
            while lane.waiting or lane.in_hand():
                room = lane.width() - lane.in_hand()
                if lane.waiting and room > 0 and not lane.is_taking_in():
                    room -= await self._busy(project)
                    asleep = lane.call_next(room)
                    await asyncio.gather(*map(self._call, asleep))
                await asyncio.sleep(LOOK_SECONDS)
        finally:
            lane.caller = None
            self._drop_if_idle(project, lane)

    def _drop_if_idle(self, project: str, lane: _Lane) -> None:
        if not (lane.entered or lane.caller):
            del self._lanes[project]
