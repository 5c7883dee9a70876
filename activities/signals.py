"""Commits a workflow's signals to Postgres."""

from pydantic import ValidationError
from temporalio import activity

from activities import pauses
from activities.context import Activities
from activities.payloads import Command
from activities.routing import start_batch
from cotton.contracts import BudgetChange
from cotton.states import Reason
from db import batches, runs

ACTOR = "signal"
BAD_BUDGET = 'The last `set_budget` was ignored. Its input must be like {"budget_usd": 25}, the new total.'


class Signals(Activities):
    @activity.defn
    async def command_batch(self, batch_id: int, command: Command) -> str:
        """Returns a complaint about the signal's input, if any."""
        async with self.context.database.begin() as conn:
            if command.name == "resume":
                await pauses.resume_batch(conn, batch_id, actor=ACTOR)
            elif command.name == "pause":
                await pauses.pause_batch(conn, batch_id, Reason.PAUSED, actor=ACTOR)
            elif command.name == "cancel":
                await pauses.cancel_batch(conn, batch_id, actor=ACTOR)
            else:
                try:
                    change = BudgetChange.model_validate(command.payload)
                except ValidationError:
                    return BAD_BUDGET
                await pauses.set_budget(conn, batch_id, change.budget_usd)
        return ""

    @activity.defn
    async def resume_line(self, run_id: int) -> None:
        async with self.context.database.begin() as conn:
            await pauses.resume_run(conn, run_id, actor=ACTOR)
            batch = await batches.get(conn, (await runs.get(conn, run_id)).batch_id)
        if not batch.ended:
            await start_batch(self.context.client, self.context.task_queue, batch)
