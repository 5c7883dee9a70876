"""One cycle of the sweep."""

import asyncio
from collections import Counter

from temporalio import activity

from activities.dispatch import start_segment
from activities.packs.settle import abandon_lapsed
from activities.runtime.context import Activities, beating
from cotton.contracts import SweepRequest, SweepResult
from cotton.engine.states import LineState, Step
from cotton_services.control import start_workflow
from cotton_services.endings import exhaust, exhausted_state
from cotton_services.ownership import is_running, with_free_id
from cotton_services.pauses import set_aside
from db import upkeep
from db.connection import Connection
from db.engine import batches, sweeps, window
from db.engine.batches import Batch
from db.engine.identity import database_mark
from db.engine.runs import Run

ACTOR = "sweep"
HEARTBEAT_SECONDS = 2
REQUEUED = "requeued"


class Sweep(Activities):
    @activity.defn
    async def sweep(self, token: str, request: SweepRequest) -> SweepResult:
        return await beating(self._cycle(token, request), HEARTBEAT_SECONDS)

    async def _cycle(self, token: str, request: SweepRequest) -> SweepResult:
        context = self.context
        if not request.dry_run:
            await abandon_lapsed(context.database, context.flights.call_ids)
            async with context.database.begin() as conn:
                await upkeep.tidy(conn)
        async with context.database.begin() as conn:
            if earlier := await sweeps.find(conn, token):
                return earlier
            mark = await database_mark(conn)
            stale = await sweeps.lock_stale(conn, request.stale_seconds, request.limit)
            unfinished = await batches.unfinished(conn, with_inquiries=True)
            alive = await self._running([workflow_id for _, workflow_id in stale], mark)
            led = await self._running([batch.workflow_id for batch in unfinished], mark)
            stopped = [batch for batch in unfinished if batch.workflow_id not in led]

            outcomes: Counter[str | None] = Counter()
            for run in (run for run, workflow_id in stale if workflow_id not in alive):
                outcomes[await self._recover(conn, run, mark, request.dry_run)] += 1
            result = SweepResult(
                checked=len(stale),
                transitioned=outcomes[LineState.NEEDS_REVIEW] + outcomes[LineState.NEEDS_CREDENTIAL],
                to_needs_review=outcomes[LineState.NEEDS_REVIEW],
                to_needs_credential=outcomes[LineState.NEEDS_CREDENTIAL],
                requeued=outcomes[REQUEUED],
                batches_restarted=len(stopped),
            )
            if not request.dry_run:
                await sweeps.mark_alive(conn, [run.id for run, workflow_id in stale if workflow_id in alive])
                await sweeps.record(conn, token, result)
                client, queue = context.client, context.task_queue
                stopped = [await with_free_id(conn, client, queue, batch, mark) for batch in stopped]
                await asyncio.gather(*(start_workflow(client, queue, batch, mark) for batch in stopped))
        return result

    async def _running(self, workflow_ids: list[str | None], mark: str) -> set[str | None]:
        answers = await asyncio.gather(*(is_running(self.context.client, id, mark) for id in workflow_ids))
        return {id for id, running in zip(workflow_ids, answers, strict=True) if running}

    async def _recover(self, conn: Connection, run: Run, mark: str, dry_run: bool) -> str | None:
        """Applies the design's table to a draft with no workflow."""
        if state := await exhausted_state(conn, run):
            return state if dry_run else await exhaust(conn, run, actor=ACTOR)
        batch = await batches.get(conn, run.batch_id)
        if not batch.may_spend and run.progress.step is not Step.FINALIZE:
            if not dry_run:
                await set_aside(conn, [run.id], batch, actor=ACTOR)
            return None
        if not dry_run:
            await self._requeue(conn, run, batch, mark)
        return REQUEUED

    async def _requeue(self, conn: Connection, run: Run, batch: Batch, mark: str) -> None:
        for start in await window.mark_started(conn, [run.id], batch.project):
            await start_segment(self.context, batch, start, mark)
