"""After a call: its cost, its lines' results, and what it says about the account and the batch."""

import logging
from collections.abc import Container
from dataclasses import asdict, dataclass, replace
from decimal import Decimal

from activities.packs.carried import Carried, carried_by, shares_of
from cotton.engine.states import ACTOR, AccountState, Reason
from cotton.engine.throttle import Throttle, backoff
from cotton_model.exchange import CONTROL, Failure, Fault, Reply
from cotton_model.pricing import cost
from cotton_services.pauses import hold_window, pause_account, pause_batch
from db.connection import Connection, Database, reading
from db.engine import accounts, batches, calls, runs
from db.engine.accounts import Account
from db.engine.batches import Batch
from db.engine.calls import UNKNOWN, Call

log = logging.getLogger(__name__)

# So many failed calls in a row, on so many lines, are the provider's fault and not a line's.
OUTAGE_CALLS, OUTAGE_LINES = 4, 3
# For programs that import it. A control request, not a count, decides whether rejections pause a batch.
MAX_REJECTIONS = 5


@dataclass(frozen=True)
class _Settling:
    conn: Connection
    account: Account
    batch: Batch
    call: Call

    @property
    def is_news(self) -> bool:
        """A call from before the last pause or resume says nothing about the account as it is now."""
        return self.call.created_at >= self.account.state_since

    @property
    def all_well(self) -> bool:
        """Whether a reply changes nothing in the batch but its money."""
        batch = self.batch
        troubled = batch.failures or batch.rejections or batch.rekey or self.call.outcome
        return batch.may_spend and self.account.state is AccountState.OPEN and not troubled

    @property
    def carried(self) -> Carried:
        return carried_by(self.conn, self.batch, self.call)


async def settle(conn: Connection, call_id: int, answer: Reply | Failure) -> Batch:
    """Commits with the caller's transaction; a repeat changes nothing. Returns the batch as it now is."""
    account = await accounts.lock_payer(conn, call_id)
    batch = await batches.lock_payer(conn, call_id)
    call = await calls.get(conn, call_id, lock=True)
    settling = _Settling(conn, account, batch, call)
    # A reply that outlived its lease is still worth its results, and makes its cost certain.
    if isinstance(answer, Reply) and call.outcome in (None, UNKNOWN):
        usd = await _settle_reply(settling, answer)
        if settling.all_well:
            reserved = batch.reserved_usd - call.reserved_usd
            return replace(batch, spent_usd=batch.spent_usd + usd, reserved_usd=reserved)
    elif isinstance(answer, Failure) and call.outcome is None:
        await _settle_failure(settling, answer)
    elif isinstance(answer, Failure) and call.outcome == UNKNOWN and not answer.maybe_billed:
        # Its lines have gone to another call, and all that is left to learn is that it was free.
        await calls.close(conn, call, answer.fault.value, request_id=answer.request_id, error=answer.message)
    batch = await batches.get(conn, batch.id)
    if batch.account == call.account:
        await hold_window(conn, batch, await accounts.get(conn, call.account), actor=ACTOR)
    return batch


async def _settle_reply(s: _Settling, reply: Reply) -> Decimal:
    conn, call, settings = s.conn, s.call, s.batch.settings
    usd = cost(reply.usage, settings.prices[call.model], economy=call.submission_id is not None)
    if usd > call.reserved_usd:
        log.warning("call cost more than was reserved", extra={"call": call.id, "cost_usd": str(usd)})
    await calls.close(
        conn,
        call,
        reply.stop,
        cost_usd=usd,
        tokens=asdict(reply.usage),
        request_id=reply.request_id,
        shares=shares_of(call, usd),
    )
    await s.carried.take_reply(reply)

    if not s.all_well:
        await batches.note_reply(conn, s.batch.id)
    if call.submission_id is None:
        await accounts.set_throttle(conn, call.account, _throttle_after(s, reply), warm=call.prefix)
    else:
        await accounts.mark_warm(conn, call.account, call.prefix)
    if s.account.state is AccountState.PROBING and s.is_news:
        await accounts.set_state(conn, call.account, AccountState.OPEN)
    return usd


