"""`AskQuestions`: keeps as many calls going for an inquiry as its account allows, until it ends."""

import asyncio
from datetime import timedelta
from typing import Any

from pydantic import ValidationError
from temporalio import workflow
from temporalio.exceptions import ActivityError

from activities.inquiries.ask import Asking
from cotton.contracts import INQUIRY_WORKFLOW, BatchStatus
from cotton.engine.settings import Timing
from cotton.payloads import BatchInput
from workflows.arguments import one_object
from workflows.steered import SteeredBatch
from workflows.waiting import DISPATCH, for_call, unexpected

_SHAPE = 'A command starts this workflow, with an input like {"batch_id": 7}.'


@workflow.defn(name=INQUIRY_WORKFLOW, failure_exception_types=[ValidationError])
class AskQuestions(SteeredBatch[BatchStatus]):
    def __init__(self) -> None:
        super().__init__()
        # Each makes one call after another. A call outlives its lane, so none is waited for.
        self._lanes: list[asyncio.Task[None]] = []

    @workflow.run
    async def run(self, payload: Any = None, *more: Any) -> BatchStatus:
        return await self._steer(one_object([payload, *more], _SHAPE))

    async def _cycle(self, input: BatchInput, *, restart: bool) -> BatchStatus | None:
        dispatched = await workflow.execute_activity_method(
            Asking.dispatch_questions, input.batch_id, **DISPATCH
        )
        self._show(dispatched)
        if dispatched.done:
            return dispatched.status
        self._lanes = [lane for lane in self._lanes if not lane.done()]
        for _ in range(dispatched.calls - len(self._lanes)):
            lane = self._lane(input.batch_id, dispatched.call_queue, dispatched.timing)
            self._lanes.append(asyncio.create_task(lane))
        await self._rest(dispatched.seconds)
        return None

    def _is_long(self) -> bool:
        return workflow.info().is_continue_as_new_suggested()

    async def _lane(self, batch_id: int, queue: str | None, timing: Timing) -> None:
        """Ends when there is no call to make. The next cycle decides whether another lane is due."""
        try:
            while True:
                answer = await workflow.execute_activity_method(
                    Asking.ask, batch_id, **for_call(queue, timing, tries=1)
                )
                if answer.status != "done":
                    await workflow.sleep(timedelta(seconds=min(answer.seconds, timing.lease)))
                    return
        except ActivityError as error:
            # A failed call is counted in Postgres, and a lost one is found by its lease.
            if unexpected(error):
                await self._halt(batch_id, error)
