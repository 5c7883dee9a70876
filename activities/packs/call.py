"""One call for a pack: claim its lines, send the request under a lease, and settle the answer."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Hashable
from contextlib import ExitStack
from functools import partial

from temporalio import activity
from temporalio.exceptions import ApplicationError

from activities.packs.claim import Claim, claim
from activities.packs.settle import abandon, abandon_lapsed, settle
from activities.runtime.context import Context, beating
from cotton.engine.states import Reason
from cotton.payloads import TRANSPORT, Answer
from cotton_model.exchange import Failure, Fault, Reply, timeout_for
from db.connection import UNREACHABLE, Connection
from db.engine import calls
from db.engine.batches import Batch
from db.engine.runs import Run

log = logging.getLogger(__name__)

# How long a paid reply is held in memory while Postgres is away.
SETTLE_SECONDS = 300
DATABASE_RETRY_SECONDS = 1


async def call_for_pack(context: Context, run: Run, batch: Batch) -> Answer | None:
    """Makes the pack's call, or says why not."""
    if run.call_id:
        await abandon_lapsed(context.database, context.flights.call_ids)
    return await make_call(
        context,
        batch,
        lambda conn, account: claim(conn, run.id, run.progress, account, batch.id),
        # A burst of small batches would make as many queues.
        queue=None if batch.urgent else (batch.id, run.progress.step),
    )


async def make_call(
    context: Context,
    batch: Batch,
    claiming: Callable[[Connection, str], Awaitable[Claim | Answer]],
    queue: Hashable | None = None,
) -> Answer | None:
    """Sends and settles the call that `claiming` reserves on this worker's account, or says why not.

    With a `queue`, it waits a while for the account's limits.
    """
    account, flights, timing = context.account, context.flights, batch.settings.timing
    assert account, "only a worker with a key polls a model queue"

    async def renew(call_id: int) -> None:
        async with context.lease_database.begin() as conn:
            await calls.renew(conn, call_id, timing.lease)

    async def attempt() -> Claim | Answer:
        async with context.ledger.transaction(batch.project_id) as conn:
            claimed = await claiming(conn, account)
            if isinstance(claimed, Claim):
                flight.enter_context(flights.holding(claimed.call_id))
            return claimed

    with ExitStack() as flight:
        claimed = await (context.waiting_room.in_turn(queue, timing, attempt) if queue else attempt())
        if isinstance(claimed, Answer):
            return claimed
        await beating(
            _send_and_settle(context, claimed, batch), timing.lease / 4, partial(renew, claimed.call_id)
        )
    return None


async def _send_and_settle(context: Context, claimed: Claim, batch: Batch) -> None:
    assert context.claude
    request, answer, timing = claimed.request, None, batch.settings.timing
    try:
        answer = await context.claude.send(request, timeout_for(request.max_output_tokens, timing))
        batch = await _settle(context, batch, claimed.call_id, answer, SETTLE_SECONDS)
    except asyncio.CancelledError:
        # The worker is stopping.
        if answer is None:
            await abandon(context.database, claimed.call_id)
        else:
            await _settle(context, batch, claimed.call_id, answer, 0)
        raise
    outcome = answer.stop if isinstance(answer, Reply) else answer.fault.value
    facts = {"task": claimed.request.task, "outcome": outcome}
    activity.metric_meter().create_counter("cotton_calls", "Model calls").add(1, facts)
    log.info(
        "call",
        extra={**facts, "call": claimed.call_id, "batch": batch.id, "lines": claimed.request.lines},
    )
    if isinstance(answer, Failure) and answer.fault is Fault.TRANSPORT and batch.reason is not Reason.OUTAGE:
        raise ApplicationError(answer.message, type=TRANSPORT)


async def _settle(
    context: Context, batch: Batch, call_id: int, answer: Reply | Failure, patience: float
) -> Batch:
    deadline = time.monotonic() + patience
    while True:
        try:
            async with context.ledger.transaction(batch.project_id) as conn:
                return await settle(conn, call_id, answer)
        except UNREACHABLE:
            if time.monotonic() >= deadline:
                raise
            await asyncio.sleep(DATABASE_RETRY_SECONDS)
