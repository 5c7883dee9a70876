"""The two steps of an inquiry: see how many calls it has room for, and make one."""

from dataclasses import replace
from functools import partial

from temporalio import activity

from activities.dispatch import HEARTBEAT_SECONDS, lock_batch, status_of
from activities.packs.call import make_call
from activities.packs.claim import Claim, Planned, admit, fit_budget, lock_spending
from activities.packs.request import control_request
from activities.packs.settle import abandon_lapsed
from activities.runtime.context import Activities, beating
from cotton.engine.states import AccountState, BatchState, Reason, Step
from cotton.payloads import Answer, Dispatch, Dispatched
from cotton_model.exchange import Request
from cotton_model.prompts import build_request
from cotton_model.stored import prompt_from
from cotton_model.tasks.judge import JUDGE
from cotton_services import inquiries
from cotton_services.task_queues import model_queue
from db.connection import Connection
from db.engine import batches, questions, window
from db.engine.accounts import Account
from db.engine.batches import Batch
from db.engine.questions import Question


class Asking(Activities):
    @activity.defn
    async def dispatch_questions(self, batch_id: int) -> Dispatched:
        return await beating(self._dispatch(batch_id), HEARTBEAT_SECONDS)

    async def _dispatch(self, batch_id: int) -> Dispatched:
        context = self.context
        await abandon_lapsed(context.database, context.flights.call_ids)
        async with context.database.begin() as conn:
            batch, account = await lock_batch(conn, Dispatch(batch_id, restart=False))
            batch = await inquiries.conclude(conn, batch)
            queue = await model_queue(conn, context.task_queue, batch)
            calls = await questions.open_packs(conn, batch.id, _slots(batch, account) if queue else 0)
            quiet = batch.state is not BatchState.RUNNING and await window.is_quiet(conn, batch.id)
        timing = batch.settings.timing
        return Dispatched(
            status=status_of(batch),
            project=batch.project,
            locales=batch.locales,
            searchable=context.searchable,
            done=batch.ended and quiet,
            seconds=timing.parked_poll if quiet else timing.poll,
            timing=timing,
            call_queue=queue,
            calls=calls,
        )

    @activity.defn
    async def ask(self, batch_id: int) -> Answer:
        """Makes the call for the next pack, or says why not."""
        context = self.context
        async with context.database.begin() as conn:
            batch = await batches.get(conn, batch_id)
        call = context.flights.run(make_call(context, batch, partial(_claim, batch_id)))
        return await beating(call, batch.settings.timing.lease / 4) or Answer("done")


def _slots(batch: Batch, account: Account | None) -> int:
    if batch.state is not BatchState.RUNNING or account is None:
        return 0
    probing = account.state is AccountState.PROBING or batch.reason is Reason.OUTAGE
    return 1 if probing else account.throttle.slots(batch.settings.limits, account.now)


async def _claim(batch_id: int, conn: Connection, fingerprint: str) -> Claim | Answer:
    locked = await lock_spending(conn, batch_id, fingerprint)
    if isinstance(locked, Answer):
        return locked
    account, batch = locked
    # A question cannot be resumed by itself, as a parked line can.
    if batch.state is not BatchState.RUNNING:
        return Answer("interrupted")
    retry, outage = batch.settings.timing.retry, batch.reason is Reason.OUTAGE
    waiting = await questions.next_pack(conn, batch_id, retry, in_turns=outage)
    if not waiting:
        return Answer("wait")
    frame = await questions.frame(conn, waiting[0].frame)

    async def plan(indexes: list[int]) -> Planned:
        chosen = sorted((waiting[index] for index in indexes), key=lambda question: question.id)
        request = _request(frame, chosen)
        step = Step.JUDGE if request.task == JUDGE.name else Step.GENERATE
        return Planned.of(batch, step, request, question_ids=[question.id for question in chosen])

    progress = [question.progress for question in waiting]
    model = prompt_from(frame, []).model
    return await admit(conn, account, batch, model, partial(fit_budget, batch, progress, len(waiting), plan))


def _request(frame: object, chosen: list[Question]) -> Request:
    prompt = prompt_from(frame, [question.line for question in chosen])
    if chosen[0].progress.doubted:
        return control_request(prompt)
    bad_replies = max(question.progress.bad_replies for question in chosen)
    return build_request(replace(prompt, bad_replies=bad_replies))
