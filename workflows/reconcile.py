"""`ReconcileDrafts`: one cycle of the sweep, and the Schedule that runs it."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from pydantic import ValidationError
from temporalio import workflow
from temporalio.client import (
    Client,
    Schedule,
    ScheduleActionStartWorkflow,
    ScheduleAlreadyRunningError,
    ScheduleIntervalSpec,
    SchedulePolicy,
    ScheduleSpec,
)
from temporalio.common import RetryPolicy

from activities.reconcile import Sweep
from cotton.contracts import SWEEP_WORKFLOW, SweepRequest, SweepResult
from workflows.arguments import one_object

EVERY = timedelta(minutes=1)
SHAPE = 'Send no input, or one like {"stale_seconds": 600, "limit": 200, "dry_run": false}.'


@workflow.defn(name=SWEEP_WORKFLOW, failure_exception_types=[ValidationError])
class ReconcileDrafts:
    @workflow.run
    async def run(self, request: Any = None, *more: Any) -> SweepResult:
        asked = SweepRequest.model_validate(one_object([{} if request is None else request, *more], SHAPE))
        return await workflow.execute_activity_method(
            Sweep.sweep,
            args=[workflow.info().run_id, asked],
            start_to_close_timeout=timedelta(minutes=5),
            heartbeat_timeout=timedelta(seconds=15),
            retry_policy=RetryPolicy(maximum_attempts=3),
        )


def schedule_id(task_queue: str) -> str:
    return f"{task_queue}-sweep"


def schedule(task_queue: str) -> Schedule:
    action = ScheduleActionStartWorkflow(
        SWEEP_WORKFLOW,
        id=schedule_id(task_queue),
        task_queue=task_queue,
        execution_timeout=timedelta(minutes=10),
    )
    spec = ScheduleSpec(intervals=[ScheduleIntervalSpec(every=EVERY)])
    # Cycles missed while the stack was down are not worth making up.
    return Schedule(action=action, spec=spec, policy=SchedulePolicy(catchup_window=EVERY))


async def ensure_schedule(client: Client, task_queue: str) -> None:
    """Leaves a Schedule that exists as it is, so an operator's changes to it hold."""
    with suppress(ScheduleAlreadyRunningError):
        await client.create_schedule(schedule_id(task_queue), schedule(task_queue))
