"""`TranslateBatch`: feeds a window of line workflows from Postgres until the batch ends."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json
from temporalio import workflow
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError, ApplicationError

from activities.dispatch import Dispatcher
from activities.economy import Economy
from activities.payloads import INVALID, WAKE, BatchInput, Command, Dispatch, Dispatched
from activities.routing import LOCALE, PROJECT, REASON, STATE
from activities.service import SHAPE, Service
from activities.signals import Signals
from cotton.contracts import BATCH_WORKFLOW, MAX_PAYLOAD_BYTES, BatchResult, BatchStatus
from workflows.waiting import LOCAL, UNTIL_DONE, sleep_unless

_INPUT = TypeAdapter(BatchInput)


# Otherwise input that cannot be decoded would be tried for ever.
@workflow.defn(name=BATCH_WORKFLOW, failure_exception_types=[ValidationError])
class TranslateBatch:
    def __init__(self) -> None:
        self._status = BatchStatus()
        self._commands: list[Command] = []
        self._complaint = ""
        self._woken = False
        self._exchange_at = 0.0

    @workflow.run
    async def run(self, payload: Any = None, *more: Any) -> BatchResult:
        if more or not isinstance(payload, dict):
            raise ApplicationError(f"The input must be one JSON object. {SHAPE}", type=INVALID)
        work = asyncio.create_task(self._run(payload))
        while True:
            try:
                return await asyncio.shield(work)
            except ActivityError as error:
                # A caller should read the cause, not "activity failed".
                raise error.cause or error from None
            except asyncio.CancelledError:
                if work.done():
                    raise
                # Temporal's own Cancel cancels the batch, which then ends in good order.
                self._commands.append(Command("cancel"))

    async def _run(self, payload: dict[str, Any]) -> BatchResult:
        input = await self._register(payload)
        cycles = 0
        while True:
            self._woken = False
            await self._commit_signals(input.batch_id)
            dispatched = await workflow.execute_activity_method(
                Dispatcher.dispatch,
                Dispatch(input.batch_id, restart=not (cycles or input.continued)),
                start_to_close_timeout=timedelta(minutes=10),
                heartbeat_timeout=timedelta(seconds=8),
                retry_policy=UNTIL_DONE,
            )
            self._show(dispatched)
            if dispatched.done:
                return await workflow.execute_local_activity_method(
                    Service.summarize, args=[input.batch_id, input.reply], **LOCAL
                )
            if not await self._exchange(input.batch_id, dispatched):
                await sleep_unless(lambda: self._woken or bool(self._commands), dispatched.seconds)
            cycles += 1
            if cycles >= input.cycles and not self._commands:
                workflow.continue_as_new(replace(input, continued=True))

    async def _register(self, payload: dict[str, Any]) -> BatchInput:
        """The batch that is already in Postgres, or the one that a service's request makes."""
        if "batch_id" in payload and "segments" not in payload:
            try:
                return _INPUT.validate_python(payload)
            except ValidationError:
                raise ApplicationError("batch_id must be a number.", type=INVALID) from None
        if len(to_json(payload)) > MAX_PAYLOAD_BYTES:
            raise ApplicationError("The request is over 1 MB. Send the segments in several.", type=INVALID)
        # A local activity, so that the text is not written to the history a second time.
        batch_id = await workflow.execute_local_activity_method(Service.register_request, payload, **LOCAL)
        return BatchInput(batch_id, reply=True)

    async def _commit_signals(self, batch_id: int) -> None:
        while self._commands:
            self._complaint = await workflow.execute_local_activity_method(
                Signals.command_batch, args=[batch_id, self._commands.pop(0)], **LOCAL
            )

    async def _exchange(self, batch_id: int, dispatched: Dispatched) -> bool:
        """Submits to the Message Batches API and collects from it, when due. True if that moved anything."""
        if dispatched.economy_queue is None or workflow.time() < self._exchange_at:
            return False
        moved = False
        # A failure leaves everything in Postgres for the next exchange.
        with suppress(ActivityError):
            moved = await workflow.execute_activity_method(
                Economy.exchange,
                batch_id,
                task_queue=dispatched.economy_queue,
                schedule_to_start_timeout=timedelta(seconds=dispatched.timing.lease),
                start_to_close_timeout=timedelta(hours=1),
                heartbeat_timeout=timedelta(seconds=dispatched.timing.lease),
                retry_policy=RetryPolicy(maximum_attempts=1),
            )
        self._exchange_at = workflow.time() + (0 if moved else dispatched.timing.economy_poll)
        return moved

    def _show(self, dispatched: Dispatched) -> None:
        was, now = self._status, dispatched.status
        if was.state != now.state:
            self._exchange_at = 0
        if dispatched.searchable and (was.batch_id, was.state, was.reason) != (
            now.batch_id,
            now.state,
            now.reason,
        ):
            workflow.upsert_search_attributes(
                [
                    PROJECT.value_set(dispatched.project),
                    LOCALE.value_set(",".join(dispatched.locales)),
                    STATE.value_set(now.state.value),
                    REASON.value_set(now.reason) if now.reason else REASON.value_unset(),
                ]
            )
        self._status = now.model_copy(update={"advice": f"{now.advice} {self._complaint}".strip()})
        workflow.set_current_details(self._status.advice)

    # The Temporal UI may send null or {} for "no input". An argument too many would block the workflow.
    @workflow.signal
    def resume(self, *_ignored: Any) -> None:
        self._commands.append(Command("resume"))

    @workflow.signal
    def pause(self, *_ignored: Any) -> None:
        self._commands.append(Command("pause"))

    @workflow.signal
    def set_budget(self, change: Any = None, *_ignored: Any) -> None:
        self._commands.append(Command("set_budget", change))

    @workflow.signal(name=WAKE)
    def wake(self, *_ignored: Any) -> None:
        self._woken = True

    @workflow.query
    def status(self) -> BatchStatus:
        return self._status
