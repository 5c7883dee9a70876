"""`TranslateSegment`: one run of one line."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter, ValidationError
from temporalio import workflow
from temporalio.common import RawValue
from temporalio.exceptions import ActivityError, ApplicationError, TimeoutError, TimeoutType

from activities.commit_signals import CommitSignals
from activities.finalize import Finalize
from activities.generate import Generate
from activities.judge import Judge
from activities.lock_and_start import LockAndStart
from activities.pause_on_error import PauseOnError
from cotton.contracts import SEGMENT_WORKFLOW, SegmentStatus
from cotton.engine.advice import advise
from cotton.engine.policy import Progress
from cotton.engine.settings import Timing
from cotton.engine.states import LineState, Reason, Step
from cotton.engine.turn import Ceilings, Decided, Ended, NewCandidate, Outcome, next_step
from cotton.payloads import INVALID, WAKE, Answer, Attempt, Due, Finish, SegmentInput, Start, Turn
from cotton.temporal import REASON, STATE
from workflows.arguments import given, heard, one_object
from workflows.waiting import LOCAL, for_call, sleep_unless, unexpected

ACTIVITY_TRIES = 3
TurnActivity = Callable[[Any, Turn], Awaitable[Answer]]
_ACTIVITIES: dict[Step, TurnActivity] = {Step.GENERATE: Generate.generate, Step.JUDGE: Judge.judge}
_INPUT = TypeAdapter(SegmentInput)
_SHAPE = 'A batch starts this workflow, with an input like {"run_id": 7}. Start `TranslateBatch` instead.'
_NO_INPUT = "The input of the last `resume` was ignored. Send a budget to the batch's workflow."
_NO_SIGNAL = "The last signal was ignored. A line takes only `resume`; send others to the batch's workflow."


class _Interrupted(Exception):
    """The line is no longer a draft. `lock_and_start` will say what it is."""


class _AttemptFailed(Exception):
    """A call failed on every one of its tries."""


def _outcome(step: Step, answer: Answer, ceilings: Ceilings) -> Outcome:
    if answer.status == "ended":
        return Ended(Reason(answer.reason) if answer.reason else None)
    return NewCandidate() if step is Step.GENERATE else Decided(answer.passed, answer.spent_usd, ceilings)


@workflow.defn(name=SEGMENT_WORKFLOW)
class TranslateSegment:
    @workflow.init
    def __init__(self, input: Any = None, *more: Any) -> None:
        self._arguments = [input, *more]
        self._facts: dict[str, Any] = {}
        self._failed_attempts = 0
        self._woken = False
        self._advice = self._complaint = ""

    @cached_property
    def _input(self) -> SegmentInput:
        try:
            return _INPUT.validate_python(one_object(self._arguments, _SHAPE))
        except ValidationError:
            raise ApplicationError(f"The input names no run. {_SHAPE}", type=INVALID) from None

    @workflow.run
    async def run(self, input: Any = None, *more: Any) -> SegmentStatus:
        self._failed_attempts = self._input.failed_attempts
        while True:
            try:
                return await self._attempts()
            except (ActivityError, ApplicationError) as error:
                await self._halt(error)
            # A resume that came during the halt would otherwise find no workflow.
            if not self._woken:
                return self.status()

    async def _halt(self, error: Exception) -> None:
        """Pauses the batch and sets the line aside after an unexpected error, and raises any other."""
        cause = unexpected(error)
        if cause is None:
            raise error
        self._woken = False
        await workflow.execute_local_activity_method(
            PauseOnError.halt_line, args=[self._input.run_id, cause], **LOCAL
        )
        self._label(LineState.PENDING, Reason.ERROR, advise(LineState.PENDING, Reason.ERROR, cause))

    async def _attempts(self) -> SegmentStatus:
        while True:
            start = await self._lock_and_start()
            if start.state == LineState.NEEDS_CREDENTIAL:
                await self._park(start)
                continue
            if start.state != LineState.DRAFT:
                # A resume that came during the look would otherwise find no workflow.
                if self._woken and start.state == LineState.PENDING:
                    continue
                return self.status()
            try:
                reason = await self._turns(start)
            except _AttemptFailed:
                self._failed_attempts += 1
            except _Interrupted:
                pass
            else:
                return await self._finalize(start, reason)

    async def _turns(self, start: Start) -> str | None:
        """Returns why the line needs review, or None if it passed."""
        ceilings = Ceilings(start.max_turns, start.line_budget_usd)
        progress = Progress(Step.GENERATE)
        due = start.due
        while progress.step is not Step.FINALIZE:
            answer = await self._ask(_ACTIVITIES[progress.step], progress.turn, start.timing, due)
            # Only in a history that has such a step, since an earlier Cotton may write the others.
            due = due and (answer.due or due)
            progress = next_step(progress, _outcome(progress.step, answer, ceilings))
        return progress.ending

    async def _ask(self, step: TurnActivity, turn: int, timing: Timing, due: Due | None) -> Answer:
        """Waits until the step is done or can never be."""
        self._show(step=step.__name__, turn=turn)
        question = Turn(self._input.run_id, turn)
        tries = ACTIVITY_TRIES
        while True:
            self._woken = False
            if due and (due.step, due.turn) == (step.__name__, turn):
                answer, due = Answer("call", task_queue=due.task_queue), None
            else:
                answer = await workflow.execute_local_activity_method(step, question, **LOCAL)
            if answer.status == "call":
                if tries <= 0:
                    raise _AttemptFailed
                answer = await self._call(step, question, answer.task_queue, timing, tries)
                # A retry that has to wait ends the activity, and the next must not begin the count again.
                tries -= answer.failed_tries
            if answer.status == "interrupted":
                raise _Interrupted
            if answer.status != "wait":
                self._show(cost_usd=float(answer.spent_usd))
                return answer
            if answer.seconds:
                await sleep_unless(lambda: self._woken, min(answer.seconds, timing.lease))
            self._shed_history()

    async def _call(
        self, step: TurnActivity, question: Turn, queue: str | None, timing: Timing, tries: int
    ) -> Answer:
        try:
            return await workflow.execute_activity_method(step, question, **for_call(queue, timing, tries))
        except ActivityError as error:
            # The queue's worker has gone; the next look finds another.
            if isinstance(error.cause, TimeoutError) and error.cause.type is TimeoutType.SCHEDULE_TO_START:
                return Answer("wait")
            if workflow.cancellation_reason() is not None or unexpected(error):
                raise
            # A silent worker may only have stalled. The attempt fails if the next look finds no reply coming.
            if isinstance(error.cause, TimeoutError) and workflow.patched("look-after-silence"):
                return Answer("wait", failed_tries=tries)
            raise _AttemptFailed from None

    async def _lock_and_start(self) -> Start:
        self._woken = False
        info = workflow.info()
        token = f"{info.first_execution_run_id}/{self._failed_attempts}"
        attempt = Attempt(self._input.run_id, token, info.workflow_id)
        start = await workflow.execute_local_activity_method(LockAndStart.lock_and_start, attempt, **LOCAL)
        self._label(start.state, start.reason, start.advice)
        self._show(
            step="lock_and_start",
            attempt=start.attempt,
            max_turns=start.max_turns,
            line_budget_usd=float(start.line_budget_usd),
        )
        return start

    async def _park(self, start: Start) -> None:
        """Waits for a resume, and looks at Postgres now and then in case its signal was lost."""
        await sleep_unless(lambda: self._woken, start.timing.parked_poll)
        self._shed_history()

    async def _finalize(self, start: Start, reason: str | None) -> SegmentStatus:
        self._show(step="finalize")
        finish = Finish(self._input.run_id, start.project_id, reason)
        finished = await workflow.execute_local_activity_method(Finalize.finalize, finish, **LOCAL)
        self._show(state=finished.state, reason=finished.reason)
        return self.status()

    def _shed_history(self) -> None:
        if workflow.info().is_continue_as_new_suggested() and workflow.all_handlers_finished():
            workflow.continue_as_new(replace(self._input, failed_attempts=self._failed_attempts))

    def _label(self, state: str, reason: str | None, advice: str) -> None:
        """Only a parked line is labelled: an upsert for every state would slow every line."""
        parked = state == LineState.NEEDS_CREDENTIAL
        was_parked = self._facts.get("state") == LineState.NEEDS_CREDENTIAL
        if self._input.searchable and parked != was_parked:
            labels = [STATE.value_set(state), REASON.value_set(reason or "")]
            workflow.upsert_search_attributes(
                labels if parked else [STATE.value_unset(), REASON.value_unset()]
            )
        self._advice = advice
        self._tell()
        self._show(state=state, reason=reason)

    def _tell(self) -> None:
        workflow.set_current_details(f"{self._advice} {self._complaint}".strip())

    def _show(self, **facts: Any) -> None:
        self._facts |= facts

    @workflow.signal(unfinished_policy=workflow.HandlerUnfinishedPolicy.ABANDON)
    async def resume(self, *arguments: Any) -> None:
        if not heard(arguments):
            return
        self._complaint = _NO_INPUT if given(arguments) else ""
        try:
            await workflow.execute_local_activity_method(
                CommitSignals.resume_line, self._input.run_id, **LOCAL
            )
        except (ActivityError, ApplicationError) as error:
            await self._halt(error)
        self._woken = True

    @workflow.signal(name=WAKE)
    def wake(self, *arguments: Any) -> None:
        if heard(arguments):
            self._woken = True

    @workflow.signal(dynamic=True)
    def unknown(self, name: str, _arguments: Sequence[RawValue]) -> None:
        self._complaint = _NO_SIGNAL
        self._tell()

    @workflow.query
    def status(self, *_ignored: Any) -> SegmentStatus:
        return SegmentStatus(**self._facts)
