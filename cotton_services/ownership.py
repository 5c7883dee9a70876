"""Keeps databases that share a Temporal namespace apart.

Workflows carry row ids, which mean something else in another database. So a task queue belongs to one
database, and each workflow bears its database's mark, which shows when two want the same workflow id.
"""

from dataclasses import replace
from datetime import timedelta
from enum import Enum, auto
from uuid import uuid4

from temporalio.client import (
    Client,
    Schedule,
    ScheduleActionStartWorkflow,
    ScheduleAlreadyRunningError,
    ScheduleSpec,
    ScheduleState,
    WorkflowExecutionStatus,
)
from temporalio.service import RPCError, RPCStatusCode

from cotton.contracts import BATCH_WORKFLOW, SEGMENT_WORKFLOW, SWEEP_WORKFLOW, SweepRequest
from cotton.errors import CottonError
from cotton.payloads import MARK
from db.connection import Connection
from db.engine import identity
from db.engine.batches import Batch

# How long another database's workers get to show that they are up.
PROBE_SECONDS = 4
_NOTE = "Records which database the task queue belongs to. It never runs."
_OTHER_QUEUE = "Give this database a COTTON_TASK_QUEUE or a TEMPORAL_NAMESPACE of its own"


class Holder(Enum):
    """Who is running a workflow under an id."""

    NOBODY = auto()
    WE = auto()
    OTHERS = auto()


async def holder(client: Client, workflow_id: str | None, mark: str, task_queue: str | None = None) -> Holder:
    """A workflow without a mark is ours, unless it is outside the given `task_queue`.

    Raises if Temporal cannot say, so that an outage is never taken for a dead workflow.
    """
    if workflow_id is None:
        return Holder.NOBODY
    try:
        description = await client.get_workflow_handle(workflow_id).describe()
    except RPCError as error:
        if error.status is RPCStatusCode.NOT_FOUND:
            return Holder.NOBODY
        raise
    if description.status is not WorkflowExecutionStatus.RUNNING:
        return Holder.NOBODY
    found = await description.memo_value(MARK, None)
    ours = found == mark if found and mark else task_queue in (None, description.task_queue)
    return Holder.WE if ours else Holder.OTHERS


def own_id(workflow_id: str, mark: str) -> str:
    """The id to use when another database's workflow has the usual one."""
    return f"{workflow_id}@{mark}"


async def with_free_id(conn: Connection, client: Client, task_queue: str, batch: Batch, mark: str) -> Batch:
    """The batch, under a workflow id that no other database is using."""
    if await holder(client, batch.workflow_id, mark, task_queue) is not Holder.OTHERS:
        return batch
    batch = replace(batch, workflow_id=own_id(batch.workflow_id, mark))
    await identity.rename_batch_workflow(conn, batch.id, batch.workflow_id)
    return batch


def _record_id(task_queue: str) -> str:
    return f"{task_queue}-database"


async def record_claim(client: Client, task_queue: str, mark: str) -> bool:
    """False if the queue has a claim. A Schedule is a lasting record that only one of two rivals can make."""
    action = ScheduleActionStartWorkflow(SWEEP_WORKFLOW, id=_record_id(task_queue), task_queue=task_queue)
    idle = Schedule(action, ScheduleSpec(), state=ScheduleState(note=_NOTE, paused=True))
    try:
        await client.create_schedule(_record_id(task_queue), idle, memo={MARK: mark})
    except ScheduleAlreadyRunningError:
        return False
    return True


async def claim_queue(client: Client, task_queue: str, mark: str) -> None:
    """Takes a task queue that is free or that its database has left. Refuses any other."""
    record = client.get_schedule_handle(_record_id(task_queue))
    while not await record_claim(client, task_queue, mark):
        claimant = await _claimant(client, record.id)
        if claimant == mark:
            return
        objection = await _objection(client, task_queue, mark)
        # Another process, perhaps on this database, may have taken the queue over meanwhile.
        if claimant is None or await _claimant(client, record.id) != claimant:
            continue
        if objection:
            raise CottonError(
                f"The task queue {task_queue!r} in the namespace {client.namespace!r} belongs to another "
                f"database, which {objection}"
            )
        try:
            await record.delete()
        except RPCError as error:
            if error.status is not RPCStatusCode.NOT_FOUND:
                raise


async def _claimant(client: Client, record_id: str) -> str | None:
    try:
        description = await client.get_schedule_handle(record_id).describe()
    except RPCError as error:
        if error.status is RPCStatusCode.NOT_FOUND:
            return None
        raise
    return str(await description.memo_value(MARK, ""))


async def _objection(client: Client, task_queue: str, mark: str) -> str | None:
    """What shows that the other database still uses the queue, and the remedy."""
    if await _is_served(client, task_queue):
        return f"has a worker up. {_OTHER_QUEUE}, or check COTTON_DATABASE_URL."
    quoted = task_queue.replace("\\", "\\\\").replace("'", "\\'")
    query = (
        f"TaskQueue = '{quoted}' AND ExecutionStatus = 'Running' "
        f"AND WorkflowType IN ('{BATCH_WORKFLOW}', '{SEGMENT_WORKFLOW}')"
    )
    async for found in client.list_workflows(query):
        # The list lags behind.
        if await holder(client, found.id, mark) is Holder.OTHERS:
            return (
                f"has workflows open, such as {found.id}. {_OTHER_QUEUE}. If this database "
                f"replaces that one, you may instead terminate the workflows that match: {query}"
            )
    return None


async def _is_served(client: Client, task_queue: str) -> bool:
    """Temporal's list of pollers still shows a worker minutes after it has gone, so this asks for work."""
    probe = await client.start_workflow(
        SWEEP_WORKFLOW,
        SweepRequest(dry_run=True, limit=1),
        id=f"sweep/{uuid4()}",
        task_queue=task_queue,
        execution_timeout=timedelta(seconds=PROBE_SECONDS),
    )
    # A busy worker need not finish it.
    async for event in probe.fetch_history_events(wait_new_event=True):
        if event.HasField("workflow_task_started_event_attributes"):
            return True
    return False


async def is_running(client: Client, workflow_id: str | None, mark: str = "") -> bool:
    """Given a database's mark, another database's workflow does not count."""
    return await holder(client, workflow_id, mark) is Holder.WE
