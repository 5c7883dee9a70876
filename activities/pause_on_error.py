"""Pauses a batch after an error that trying again does not cure."""

from temporalio import activity
from temporalio.exceptions import ApplicationError

from activities.dispatch import status_of
from activities.runtime.context import Activities
from cotton.engine.states import ACTOR, LineState, Reason
from cotton.payloads import INVALID, Dispatched
from db.engine import batches, halts, runs


class PauseOnError(Activities):
    @activity.defn
    async def halt_batch(self, batch_id: int, error: str) -> Dispatched:
        """Returns what the workflow has to show, since `dispatch` may be the activity that fails."""
        async with self.context.database.begin() as conn:
            await halts.halt(conn, batch_id, error)
        async with self.context.database.begin() as conn:
            batch = await batches.get(conn, batch_id)
        return Dispatched(
            status=status_of(batch),
            project=batch.project,
            locales=batch.locales,
            searchable=self.context.searchable,
            done=False,
            seconds=batch.settings.timing.parked_poll,
            timing=batch.settings.timing,
        )

    @activity.defn
    async def halt_line(self, run_id: int, error: str) -> None:
        async with self.context.database.begin() as conn:
            batch_id = await halts.batch_of(conn, run_id)
            if batch_id is None:
                raise ApplicationError(f"There is no run {run_id}.", type=INVALID, non_retryable=True)
            await halts.halt(conn, batch_id, error)
        async with self.context.database.begin() as conn:
            # The error is no fault of the line's, so it costs no attempt.
            await runs.reset_attempts(conn, [run_id])
            await runs.move(conn, [run_id], LineState.PENDING, Reason.ERROR, actor=ACTOR)
