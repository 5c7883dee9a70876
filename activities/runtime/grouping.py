"""Lines that reach a step together share one transaction, which saves a worker many round trips."""

import asyncio
import time
from collections.abc import Hashable, Mapping, Sequence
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
# Lines that wait for a long registration would otherwise take all of the pool's connections.
MOST_ALONE = 4


class Work(Protocol[Q, A_co]):
    async def __call__(self, conn: Connection, questions: Sequence[Q], /, *, wait: bool) -> Mapping[Q, A_co]:
        """Unless it may `wait` for locks, it leaves out the questions whose rows are locked."""


class Grouped(Generic[Q, A]):
    """A question that its group leaves out or fails on is asked alone, so no line holds up another."""

    def __init__(self, database: Database, work: Work[Q, A], *, writes: bool = True) -> None:
        self._connect = database.begin if writes else partial(reading, database)
        self._work = work
        self._waiting: list[tuple[Q, asyncio.Future[Mapping[Q, A]]]] = []
        self._task: asyncio.Task[None] | None = None
        self._busy_until = 0.0
        self._alone = asyncio.Semaphore(MOST_ALONE)

    async def __call__(self, question: Q) -> A:
        answered: asyncio.Future[Mapping[Q, A]] = asyncio.get_running_loop().create_future()
        self._waiting.append((question, answered))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._drain())
        answers = await answered
        if question not in answers:
            async with self._alone:
                answers = await self._ask([question], wait=True)
        return answers[question]

    async def _drain(self) -> None:
        while self._waiting:
            busy = time.monotonic() < self._busy_until
            await asyncio.sleep(BUSY_LINGER_SECONDS if busy else LINGER_SECONDS)
            group, self._waiting = self._waiting, []
            if len(group) >= BUSY_LINES:
                self._busy_until = time.monotonic() + BUSY_SECONDS
            answers: Mapping[Q, A] = {}
            # Asked alone, the line at fault raises the error again.
            with suppress(Exception):
                answers = await self._ask([question for question, _ in group], wait=False)
            for _, answered in group:
                if not answered.cancelled():
                    answered.set_result(answers)

    async def _ask(self, questions: Sequence[Q], *, wait: bool) -> Mapping[Q, A]:
        async with self._connect() as conn:
            return await self._work(conn, questions, wait=wait)
