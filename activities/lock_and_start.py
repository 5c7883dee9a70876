"""Step 1: count the attempt and create the draft."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

from temporalio import activity

from activities.packs.step import due_call
from activities.runtime.context import Activities
from activities.runtime.grouping import Grouped
from cotton.engine.advice import advise
from cotton.engine.policy import MAX_ATTEMPTS
from cotton.engine.states import ACTOR, LineState, Reason, Step
from cotton.payloads import Attempt, Start
from cotton_services.endings import exhaust
from cotton_services.pauses import set_aside
from cotton_services.task_queues import queues_for
from db.connection import Connection
from db.engine import batches, runs
from db.engine.batches import Batch
from db.engine.runs import Run


class LockAndStart(Activities):
    @cached_property
    def _together(self) -> Grouped[Attempt, Start]:
        return Grouped(self.context.database, partial(_lock_and_start, self.context.task_queue))

    @activity.defn
    async def lock_and_start(self, attempt: Attempt) -> Start:
        return await self._together(attempt)


async def _lock_and_start(
    task_queue: str, conn: Connection, attempts: Sequence[Attempt], *, wait: bool
) -> dict[Attempt, Start]:
    asked = {attempt.run_id: attempt for attempt in attempts}
    locked = await runs.lock_all(conn, list(asked), wait=wait)
    owners = await batches.by_id(conn, {run.batch_id for run in locked})
    calling = {run.batch_id for run in locked if run.needs_call and not owners[run.batch_id].settings.pseudo}
    queues = await queues_for(conn, task_queue, [owners[batch_id] for batch_id in calling])
    starts, drafts, counts = {}, [], []
    for run in locked:
        attempt, batch, number = asked[run.id], owners[run.batch_id], run.attempts
        new = run.attempt_token != attempt.token
        if stopped := await _stop(conn, run, batch, new_attempt=new):
            starts[attempt] = _start(run, batch, *stopped, number)
            continue
        if new:
            number = min(number + 1, MAX_ATTEMPTS)
            counts.append((run.id, number, attempt.token, attempt.workflow_id))
        drafts.append(run.id)
        start = _start(run, batch, LineState.DRAFT, None, number)
        starts[attempt] = replace(start, due=due_call(run, queues.get(batch.id)))
    await runs.count_attempts(conn, counts)
    await runs.move(conn, drafts, LineState.DRAFT, None, actor=ACTOR)
    return starts


async def _stop(
    conn: Connection, run: Run, batch: Batch, *, new_attempt: bool
) -> tuple[str, str | None] | None:
    """The state and reason of a run that is not to become a draft."""
    if run.closed or run.state == LineState.NEEDS_CREDENTIAL:
        return run.state, run.reason
    # Stored results are finalized even in a pause, since that costs nothing.
    if run.progress.step is not Step.FINALIZE and (not batch.may_spend or batch.settings.economy):
        await set_aside(conn, [run.id], batch, actor=ACTOR)
        return LineState.PENDING, batch.reason
    if new_attempt and (state := await exhaust(conn, run, actor=ACTOR)):
        return state, Reason.FLAGGED if state is LineState.TRANSLATED else Reason.ATTEMPTS_EXHAUSTED
    return None


def _start(run: Run, batch: Batch, state: str, reason: str | None, attempt: int) -> Start:
    error = run.error if reason == Reason.ATTEMPTS_EXHAUSTED else batch.error
    return Start(
        state=state,
        reason=reason,
        advice=advise(state, reason, error),
        attempt=attempt,
        project_id=batch.project_id,
        max_turns=batch.settings.max_turns,
        line_budget_usd=batch.settings.line_budget_usd,
        timing=batch.settings.timing,
    )
