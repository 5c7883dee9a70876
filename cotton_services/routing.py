"""Where work goes: task queues, search attributes and the start of a workflow."""

from collections.abc import Sequence

from temporalio.client import Client
from temporalio.common import (
    Priority,
    SearchAttributeKey,
)

from cotton.contracts import BATCH_WORKFLOW
from cotton.payloads import MARK, WAKE, BatchInput
from cotton.temporal import SEARCH_ATTRIBUTES
from cotton_services.ownership import Holder, holder
from db.connection import Connection
from db.engine import workers
from db.engine.batches import Batch

PROJECT, LOCALE, STATE, REASON = map(SearchAttributeKey.for_keyword, SEARCH_ATTRIBUTES)


def model_queues(task_queue: str, account: str, batch_ids: Sequence[int] | None) -> list[str]:
    """A foreground command polls its own batches' queues, and so spends on no other."""
    if batch_ids is None:
        return [f"{task_queue}-{account}"]
    return [f"{task_queue}-{account}-{batch_id}" for batch_id in batch_ids]


async def model_queue(conn: Connection, task_queue: str, batch: Batch) -> str | None:
    """The queue of a live worker that holds the batch's account."""
    holders = [holder for holder in await workers.holders(conn, batch.id) if holder.account == batch.account]
    if not holders:
        return None
    own = [batch.id] if holders[0].foreground else None
    return model_queues(task_queue, holders[0].account, own)[0]


async def has_worker(conn: Connection, batch: Batch) -> bool:
    return batch.settings.pseudo or await model_queue(conn, "", batch) is not None


def priority(batch: Batch) -> Priority:
    return Priority(priority_key=1 if batch.urgent else 3)


async def start_workflow(client: Client, task_queue: str, batch: Batch, mark: str = "") -> None:
    """Starts the batch's workflow, or wakes it."""
    await client.start_workflow(
        BATCH_WORKFLOW,
        BatchInput(batch.id, reply=batch.from_service),
        id=batch.workflow_id,
        task_queue=task_queue,
        start_signal=WAKE,
        memo={MARK: mark},
        static_summary=f"Batch {batch.id}, into {', '.join(batch.locales)}"[:200],
        priority=priority(batch),
    )


async def is_running(client: Client, workflow_id: str | None, mark: str = "") -> bool:
    """Given a database's mark, another database's workflow does not count."""
    return await holder(client, workflow_id, mark) is Holder.WE
