"""What `generate` and `judge` share.

Each first runs as a local activity, which only looks for the stored result. If there is none, the workflow
runs it again on a worker that holds the account, where it makes the call for its whole pack. A step that is
known to be due goes there at once.
"""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from temporalio import activity

from activities.packs.call import DATABASE_RETRY_SECONDS, call_for_pack
from activities.packs.claim import LOOK_AGAIN
from activities.packs.results import Results
from activities.runtime.context import Activities, beating
from activities.runtime.grouping import Grouped
from cotton.engine.states import LineState, Step
from cotton.payloads import Answer, Due, Turn
from cotton_services.task_queues import model_queue
from db.connection import UNREACHABLE, Connection, reading
from db.engine import batches, packs, runs
from db.engine.batches import Batch
from db.engine.runs import Run, StoredTurn

log = logging.getLogger(__name__)


IsStored = Callable[[StoredTurn], bool]


class PackStep(Activities):
    @cached_property
    def _stored_turn(self) -> Grouped[Turn, StoredTurn]:
        return Grouped(self.context.database, _stored_turns, writes=False)

    async def answer(self, turn: Turn, is_stored: IsStored) -> Answer:
        info = activity.info()
        try:
            # A whole pack waits for a line that is to call, so that one does not wait for company.
            stored = await (self._stored_turn(turn) if info.is_local else self._look(turn))
            answer = _stored(stored, is_stored) or await self._take_step(turn, stored, is_stored)
        except UNREACHABLE:
            # Postgres being away is no fault of the line's, so it uses no retry.
            log.warning("Postgres is unreachable", extra={"run": turn.run_id})
            answer = Answer("wait", seconds=DATABASE_RETRY_SECONDS)
        return replace(answer, failed_tries=info.attempt - 1)

    async def _look(self, turn: Turn) -> StoredTurn:
        async with reading(self.context.database) as conn:
            return (await _stored_turns(conn, [turn], wait=True))[turn]

    async def _take_step(self, turn: Turn, stored: StoredTurn, is_stored: IsStored) -> Answer:
        async with reading(self.context.database) as conn:
            batch = await batches.get(conn, stored.run.batch_id)
            if not batch.settings.pseudo and (answer := await self._without_call(conn, stored, batch)):
                return answer
        if batch.settings.pseudo:
            return await self._pseudo(stored.run, batch)
        call = self.context.flights.run(call_for_pack(self.context, stored.run, batch))
        if answer := await beating(call, batch.settings.timing.lease / 4):
            return answer
        return _stored(await self._look(turn), is_stored) or LOOK_AGAIN

    async def _pseudo(self, run: Run, batch: Batch) -> Answer:
        async with self.context.database.begin() as conn:
            results = Results(batch.settings, 1)
            for member in await packs.lock_members(conn, [run.id]):
                results.take_pseudo(member)
            await results.write(conn, batch, None)
        return Answer("done")

    async def _without_call(self, conn: Connection, stored: StoredTurn, batch: Batch) -> Answer | None:
        timing = batch.settings.timing
        if batch.settings.economy:
            return Answer("interrupted")
        if stored.claimed or stored.run.gathering or stored.run.call_id in self.context.flights.call_ids:
            return Answer("wait", seconds=timing.poll)
        if not activity.info().is_local:
            return None
        queue = await model_queue(conn, self.context.task_queue, batch)
        return Answer("call", task_queue=queue) if queue else Answer("wait", seconds=timing.lease / 3)


def due_call(run: Run, queue: str | None) -> Due | None:
    if queue is None or not run.needs_call:
        return None
    step = Step.GENERATE if run.progress.step is Step.PIVOT else run.progress.step
    return Due(step.value, run.progress.turn, queue)


async def _stored_turns(conn: Connection, asked: Sequence[Turn], *, wait: bool) -> dict[Turn, StoredTurn]:
    found: dict[Turn, StoredTurn] = {}
    for number in {turn.turn for turn in asked}:
        run_ids = [turn.run_id for turn in asked if turn.turn == number]
        found |= {Turn(one.run.id, number): one for one in await runs.stored_turns(conn, run_ids, number)}
    return found


def _stored(stored: StoredTurn, is_stored: IsStored) -> Answer | None:
    run = stored.run
    if is_stored(stored):
        info = activity.info()
        queue = None if info.is_local or activity.is_worker_shutdown() else info.task_queue
        return Answer("done", bool(stored.passed), stored.spent_usd, due=due_call(run, queue))
    if run.state != LineState.DRAFT:
        return Answer("interrupted")
    if run.progress.step is Step.FINALIZE:
        return Answer("ended", reason=run.progress.ending, spent_usd=stored.spent_usd)
    return None
