"""What every batch's workflow does: run cycles, commit its signals, and show how it stands."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter, ValidationError
from temporalio import workflow
from temporalio.common import RawValue
from temporalio.exceptions import ActivityError, ApplicationError

from activities.commit_signals import CommitSignals
from activities.pause_on_error import PauseOnError
from cotton.contracts import BatchStatus
from cotton.engine.advice import BUDGET_EXAMPLE, advise
from cotton.engine.settings import Timing
from cotton.engine.states import BatchState, Reason
from cotton.payloads import INVALID, WAKE, BatchInput, Command, Dispatched
from cotton.temporal import LOCALE, PROJECT, REASON, STATE
from workflows.arguments import budget_in, given, heard
from workflows.waiting import LOCAL, sleep_unless, unexpected

_INPUT = TypeAdapter(BatchInput)
_RESUME_INPUT = f"It takes no input, or a new total like {BUDGET_EXAMPLE}."


Result = TypeVar("Result")


class SteeredBatch(ABC, Generic[Result]):
    def __init__(self) -> None:
        self._status = BatchStatus()
        # Each with any complaint about its signal's input.
        self._commands: list[tuple[Command, str]] = []
        # About the last signal.
        self._complaint = ""
        self._woken = False

    @abstractmethod
    async def _cycle(self, input: BatchInput, *, restart: bool) -> Result | None:
        """Does what is due and rests. Returns the result once the batch has ended."""

    def _is_long(self) -> bool:
        """Whether to shed the history before the usual number of cycles."""
        return False

    async def _steer(self, payload: dict[str, Any]) -> Result:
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
                self._commands.append((Command("cancel"), ""))

    async def _run(self, payload: dict[str, Any]) -> Result:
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
            if (cycles >= input.cycles or self._is_long()) and not self._commands:
                workflow.continue_as_new(replace(input, continued=True))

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
        try:
            return _INPUT.validate_python(payload)
        except ValidationError:
            problem = 'For a batch that is registered, send an input like {"batch_id": 7}.'
            raise ApplicationError(problem, type=INVALID) from None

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

    def _show(self, dispatched: Dispatched) -> None:
        was, now = self._status, dispatched.status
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
