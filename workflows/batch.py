"""`TranslateBatch`: feeds a window of line workflows from Postgres until the batch ends."""

from datetime import timedelta
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_json
from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError, ApplicationError, TimeoutError, TimeoutType

from activities.dispatch import Dispatcher
from activities.economy.exchange import Economy
from activities.register_and_summarize import SHAPE, RegisterAndSummarize
from cotton.contracts import BATCH_WORKFLOW, MAX_PAYLOAD_BYTES, BatchResult
from cotton.engine.window import URGENT_LINES
from cotton.payloads import INVALID, MARK, UNEXPECTED, BatchInput, Dispatch, Dispatched
from workflows.arguments import one_object
from workflows.steered import SteeredBatch
from workflows.waiting import DISPATCH, LOCAL, sleep_unless, unexpected

# How long a request waits to be called before it asks again, in case its worker has gone.
TURN_SECONDS = 60


# Otherwise input that cannot be decoded would be tried for ever.
@workflow.defn(name=BATCH_WORKFLOW, failure_exception_types=[ValidationError])
class TranslateBatch(SteeredBatch[BatchResult]):
    def __init__(self) -> None:
        super().__init__()
        self._exchange_at = 0.0
        self._small_request = False

    @workflow.run
    async def run(self, payload: Any = None, *more: Any) -> BatchResult:
        return await self._steer(one_object([payload, *more], SHAPE))

    async def _cycle(self, input: BatchInput, *, restart: bool) -> BatchResult | None:
        dispatch = Dispatch(input.batch_id, restart)
        # Each cycle then shares a workflow task with the registration or the result. A large request's
        # cycles take long, and queries would wait for them.
        if self._small_request and workflow.patched("local-cycles"):
            dispatched = await workflow.execute_local_activity_method(Dispatcher.dispatch, dispatch, **LOCAL)
        else:
            dispatched = await workflow.execute_activity_method(Dispatcher.dispatch, dispatch, **DISPATCH)
        self._show(dispatched)
        if dispatched.done:
            return await workflow.execute_local_activity_method(
                RegisterAndSummarize.summarize, args=[input.batch_id, input.reply], **LOCAL
            )
        # A service starts the workflow without knowing the database.
        if dispatched.mark and not workflow.memo_value(MARK, "") and workflow.patched("database-mark"):
            workflow.upsert_memo({MARK: dispatched.mark})
        if not await self._exchange(input.batch_id, dispatched):
            await self._rest(dispatched.seconds)
        return None

    async def _register(self, payload: dict[str, Any]) -> BatchInput:
        """The batch that is already in Postgres, or the one that a service's request makes."""
        if "batch_id" in payload and "segments" not in payload:
            return await super()._register(payload)
        if len(to_json(payload)) > MAX_PAYLOAD_BYTES:
            raise ApplicationError("The request is over 1 MB. Send the segments in several.", type=INVALID)
        while True:
            self._woken = False
            # A local activity, so that the text is not written to the history a second time.
            if batch_id := await workflow.execute_local_activity_method(
                RegisterAndSummarize.register_request, payload, **LOCAL
            ):
                lines = len(payload.get("segments", ())) * len(payload.get("target_locales", ()))
                self._small_request = lines <= URGENT_LINES
                return BatchInput(batch_id, reply=True)
            await sleep_unless(lambda: self._woken, TURN_SECONDS)

    async def _exchange(self, batch_id: int, dispatched: Dispatched) -> bool:
        """Submits to the Message Batches API and collects from it, when due. True if that moved anything."""
        if dispatched.economy_queue is None or workflow.time() < self._exchange_at:
            return False
        moved = False
        try:
            moved = await workflow.execute_activity_method(
                Economy.exchange,
                batch_id,
                task_queue=dispatched.economy_queue,
                schedule_to_start_timeout=timedelta(seconds=dispatched.timing.lease),
                start_to_close_timeout=timedelta(hours=1),
                heartbeat_timeout=timedelta(seconds=dispatched.timing.lease),
                retry_policy=RetryPolicy(maximum_attempts=1),
            )
        except ActivityError as error:
            if unexpected(error):
                raise
            overdue = isinstance(error.cause, TimeoutError) and error.cause.type is TimeoutType.START_TO_CLOSE
            if overdue and workflow.patched("overdue-exchange"):
                raise ApplicationError("`exchange` took more than an hour", type=UNEXPECTED) from None
            # A worker or a server went away, which leaves everything in Postgres for the next exchange.
        self._exchange_at = workflow.time() + (0 if moved else dispatched.timing.economy_poll)
        return moved

    def _show(self, dispatched: Dispatched) -> None:
        if self._status.state != dispatched.status.state:
            self._exchange_at = 0
        super()._show(dispatched)
