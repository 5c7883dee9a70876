"""The task queue on which a batch's calls are made, and their priority there."""

from collections.abc import Sequence

from temporalio.common import Priority

from db.connection import Connection
from db.engine import workers
from db.engine.batches import Batch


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
