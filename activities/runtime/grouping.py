"""Lines that reach a step together share one transaction, which saves a worker many round trips."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Generic, Protocol, TypeVar

from db.connection import Connection, Database, reading

Q = TypeVar("Q", bound=Hashable)
A = TypeVar("A")
A_co = TypeVar("A_co", covariant=True)
# How long the first line waits for company.
LINGER_SECONDS = 0.02
# And for a while after lines have come together, when more are sure to follow.
BUSY_LINGER_SECONDS, BUSY_SECONDS = 0.1, 2
BUSY_LINES = 3
# A worker that uses less than this share of a core is idle.
IDLE_SHARE = 0.3
# A burst of requests keeps its project locked half of the time, so its lines try again together.
HELD_SECONDS, HELD_TRIES = 0.15, 4
# Lines that wait for a long registration would otherwise take all of the pool's connections.
MOST_ALONE = 4


class Work(Protocol[Q, A_co]):
    async def __call__(self, conn: Connection, questions: Sequence[Q], /, *, wait: bool) -> Mapping[Q, A_co]:
        """Unless it may `wait` for locks, it leaves out the questions whose rows are locked."""


class Company(Generic[Q, A]):
    """Questions that wait for one another, and are then asked together."""

    def __init__(
        self, ask: Callable[[Sequence[Q]], Awaitable[Mapping[Q, A]]], seconds: float, busy_seconds: float
    ) -> None:
        self._ask, self._seconds, self._busy_seconds = ask, seconds, busy_seconds
        self._waiting: list[tuple[Q, asyncio.Future[Mapping[Q, A] | None]]] = []
        self._task: asyncio.Task[None] | None = None
        self._busy_until = 0.0

    def join(self, question: Q) -> Awaitable[Mapping[Q, A] | None]:
        """The answers to its group, or None if asking failed."""
        answered: asyncio.Future[Mapping[Q, A] | None] = asyncio.get_running_loop().create_future()
        self._waiting.append((question, answered))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._drain())
        return answered

    async def _linger(self) -> None:
        """Ends early once the worker is idle, as at the end of a batch, when no more company will come."""
        end, step = time.monotonic() + self._busy_seconds, self._seconds or self._busy_seconds
        while time.monotonic() + step / 2 < end:
            before = time.process_time()
            await asyncio.sleep(step)
            if time.process_time() - before < IDLE_SHARE * step:
                return

    async def _drain(self) -> None:
        while self._waiting:
            await (self._linger() if time.monotonic() < self._busy_until else asyncio.sleep(self._seconds))
            group, self._waiting = self._waiting, []
            if len(group) >= BUSY_LINES:
                self._busy_until = time.monotonic() + BUSY_SECONDS
            answers = None
            # Asked alone, the line at fault raises the error again.
            with suppress(Exception):
                answers = await self._ask([question for question, _ in group])
            for _, answered in group:
                if not answered.cancelled():
                    answered.set_result(answers)


class Grouped(Generic[Q, A]):
    """A question that groups keep leaving out, or fail on, is asked alone, so no line holds up another."""

    def __init__(self, database: Database, work: Work[Q, A], *, writes: bool = True) -> None:
        self._connect = database.begin if writes else partial(reading, database)
        self._work = work
        held = Company(self._ask_group, HELD_SECONDS, HELD_SECONDS)
        self._companies = [
            Company(self._ask_group, LINGER_SECONDS, BUSY_LINGER_SECONDS),
            *[held] * HELD_TRIES,
        ]
        self._alone = asyncio.Semaphore(MOST_ALONE)
        self._one_group = asyncio.Lock()

    async def __call__(self, question: Q) -> A:
        for company in self._companies:
            answers = await company.join(question)
            if answers is None:
                break
            if question in answers:
                return answers[question]
        async with self._alone:
            return (await self._ask([question], wait=True))[question]

    async def _ask_group(self, questions: Sequence[Q]) -> Mapping[Q, A]:
        """Two at once would not see each other's work, and so both miss that a batch has ended."""
        async with self._one_group:
            return await self._ask(questions, wait=False)

    async def _ask(self, questions: Sequence[Q], *, wait: bool) -> Mapping[Q, A]:
        async with self._connect() as conn:
            return await self._work(conn, questions, wait=wait)
