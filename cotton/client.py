"""Start and steer batches from a Python service."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any
from uuid import uuid4

from temporalio.client import Client, WorkflowHandle
from temporalio.common import WorkflowIDConflictPolicy

from cotton.contracts import (
    BATCH_WORKFLOW,
    MAX_PAYLOAD_BYTES,
    BatchRequest,
    BatchResult,
    BatchStatus,
    BudgetChange,
    LineResult,
    Segment,
)
from cotton.environment import TASK_QUEUE, Environment
from cotton.errors import InputError
from cotton.temporal import connect

__all__ = ["BatchHandle", "BatchRequest", "BatchResult", "BatchStatus", "Cotton", "LineResult", "Segment"]


@dataclass(frozen=True)
class BatchHandle:
    workflow: WorkflowHandle[Any, Any]

    async def result(self) -> BatchResult:
        """Waits for the end, through any pause."""
        return BatchResult.model_validate(await self.workflow.result())

    async def status(self) -> BatchStatus:
        return BatchStatus.model_validate(await self.workflow.query("status"))

    async def pause(self) -> None:
        await self.workflow.signal("pause")

    async def resume(self) -> None:
        await self.workflow.signal("resume")

    async def set_budget(self, budget_usd: Decimal) -> None:
        """Sets the batch's total."""
        await self.workflow.signal("set_budget", BudgetChange(budget_usd=budget_usd).model_dump(mode="json"))

    async def cancel(self) -> None:
        await self.workflow.cancel()


@dataclass(frozen=True)
class Cotton:
    """Wraps any Temporal client: all that it sends is plain JSON."""

    temporal: Client
    task_queue: str = TASK_QUEUE

    @classmethod
    async def connect(cls, address: str | None = None) -> "Cotton":
        """Connects with Temporal's usual settings, such as TEMPORAL_ADDRESS."""
        return cls(await connect(address), Environment().task_queue)

    async def start(self, request: BatchRequest, *, id: str | None = None) -> BatchHandle:
        """Starts a batch, or finds the running one with this id."""
        if len(request.model_dump_json(exclude_defaults=True).encode()) > MAX_PAYLOAD_BYTES:
            raise InputError("the request is over 1 MB", "Send the segments in several requests.")
        workflow = await self.temporal.start_workflow(
            BATCH_WORKFLOW,
            request.model_dump(mode="json", exclude_defaults=True),
            id=id or f"batch/{request.project}/{uuid4()}",
            task_queue=self.task_queue,
            id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
        )
        return BatchHandle(workflow)

    def batch(self, id: str) -> BatchHandle:
        return BatchHandle(self.temporal.get_workflow_handle(id))
