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
    return (await queues_for(conn, task_queue, [batch])).get(batch.id)


async def queues_for(conn: Connection, task_queue: str, batches: Sequence[Batch]) -> dict[int, str]:
    """The same by id, for those of the batches that have such a worker."""
    holders = await workers.with_keys(conn) if batches else []
    queues = {}
    for batch in batches:
        if able := [one for one in holders if one.account == batch.account and one.serves(batch.id)]:
            own = [batch.id] if able[0].foreground else None
            queues[batch.id] = model_queues(task_queue, able[0].account, own)[0]
    return queues


async def has_worker(conn: Connection, batch: Batch) -> bool:
    return batch.settings.pseudo or await model_queue(conn, "", batch) is not None


def priority(batch: Batch) -> Priority:
    return Priority(priority_key=1 if batch.urgent else 3)
