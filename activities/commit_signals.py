"""Commits a workflow's signals to Postgres."""

from pydantic import ValidationError
from temporalio import activity

from activities.runtime.context import Activities
from cotton.contracts import BudgetChange
from cotton.engine.advice import BUDGET_EXAMPLE
from cotton.engine.states import Reason
from cotton.payloads import Command
from cotton_services import pauses
from cotton_services.control import start_workflow
from db.engine import batches, runs
from db.engine.identity import database_mark

ACTOR = "signal"
BAD_BUDGET = f"The last `set_budget` was ignored. Its input must be like {BUDGET_EXAMPLE}, the new total."


class CommitSignals(Activities):
    @activity.defn
    async def command_batch(self, batch_id: int, command: Command) -> str:
        """Returns a complaint about the signal's input, if any."""
        async with self.context.database.begin() as conn:
            if command.name == "resume":
                await pauses.resume_batch(conn, batch_id, actor=ACTOR)
                if command.payload:
                    await pauses.set_budget(conn, batch_id, BudgetChange(**command.payload).budget_usd)
            elif command.name == "pause":
                await pauses.pause_batch(conn, batch_id, Reason.PAUSED, actor=ACTOR)
            elif command.name == "cancel":
                await pauses.cancel_batch(conn, batch_id, actor=ACTOR)
            elif command.name == "set_budget":
                try:
                    change = BudgetChange.model_validate(command.payload)
                except ValidationError:
                    return BAD_BUDGET
                await pauses.set_budget(conn, batch_id, change.budget_usd)
        return ""

    @activity.defn
    async def resume_line(self, run_id: int) -> None:
        context = self.context
        async with context.database.begin() as conn:
            await pauses.resume_run(conn, run_id, actor=ACTOR)
            batch = await batches.get(conn, (await runs.get(conn, run_id)).batch_id)
            mark = await database_mark(conn)
        if not batch.ended:
            await start_workflow(context.client, context.task_queue, batch, mark)
