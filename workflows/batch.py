"""`TranslateBatch`: feeds a window of line workflows from Postgres until the batch ends."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json
from temporalio import workflow
from temporalio.common import RawValue, RetryPolicy
from temporalio.exceptions import ActivityError, ApplicationError, TimeoutError, TimeoutType

from activities.commit_signals import CommitSignals
from activities.dispatch import Dispatcher
from activities.economy.exchange import Economy
from activities.pause_on_error import PauseOnError
from activities.register_and_summarize import SHAPE, RegisterAndSummarize
from cotton.contracts import BATCH_WORKFLOW, MAX_PAYLOAD_BYTES, BatchResult, BatchStatus
from cotton.engine.advice import BUDGET_EXAMPLE, advise
from cotton.engine.settings import Timing
from cotton.engine.states import BatchState, Reason
from cotton.payloads import INVALID, MARK, UNEXPECTED, WAKE, BatchInput, Command, Dispatch, Dispatched
from cotton.temporal import LOCALE, PROJECT, REASON, STATE
from workflows.arguments import budget_in, given, heard, one_object
from workflows.waiting import LOCAL, UNTIL_DONE, sleep_unless, unexpected

_INPUT = TypeAdapter(BatchInput)
_RESUME_INPUT = f"It takes no input, or a new total like {BUDGET_EXAMPLE}."


# Otherwise input that cannot be decoded would be tried for ever.
@workflow.defn(name=BATCH_WORKFLOW, failure_exception_types=[ValidationError])
class TranslateBatch:
    def __init__(self) -> None:
        self._status = BatchStatus()
        # Each with any complaint about its signal's input.
        self._commands: list[tuple[Command, str]] = []
        # About the last signal.
        self._complaint = ""
        self._woken = False
        self._exchange_at = 0.0

    @workflow.run
    async def run(self, payload: Any = None, *more: Any) -> BatchResult:
        work = asyncio.create_task(self._run(one_object([payload, *more], SHAPE)))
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
                self._commands.append((Command("cancel"), ""))

    async def _run(self, payload: dict[str, Any]) -> BatchResult:
        input = await self._register(payload)
        cycles = 0
        while True:
            self._woken = False
            await self._commit_signals(input.batch_id)
            try:
                if result := await self._cycle(input, restart=not (cycles or input.continued)):
                    return result
            except (ActivityError, ApplicationError) as error:
                await self._halt(input.batch_id, error)
                await self._rest(Timing().parked_poll)
            cycles += 1
            if cycles >= input.cycles and not self._commands:
                workflow.continue_as_new(replace(input, continued=True))

    async def _cycle(self, input: BatchInput, *, restart: bool) -> BatchResult | None:
        dispatched = await workflow.execute_activity_method(
            Dispatcher.dispatch,
            Dispatch(input.batch_id, restart),
            start_to_close_timeout=timedelta(minutes=10),
            heartbeat_timeout=timedelta(seconds=8),
            retry_policy=UNTIL_DONE,
        )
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

    async def _rest(self, seconds: float) -> None:
        await sleep_unless(lambda: self._woken or bool(self._commands), seconds)

    async def _halt(self, batch_id: int, error: Exception) -> None:
        """Pauses the batch after an unexpected error, and raises any other."""
        cause = unexpected(error)
        if cause is None:
            raise error
        # The workflow shows the pause even if Postgres cannot, as when only the result is left to make.
        paused = {
            "state": BatchState.PAUSED,
            "reason": Reason.ERROR,
            "advice": advise(BatchState.PAUSED, Reason.ERROR, cause),
        }
        try:
            halted = await workflow.execute_local_activity_method(
                PauseOnError.halt_batch, args=[batch_id, cause], **LOCAL
            )
        except (ActivityError, ApplicationError):
            self._tell(self._status.model_copy(update={**paused, "batch_id": batch_id}))
        else:
            self._show(replace(halted, status=halted.status.model_copy(update=paused)))

    async def _register(self, payload: dict[str, Any]) -> BatchInput:
        """The batch that is already in Postgres, or the one that a service's request makes."""
        if "batch_id" in payload and "segments" not in payload:
            try:
                return _INPUT.validate_python(payload)
            except ValidationError:
                problem = 'For a batch that is registered, send an input like {"batch_id": 7}.'
                raise ApplicationError(problem, type=INVALID) from None
        if len(to_json(payload)) > MAX_PAYLOAD_BYTES:
            raise ApplicationError("The request is over 1 MB. Send the segments in several.", type=INVALID)
        # A local activity, so that the text is not written to the history a second time.
        batch_id = await workflow.execute_local_activity_method(
            RegisterAndSummarize.register_request, payload, **LOCAL
        )
        return BatchInput(batch_id, reply=True)

    async def _commit_signals(self, batch_id: int) -> None:
        while self._commands:
            command, complaint = self._commands.pop(0)
            try:
                refusal = await workflow.execute_local_activity_method(
                    CommitSignals.command_batch, args=[batch_id, command], **LOCAL
                )
            except (ActivityError, ApplicationError) as error:
                await self._halt(batch_id, error)
                refusal = f"The last `{command.name}` failed. Send it again."
            self._complaint = refusal or complaint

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
        self._tell(now)

    def _tell(self, status: BatchStatus) -> None:
        self._status = status
        workflow.set_current_details(self.status().advice)

    def _take(self, command: Command, arguments: Sequence[Any], complaint: str = "") -> None:
        if heard(arguments):
            self._commands.append((command, complaint))

    # Each takes any arguments, since one too many would block the workflow.
    @workflow.signal
    def resume(self, *arguments: Any) -> None:
        budget = budget_in(arguments)
        if budget or not given(arguments):
            self._take(Command("resume", budget), arguments)
        elif any(isinstance(argument, dict) and "budget_usd" in argument for argument in arguments):
            # It might spend more than the total that was meant.
            self._take(Command("refuse"), arguments, f"The last `resume` was ignored. {_RESUME_INPUT}")
        else:
            complaint = f"The input of the last `resume` was ignored. {_RESUME_INPUT}"
            self._take(Command("resume"), arguments, complaint)

    @workflow.signal
    def pause(self, *arguments: Any) -> None:
        complaint = "The input of the last `pause` was ignored. It takes none." if given(arguments) else ""
        self._take(Command("pause"), arguments, complaint)

    @workflow.signal
    def set_budget(self, change: Any = None, *more: Any) -> None:
        arguments = (change, *more)
        self._take(Command("set_budget", budget_in(arguments)), arguments)

    @workflow.signal(name=WAKE)
    def wake(self, *arguments: Any) -> None:
        if heard(arguments):
            self._woken = True

    @workflow.signal(dynamic=True)
    def unknown(self, name: str, _arguments: Sequence[RawValue]) -> None:
        self._complaint = "The last signal was ignored. The signals are `resume`, `pause` and `set_budget`."
        self._tell(self._status)

    @workflow.query
    def status(self, *_ignored: Any) -> BatchStatus:
        return self._status.model_copy(update={"advice": f"{self._status.advice} {self._complaint}".strip()})
