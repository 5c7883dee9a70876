"""Starting, pausing, resuming and cancelling a batch: commit first, then tell its workflow."""

import asyncio
import logging
from dataclasses import dataclass
from decimal import Decimal

from temporalio.client import Client
from temporalio.service import RPCError

from cotton.contracts import BATCH_WORKFLOW, INQUIRY_WORKFLOW
from cotton.engine.states import BatchState, Reason
from cotton.payloads import MARK, WAKE, BatchInput
from cotton_services import pauses
from cotton_services.ownership import PROBE_SECONDS, claim_queue, with_free_id
from cotton_services.task_queues import priority
from db.connection import Database
from db.engine import batches, workers
from db.engine.batches import Batch
from db.engine.identity import database_mark

log = logging.getLogger(__name__)

START_SECONDS = 5


@dataclass(frozen=True)
class Control:
    database: Database
    client: Client
    task_queue: str
    # A worker in this process has made sure that the queue is this database's.
    claimed: bool = False

    async def start(self, batch_id: int) -> bool:
        """Starts or wakes the workflow. False if Temporal is away, which leaves it to the sweep."""
        async with self.database.begin() as conn:
            batch = await batches.get(conn, batch_id)
        if batch.state is BatchState.FINISHED:
            return True
        try:
            await asyncio.wait_for(self._start(batch), START_SECONDS + PROBE_SECONDS)
        # A client that connects lazily reports a refused connection as RuntimeError.
        except (RPCError, RuntimeError, TimeoutError):
            log.warning("Temporal is unreachable; the sweep will start the batch", extra={"batch": batch_id})
            return False
        return True

    async def _start(self, batch: Batch) -> None:
        async with self.database.begin() as conn:
            mark = await database_mark(conn)
        if not self.claimed:
            await claim_queue(self.client, self.task_queue, mark)
        async with self.database.begin() as conn:
            batch = await with_free_id(conn, self.client, self.task_queue, batch, mark)
        await start_workflow(self.client, self.task_queue, batch, mark)

    async def resume(
        self, batch_id: int, *, actor: str, budget_usd: Decimal | None = None, account: str | None = None
    ) -> bool:
        async with self.database.begin() as conn:
            await pauses.resume_batch(conn, batch_id, actor=actor, account=account)
            if budget_usd is not None:
                await pauses.set_budget(conn, batch_id, budget_usd)
        return await self.start(batch_id)

    async def resume_on_workers(self, batch_id: int, *, actor: str, budget_usd: Decimal | None) -> bool:
        """For a caller with no key of its own. It uses the one that the background workers hold now."""
        async with self.database.connect() as conn:
            account = await workers.background_account(conn)
        return await self.resume(batch_id, actor=actor, budget_usd=budget_usd, account=account)

    async def pause(self, batch_id: int, *, actor: str) -> bool:
        async with self.database.begin() as conn:
            await pauses.pause_batch(conn, batch_id, Reason.PAUSED, actor=actor)
        return await self.start(batch_id)

    async def cancel(self, batch_id: int, *, actor: str) -> bool:
        async with self.database.begin() as conn:
            await pauses.cancel_batch(conn, batch_id, actor=actor)
        return await self.start(batch_id)


async def start_workflow(client: Client, task_queue: str, batch: Batch, mark: str = "") -> None:
    """Starts the batch's workflow, or wakes it."""
    work = f"for `cotton {batch.kind}`" if batch.is_inquiry else f"into {', '.join(batch.locales)}"
    await client.start_workflow(
        INQUIRY_WORKFLOW if batch.is_inquiry else BATCH_WORKFLOW,
        BatchInput(batch.id, reply=batch.from_service),
        id=batch.workflow_id,
        task_queue=task_queue,
        start_signal=WAKE,
        memo={MARK: mark},
        static_summary=f"Batch {batch.id}, {work}"[:200],
        priority=priority(batch),
    )
