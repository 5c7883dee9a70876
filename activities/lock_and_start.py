"""Step 1: count the attempt and create the draft."""

from temporalio import activity

from activities.context import ACTOR, Activities
from activities.finalize import close_run
from activities.payloads import Attempt, Start
from cotton.advice import advise
from cotton.policy import MAX_ATTEMPTS, orphan_destination
from cotton.states import LineState, Reason, Step
from db import batches, runs, turns
from db.batches import Batch
from db.connection import Connection
from db.runs import Run


class LockAndStart(Activities):
    @activity.defn
    async def lock_and_start(self, attempt: Attempt) -> Start:
        async with self.context.database.begin() as conn:
            run = await runs.get(conn, attempt.run_id, lock=True)
            batch = await batches.get(conn, run.batch_id)
            state, reason, attempts = await _start(conn, run, batch, attempt)
        error = run.error if reason == Reason.ATTEMPTS_EXHAUSTED else batch.error
        return Start(
            state=state,
            reason=reason,
            advice=advise(state, reason, error),
            attempt=attempts,
            project_id=batch.project_id,
            max_turns=batch.settings.max_turns,
            line_budget_usd=batch.settings.line_budget_usd,
            timing=batch.settings.timing,
        )


async def _start(conn: Connection, run: Run, batch: Batch, attempt: Attempt) -> tuple[str, str | None, int]:
    if run.closed or run.state == LineState.NEEDS_CREDENTIAL:
        return run.state, run.reason, run.attempts
    # Stored results are finalized even in a pause, since that costs nothing.
    if run.progress.step is not Step.FINALIZE and (not batch.may_spend or batch.settings.economy):
        await set_aside(conn, [run.id], batch, actor=ACTOR)
        return LineState.PENDING, batch.reason, run.attempts
    attempts = run.attempts
    if run.attempt_token != attempt.token:
        if state := await exhaust(conn, run, batch, actor=ACTOR):
            return state, Reason.ATTEMPTS_EXHAUSTED, attempts
        attempts = min(attempts + 1, MAX_ATTEMPTS)
        await runs.count_attempt(conn, run.id, attempts, attempt.token, attempt.workflow_id)
    await runs.move(conn, [run.id], LineState.DRAFT, None, actor=ACTOR)
    return LineState.DRAFT, None, attempts


async def set_aside(conn: Connection, run_ids: list[int], batch: Batch, *, actor: str) -> None:
    reason = Reason.CANCELLED if batch.ended else batch.reason
    await runs.move(conn, run_ids, LineState.PENDING, reason, actor=actor)


async def exhausted_state(conn: Connection, run: Run) -> LineState | None:
    """Where the run goes if it has no attempt left."""
    has_candidate = run.attempts >= MAX_ATTEMPTS and bool(await turns.candidates(conn, run.id))
    return orphan_destination(run.attempts, run.progress.step, has_candidate)


async def exhaust(conn: Connection, run: Run, batch: Batch, *, actor: str) -> LineState | None:
    """Ends a locked run that has no attempt left, and returns its new state."""
    state = await exhausted_state(conn, run)
    if state is LineState.NEEDS_REVIEW:
        await close_run(conn, run, batch, Reason.ATTEMPTS_EXHAUSTED, actor=actor)
    elif state is LineState.NEEDS_CREDENTIAL:
        await runs.move(conn, [run.id], state, Reason.ATTEMPTS_EXHAUSTED, actor=actor)
    return state
