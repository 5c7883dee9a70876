"""Before a call: choose its lines, pass the account's limits and reserve its worst case."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from activities.packs.request import pack_size, request_for
from activities.packs.results import Results
from activities.runtime.waiting_room import NoRoom
from cotton.engine.policy import Progress, fill_call
from cotton.engine.states import ACTOR, AccountState, LineState, Reason, Step
from cotton.engine.turn import Ended, next_step
from cotton.payloads import Answer
from cotton_model.budgets import narrowed
from cotton_model.exchange import Request
from cotton_model.pricing import worst_case
from cotton_model.tasks import task_for
from cotton_services.pauses import hold_window, out_of_budget
from db.connection import Connection
from db.engine import accounts, batches, calls, packs, pivots, remainders, runs
from db.engine.accounts import Account
from db.engine.batches import Batch
from db.engine.packs import Member

LOOK_AGAIN = Answer("wait")


@dataclass(frozen=True)
class Planned:
    step: Step
    run_ids: list[int]
    request: Request
    worst_usd: Decimal
    question_ids: Sequence[int] = ()

    @classmethod
    def of(
        cls,
        batch: Batch,
        step: Step,
        request: Request,
        *,
        run_ids: Sequence[int] = (),
        question_ids: Sequence[int] = (),
    ) -> Self:
        price = batch.settings.prices[request.params["model"]]
        worst = worst_case(request, price, economy=batch.settings.economy)
        return cls(step, list(run_ids), request, worst, question_ids)


@dataclass(frozen=True)
class Claim:
    call_id: int
    request: Request


async def claim(
    conn: Connection, run_id: int, progress: Progress, fingerprint: str, batch_id: int | None = None
) -> Claim | Answer:
    """A reserved call for the run's pack, or why there is none now. `batch_id` saves looking it up."""
    locked = await lock_spending(conn, batch_id or (await runs.get(conn, run_id)).batch_id, fingerprint)
    if isinstance(locked, Answer):
        return locked
    account, batch = locked
    run = await runs.get(conn, run_id)
    if run.state != LineState.DRAFT or run.progress != progress or run.call_id or run.batch_id != batch.id:
        return LOOK_AGAIN

    members = await ready_members(conn, batch, run.pack, progress.step)
    if all(member.run_id != run_id for member in members):
        await runs.touch(conn, run_id)
        moved_on = (await runs.get(conn, run_id)).progress != progress
        return LOOK_AGAIN if moved_on else Answer("wait", seconds=batch.settings.timing.poll)
    if batch.reason is Reason.OUTAGE:
        # Probes take turns, so that one line that always fails cannot keep the batch on hold.
        members.sort(key=lambda member: member.progress.failures)
    else:
        members.sort(key=lambda member: member.run_id != run_id)
    model = task_for(progress.step).model(batch.settings)
    admitted = await admit(conn, account, batch, model, lambda: plan_call(conn, batch, members))
    # A reservation counts as a sign of life for the runs that it claims.
    if isinstance(admitted, Answer) or members[0].run_id != run_id:
        await runs.touch(conn, run_id)
    return admitted


async def lock_spending(conn: Connection, batch_id: int, fingerprint: str) -> tuple[Account, Batch] | Answer:
    """Locks the account and the batch, or says why this batch may not spend on this account."""
    account = await accounts.get(conn, fingerprint, lock=True)
    batch = await batches.get(conn, batch_id, lock=True)
    if batch.account != fingerprint or batch.settings.economy:
        return LOOK_AGAIN
    if account.state is AccountState.PAUSED or not batch.may_spend:
        await hold_window(conn, batch, account, actor=ACTOR)
        return Answer("interrupted")
    return account, batch


async def admit(
    conn: Connection,
    account: Account,
    batch: Batch,
    model: str,
    plan: Callable[[], Awaitable[Planned | None]],
) -> Claim | Answer:
    """Reserves the call that `plan` makes, once the account's limits and the budget have room for it."""
    fingerprint = account.fingerprint
    in_flight = await calls.in_flight(conn, fingerprint)
    if seconds := await _delay(conn, account, batch, model, in_flight):
        return NoRoom("wait", seconds=seconds)

    planned = await plan()
    if planned is None:
        if batch.reserved_usd:
            return Answer("wait", seconds=batch.settings.timing.poll)
        await out_of_budget(conn, batch.id)
        return Answer("interrupted")
    prefix = planned.request.prefix
    if any(call.prefix == prefix and not call.warm for call in in_flight):
        return Answer("wait", seconds=batch.settings.timing.poll)

    throttle = account.throttle.after_sending(
        batch.settings.limits, account.now, planned.request.expected_tokens, urgent=batch.urgent, model=model
    )
    await accounts.set_throttle(conn, fingerprint, throttle)
    return Claim(await reserve(conn, batch, fingerprint, planned), planned.request)


