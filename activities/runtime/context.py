"""What a worker gives its activities."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from temporalio import activity
from temporalio.client import Client
from temporalio.service import RPCError

from activities.runtime.flights import Flights
from activities.runtime.ledger import Ledger
from activities.runtime.waiting_room import WaitingRoom
from cotton.payloads import WAKE
from db.connection import UNREACHABLE, Database

if TYPE_CHECKING:
    from cotton_model.claude import Claude

T = TypeVar("T")
WAKE_TIMEOUT = timedelta(seconds=10)


@dataclass(frozen=True)
class Context:
    database: Database
    # For signs of life. Work that waits behind a long registration can fill the other pool, and a call
    # whose lease lapsed meanwhile would be paid for again.
    lease_database: Database
    client: Client
    task_queue: str
    # Both are None on a worker without a key.
    account: str | None = None
    claude: "Claude | None" = None
    # Whether the namespace has Cotton's search attributes.
    searchable: bool = False
    flights: Flights = field(default_factory=Flights)
    waiting_room: WaitingRoom = field(default_factory=WaitingRoom)

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.database)

    async def wake(self, workflow_id: str) -> None:
        """Ends a workflow's rest. If the signal is lost, its timer does."""
        with suppress(RPCError):
            await self.client.get_workflow_handle(workflow_id).signal(WAKE, rpc_timeout=WAKE_TIMEOUT)


@dataclass(frozen=True)
class Activities:
    context: Context


async def beating(
    work: Awaitable[T], seconds: float, renew: Callable[[], Awaitable[None]] | None = None
) -> T:
    """Awaits `work` while telling Temporal, and through `renew` Postgres, that this worker is alive."""

    async def beat() -> None:
        while True:
            await asyncio.sleep(seconds)
            activity.heartbeat()

    async def keep_lease() -> None:
        while renew:
            await asyncio.sleep(seconds)
            try:
                await renew()
            except UNREACHABLE:
                activity.logger.warning("lease not renewed: Postgres is unreachable")

    tasks = [asyncio.create_task(beat()), asyncio.create_task(keep_lease())]
    try:
        return await work
    finally:
        for task in tasks:
            task.cancel()
