"""How far running batches have come, and what they are waiting for."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from cotton.engine.advice import advise
from cotton.engine.states import BatchState
from cotton_services.task_queues import has_worker
from db.connection import Connection, Database
from db.engine import accounts, batches, submissions, window
from db.engine.batches import Batch

NO_WORKER = "Waiting for a worker that holds this batch's key."
LONG_WAIT_SECONDS = 10
BUSY = "The provider is rate-limiting or overloaded. Cotton waits for as long as it asks."
SUBMITTED = (
    "Waiting for the Message Batches API, which can take hours. After Ctrl-C, `cotton resume` goes on."
)


@dataclass(frozen=True)
class Look:
    left: int
    cost_usd: Decimal
    notice: str


async def moving(database: Database, batch_ids: Sequence[int]) -> list[Batch]:
    """Those that run, or that have stopped with calls still to be stored."""
    async with database.begin() as conn:
        found = [await batches.get(conn, id) for id in batch_ids]
        return [
            batch
            for batch in found
            if batch.state is BatchState.RUNNING
            or not await window.is_quiet(conn, batch.id)
            or (batch.ended and await submissions.awaited(conn, batch.id))
        ]


async def look(database: Database, batch_ids: Sequence[int]) -> Look:
    left, cost, notice = 0, Decimal(0), ""
    async with database.begin() as conn:
        for batch in [await batches.get(conn, id) for id in batch_ids]:
            left += await window.open_count(conn, batch.id)
            cost += batch.spent_usd
            if batch.state is BatchState.RUNNING:
                notice = notice or await _why_still(conn, batch)
    return Look(left, cost, notice)


async def _why_still(conn: Connection, batch: Batch) -> str:
    """What a running batch is waiting for, if that is anything a person should know."""
    if not await has_worker(conn, batch):
        return NO_WORKER
    if advice := advise(batch.state, batch.reason, batch.error):
        return advice
    if batch.account:
        account = await accounts.get(conn, batch.account)
        if (account.throttle.not_before - account.now).total_seconds() > LONG_WAIT_SECONDS:
            return BUSY
    return SUBMITTED if await submissions.awaited(conn, batch.id) else ""
