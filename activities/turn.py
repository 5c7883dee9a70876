"""Steps 2 and 3: `generate` and `judge`.

Each first runs as a local activity, which only looks for the stored result. If there is none, the workflow
runs it again on a worker that holds the account, where it makes the call for its whole pack.
"""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property, partial

from temporalio import activity
from temporalio.exceptions import ApplicationError

from activities.packs.claim import LOOK_AGAIN, Claim, claim
from activities.packs.results import Results
from activities.packs.settle import abandon, abandon_lapsed, settle
from activities.runtime.context import Activities, beating
from activities.runtime.grouping import Grouped
from cotton.engine.settings import Timing
from cotton.engine.states import LineState, Reason, Step
from cotton.payloads import TRANSPORT, Answer, Turn
from cotton_model.exchange import Failure, Fault, Reply, timeout_for
from cotton_services.routing import model_queue
from db.connection import UNREACHABLE, Connection
from db.engine import batches, calls, packs, runs
from db.engine.batches import Batch
from db.engine.runs import Run, StoredTurn

log = logging.getLogger(__name__)

# How long a paid reply is held in memory while Postgres is away.
SETTLE_SECONDS = 300
DATABASE_RETRY_SECONDS = 1


class Turns(Activities):
    @cached_property
    def _stored_turn(self) -> Grouped[Turn, StoredTurn]:
        return Grouped(self.context.database, _stored_turns)

    @activity.defn
    async def generate(self, turn: Turn) -> Answer:
        return _with_tries(await self._answer(turn, Step.GENERATE))

    @activity.defn
    async def judge(self, turn: Turn) -> Answer:
        return _with_tries(await self._answer(turn, Step.JUDGE))

    async def _answer(self, turn: Turn, step: Step) -> Answer:
        try:
            stored = await self._stored_turn(turn)
            if answer := _stored(stored, step):
                return answer
            async with self.context.database.begin() as conn:
                batch = await batches.get(conn, stored.run.batch_id)
                if answer := await self._without_call(conn, stored, batch):
                    return answer
            call = self.context.flights.run(self._call(stored.run, batch))
            if answer := await beating(call, batch.settings.timing.lease / 4):
                return answer
            return _stored(await self._stored_turn(turn), step) or LOOK_AGAIN
        except UNREACHABLE:
            # Postgres being away is no fault of the line's, so it uses no retry.
            log.warning("Postgres is unreachable", extra={"run": turn.run_id})
            return Answer("wait", seconds=DATABASE_RETRY_SECONDS)

    async def _without_call(self, conn: Connection, stored: StoredTurn, batch: Batch) -> Answer | None:
        timing = batch.settings.timing
        if batch.settings.pseudo:
            results = Results(batch.settings, 1)
            for member in await packs.lock_members(conn, [stored.run.id]):
                results.take_pseudo(member)
            await results.write(conn, batch, None)
            return Answer("done")
        if batch.settings.economy:
            return Answer("interrupted")
        if stored.claimed or stored.run.call_id in self.context.flights.call_ids:
            return Answer("wait", seconds=timing.poll)
        if not activity.info().is_local:
            return None
        queue = await model_queue(conn, self.context.task_queue, batch)
        return Answer("call", task_queue=queue) if queue else Answer("wait", seconds=timing.lease / 3)

    async def _call(self, run: Run, batch: Batch) -> Answer | None:
        """Makes the pack's call, or says why not."""
        database, account, flights = self.context.database, self.context.account, self.context.flights
        assert account, "only a worker with a key polls a model queue"
        if run.call_id:
            await abandon_lapsed(database, flights.call_ids)
        timing = batch.settings.timing

        async def renew(call_id: int) -> None:
            async with self.context.lease_database.begin() as conn:
                await calls.renew(conn, call_id, timing.lease)

        with ExitStack() as flight:
            async with database.begin() as conn:
                claimed = await claim(conn, run.id, run.progress, account)
                if isinstance(claimed, Answer):
                    return claimed
                flight.enter_context(flights.holding(claimed.call_id))
            await beating(
                self._send_and_settle(claimed, timing), timing.lease / 4, partial(renew, claimed.call_id)
            )
        return None

    async def _send_and_settle(self, claimed: Claim, timing: Timing) -> None:
        assert self.context.claude
        request, answer = claimed.request, None
        try:
            answer = await self.context.claude.send(request, timeout_for(request.max_output_tokens, timing))
            batch = await self._settle(claimed.call_id, answer, SETTLE_SECONDS)
        except asyncio.CancelledError:
            # The worker is stopping.
            if answer is None:
                await abandon(self.context.database, claimed.call_id)
            else:
                await self._settle(claimed.call_id, answer, 0)
            raise
        outcome = answer.stop if isinstance(answer, Reply) else answer.fault.value
        facts = {"task": claimed.request.task, "outcome": outcome}
        activity.metric_meter().create_counter("cotton_calls", "Model calls").add(1, facts)
        log.info(
            "call",
            extra={**facts, "call": claimed.call_id, "batch": batch.id, "lines": claimed.request.lines},
        )
        if (
            isinstance(answer, Failure)
            and answer.fault is Fault.TRANSPORT
            and batch.reason is not Reason.OUTAGE
        ):
            raise ApplicationError(answer.message, type=TRANSPORT)

    async def _settle(self, call_id: int, answer: Reply | Failure, patience: float) -> Batch:
        deadline = time.monotonic() + patience
        while True:
            try:
                async with self.context.database.begin() as conn:
                    return await settle(conn, call_id, answer)
            except UNREACHABLE:
                if time.monotonic() >= deadline:
                    raise
                await asyncio.sleep(DATABASE_RETRY_SECONDS)


def _with_tries(answer: Answer) -> Answer:
    return replace(answer, failed_tries=activity.info().attempt - 1)


async def _stored_turns(conn: Connection, asked: Sequence[Turn], *, wait: bool) -> dict[Turn, StoredTurn]:
    found: dict[Turn, StoredTurn] = {}
    for number in {turn.turn for turn in asked}:
        run_ids = [turn.run_id for turn in asked if turn.turn == number]
        found |= {Turn(one.run.id, number): one for one in await runs.stored_turns(conn, run_ids, number)}
    return found


def _stored(stored: StoredTurn, step: Step) -> Answer | None:
    run = stored.run
    if stored.generated if step is Step.GENERATE else stored.passed is not None:
        return Answer("done", passed=bool(stored.passed), spent_usd=stored.spent_usd)
    if run.state != LineState.DRAFT:
        return Answer("interrupted")
    if run.progress.step is Step.FINALIZE:
        return Answer("ended", reason=run.progress.ending, spent_usd=stored.spent_usd)
    return None