def _throttle_after(s: _Settling, reply: Reply) -> Throttle:
    model, now, usage = s.call.model, s.account.now, reply.usage
    uncached = usage.input_tokens + usage.cache_write_5m_tokens + usage.cache_write_1h_tokens
    throttle = s.account.throttle.after_reading(model, now, reply.limits)
    throttle = throttle.after_using(model, reply.seconds, uncached, usage.output_tokens)
    return throttle.after_reply(s.batch.settings.limits)


async def _settle_failure(s: _Settling, failure: Failure) -> None:
    if failure.fault is Fault.REJECTED:
        # The pause has dealt with it, and its cause may have been mended since.
        if s.batch.reason is Reason.CONFIG or await calls.predates_config_fault(s.conn, s.call):
            await _close_failed(s, failure)
            return
        if s.call.prompt_version == CONTROL:
            failure = replace(failure, fault=Fault.CONFIG)
    await _close_failed(s, failure)
    conn, call, fault = s.conn, s.call, failure.fault
    if fault in (Fault.QUOTA, Fault.AUTH):
        if s.is_news and s.account.state is not AccountState.PAUSED:
            await pause_account(conn, call.account, Reason(fault.value), failure.message)
    elif fault is Fault.CONFIG:
        await s.carried.rejoin_packs()
        await pause_batch(conn, s.batch.id, Reason.CONFIG, failure.message, actor=ACTOR)
    elif fault is Fault.BUSY:
        throttle, now = s.account.throttle, s.account.now
        if failure.limits:
            throttle = throttle.after_reading(call.model, now, failure.limits)
        throttle = throttle.after_refusal(
            now, failure.retry_after, s.batch.settings.timing, rate_limited=failure.rate_limited
        )
        await accounts.set_throttle(conn, call.account, throttle)
    elif fault is Fault.REJECTED:
        await s.carried.take_rejection()
    else:
        await _settle_transport(s, failure)


async def _close_failed(s: _Settling, failure: Failure) -> None:
    outcome = UNKNOWN if failure.maybe_billed else failure.fault.value
    await calls.close(s.conn, s.call, outcome, request_id=failure.request_id, error=failure.message)
    await runs.note_error(s.conn, s.call.run_ids, failure.message)


async def _settle_transport(s: _Settling, failure: Failure) -> None:
    await s.carried.take_transport_failure()
    failed_runs = list(dict.fromkeys([*s.batch.failed_runs, *s.call.carried_ids]))[:OUTAGE_LINES]
    await batches.note_failure(s.conn, s.batch.id, failed_runs)
    beyond = s.batch.failures + 1 - OUTAGE_CALLS
    if beyond >= 0 and len(failed_runs) == OUTAGE_LINES:
        await batches.hold_for_outage(
            s.conn, s.batch.id, failure.message, backoff(beyond, s.batch.settings.timing)
        )


async def abandon(database: Database, call_id: int, *, only_if_lapsed: bool = False) -> None:
    """Frees the runs of a call whose worker is gone. Nobody knows whether it was billed."""
    async with database.begin() as conn:
        await batches.get(conn, (await calls.get(conn, call_id)).batch_id, lock=True)
        call = await calls.get(conn, call_id, lock=True)
        if call.outcome is None and (not only_if_lapsed or call_id in await calls.lapsed(conn)):
            error = "The worker stopped before the reply was stored."
            await calls.close(conn, call, UNKNOWN, error=error)
            await runs.note_error(conn, call.run_ids, error)


async def abandon_lapsed(database: Database, alive: Container[int] = ()) -> None:
    async with reading(database) as conn:
        call_ids = await calls.lapsed(conn)
    for call_id in call_ids:
        if call_id not in alive:
            await abandon(database, call_id, only_if_lapsed=True)