async def _delay(
    conn: Connection, account: Account, batch: Batch, model: str, in_flight: Sequence[calls.InFlight]
) -> float:
    poll = batch.settings.timing.poll
    if batch.not_before and batch.not_before > account.now:
        return (batch.not_before - account.now).total_seconds()
    # A probe goes alone.
    if account.state is AccountState.PROBING and in_flight:
        return poll
    if batch.reason is Reason.OUTAGE and any(call.batch_id == batch.id for call in in_flight):
        return poll
    limits = batch.settings.limits
    seconds = account.throttle.delay(limits, account.now, len(in_flight), poll, urgent=batch.urgent)
    if seconds and batch.urgent:
        throttle = account.throttle.reserved_for_urgent(account.now, seconds + 2 * poll)
        await accounts.set_throttle(conn, account.fingerprint, throttle)
    return seconds or account.throttle.pace(model, account.now, poll, urgent=batch.urgent)


async def ready_members(conn: Connection, batch: Batch, pack: int, step: Step) -> list[Member]:
    """The pack's runs that need a call for this step. Those with a pivot or a twin's text move on."""
    members = await packs.lock_waiting(conn, batch.id, pack, step)
    if step is Step.GENERATE:
        return await _without_twins_text(conn, batch, members)
    if step is not Step.PIVOT or not members:
        return members
    assert batch.settings.pivot
    if members[0].source_locale == batch.settings.pivot:
        await runs.advance(conn, {member.run_id: Progress(Step.GENERATE) for member in members})
        return []
    found = await pivots.find(conn, [member.run_id for member in members], batch.settings.pivot)
    # Waiting for all keeps the pack in one piece.
    if any(pivot.coming and pivot.text is None for pivot in found.values()):
        return []
    texts = {run_id: pivot.text for run_id, pivot in found.items() if pivot.text is not None}
    failed = next_step(Progress(Step.PIVOT), Ended(Reason.PIVOT_FAILED))
    moved = {id: failed for id in found if found[id].failed}
    moved |= dict.fromkeys(texts, Progress(Step.GENERATE))
    await pivots.fix(conn, texts)
    await runs.advance(conn, moved)
    return [member for member in members if member.run_id not in moved]


async def _without_twins_text(conn: Connection, batch: Batch, members: list[Member]) -> list[Member]:
    """An approved twin's text is a line's first candidate."""
    results = Results(batch.settings, len(members))
    for member in members:
        if member.brief.twin and member.progress.turn == 1:
            results.take_twins_text(member)
    await results.write(conn, batch, None)
    return [member for member in members if member.run_id not in results.progress]


async def plan_call(conn: Connection, batch: Batch, members: Sequence[Member]) -> Planned | None:
    """A call for the first member and those that may join it, or None if the budget has no room."""
    step = members[0].progress.step

    async def plan(indexes: list[int]) -> Planned:
        chosen = sorted((members[index] for index in indexes), key=lambda member: member.run_id)
        request = await request_for(conn, batch, chosen)
        request = await _within_last_money(conn, batch, chosen, request)
        return Planned.of(batch, step, request, run_ids=[member.run_id for member in chosen])

    waiting = [member.progress for member in members]
    return await fit_budget(batch, waiting, pack_size(batch.settings, step), plan)


async def _within_last_money(
    conn: Connection, batch: Batch, members: Sequence[Member], request: Request
) -> Request:
    """With less room for its reply, if only that makes it fit and no reservation is left to come back."""
    price, left = batch.settings.prices[request.params["model"]], batch.left_usd
    if left is None or batch.reserved_usd or batch.settings.economy:
        return request
    if worst_case(request, price, economy=False) <= left or any(one.progress.bad_replies for one in members):
        return request
    return narrowed(request, price, left, await remainders.longest_reply(conn, batch.id)) or request


async def fit_budget(
    batch: Batch, waiting: Sequence[Progress], size: int, plan: Callable[[list[int]], Awaitable[Planned]]
) -> Planned | None:
    """Halves the call until its worst case fits. `plan` is given indexes into `waiting`."""
    while True:
        chosen = fill_call(waiting, size)
        planned = await plan(chosen)
        if batch.left_usd is None or planned.worst_usd <= batch.left_usd - batch.reserved_usd:
            return planned
        # While calls are in flight, most of their reservations will come back.
        if batch.reserved_usd or len(chosen) == 1:
            return None
        size = len(chosen) // 2


async def reserve(
    conn: Connection, batch: Batch, account: str, planned: Planned, submission_id: int | None = None
) -> int:
    return await calls.reserve(
        conn,
        batch_id=batch.id,
        account=account,
        step=planned.step,
        model=planned.request.params["model"],
        prompt_version=planned.request.prompt_version,
        prefix=planned.request.prefix,
        reserved_usd=planned.worst_usd,
        run_ids=planned.run_ids,
        lease_seconds=None if submission_id else batch.settings.timing.lease,
        submission_id=submission_id,
        question_ids=planned.question_ids,
    )
