"""Stopping and resuming, as changes to Postgres. Locks go account, batch, run, line."""

from decimal import Decimal

from cotton.engine.states import ACTOR, AccountState, BatchState, LineState, Reason
from db.connection import Connection
from db.engine import accounts, batches, runs, window, workers
from db.engine.accounts import Account
from db.engine.batches import Batch

_WAITING = (LineState.PENDING, LineState.DRAFT)


async def hold_window(conn: Connection, batch: Batch, account: Account | None, *, actor: str) -> None:
    """Brings a locked batch's window in line with its own state and its account's.

    A line in a call is left until that call settles.
    """
    if batch.may_spend and account and account.state is AccountState.PAUSED:
        if batch.reason is not account.reason:
            await batches.set_state(conn, batch.id, BatchState.PAUSED, account.reason, account.error)
        run_ids = await window.idle_runs(conn, batch.id, _WAITING)
        await runs.move(conn, run_ids, LineState.NEEDS_CREDENTIAL, account.reason, actor=actor)
    elif not batch.may_spend:
        states = [LineState.DRAFT, LineState.NEEDS_CREDENTIAL] if batch.ended else [LineState.DRAFT]
        await set_aside(conn, await window.idle_runs(conn, batch.id, states), batch, actor=actor)


async def pause_account(conn: Connection, fingerprint: str, reason: Reason, error: str) -> None:
    await accounts.set_state(conn, fingerprint, AccountState.PAUSED, reason, error)
    account = await accounts.get(conn, fingerprint)
    for batch in await batches.lock_on_account(conn, fingerprint):
        await hold_window(conn, batch, account, actor=ACTOR)


async def pause_batch(
    conn: Connection, batch_id: int, reason: Reason, error: str | None = None, *, actor: str
) -> None:
    """A stopped batch keeps its reason, except to a person's pause, which only a resume may lift."""
    if (await batches.get(conn, batch_id, lock=True)).may_spend or reason is Reason.PAUSED:
        await batches.set_state(conn, batch_id, BatchState.PAUSED, reason, error)
        await hold_window(conn, await batches.get(conn, batch_id), None, actor=actor)


async def out_of_budget(conn: Connection, batch_id: int) -> None:
    """Lines with a flagged candidate end with it. The batch pauses only for the sake of another line."""
    if not await runs.end_flagged(conn, batch_id):
        await pause_batch(conn, batch_id, Reason.BUDGET, actor=ACTOR)


async def cancel_batch(conn: Connection, batch_id: int, *, actor: str) -> None:
    await batches.set_state(conn, batch_id, BatchState.CANCELLED)
    await hold_window(conn, await batches.get(conn, batch_id), None, actor=actor)


async def set_budget(conn: Connection, batch_id: int, budget_usd: Decimal) -> None:
    """Lifts a pause for lack of money, and no other."""
    batch = await batches.get(conn, batch_id, lock=True)
    if not batch.ended:
        await batches.set_budget(conn, batch_id, budget_usd)
    if batch.reason is Reason.BUDGET:
        await batches.set_state(conn, batch_id, BatchState.RUNNING)
        await runs.reset_attempts(conn, await window.idle_runs(conn, batch_id, [LineState.PENDING]))


async def resume_batch(conn: Connection, batch_id: int, *, actor: str, account: str | None = None) -> None:
    batch = await _reopen_account(conn, batch_id, account)
    if batch.ended:
        return
    if batch.reason is Reason.CONFIG:
        await runs.rejoin_packs(conn, batch_id)
    await batches.set_state(conn, batch_id, BatchState.RUNNING)
    await runs.reset_attempts(conn, await window.idle_runs(conn, batch_id, [LineState.PENDING]))
    await _unpark(conn, await window.idle_runs(conn, batch_id, [LineState.NEEDS_CREDENTIAL]), actor)


async def resume_run(conn: Connection, run_id: int, *, actor: str) -> None:
    run = await runs.get(conn, run_id)
    if run.state == LineState.NEEDS_CREDENTIAL:
        await _reopen_account(conn, run.batch_id, None)
        if (await runs.get(conn, run_id, lock=True)).state == LineState.NEEDS_CREDENTIAL:
            await _unpark(conn, [run_id], actor)


async def _unpark(conn: Connection, run_ids: list[int], actor: str) -> None:
    await runs.reset_attempts(conn, run_ids)
    await runs.move(conn, run_ids, LineState.PENDING, "resume", actor=actor)


async def _reopen_account(conn: Connection, batch_id: int, fingerprint: str | None) -> Batch:
    """Lets one call probe the account, which is the given one or that of a replaced key. Locks the batch."""
    batch = await batches.get(conn, batch_id)
    if batch.account is None or batch.ended:
        return await batches.get(conn, batch_id, lock=True)
    if await keeps_account(conn, batch):
        fingerprint = batch.account
    fingerprint = fingerprint or await replaced_key(conn, batch) or batch.account
    await accounts.ensure(conn, fingerprint)
    account = await accounts.get(conn, fingerprint, lock=True)
    batch = await batches.get(conn, batch_id, lock=True)
    if account.state is AccountState.PAUSED or fingerprint != batch.account:
        await accounts.set_state(conn, fingerprint, AccountState.PROBING)
    await batches.set_account(conn, batch_id, fingerprint, rekey=True)
    return batch


async def keeps_account(conn: Connection, batch: Batch) -> bool:
    """A command's own key does not take a batch from a background worker whose key is in order."""
    if batch.account is None or batch.reason not in (None, Reason.PAUSED, Reason.BUDGET, Reason.WAITING):
        return False
    held = any(holder.account == batch.account for holder in await workers.holders(conn, None))
    return held and (await accounts.get(conn, batch.account)).state is not AccountState.PAUSED


async def replaced_key(conn: Connection, batch: Batch) -> str | None:
    """The account of the newest worker, once no worker holds the batch's own."""
    held = [holder.account for holder in await workers.holders(conn, batch.id)]
    return None if batch.account in held else next(iter(held), None)


async def set_aside(conn: Connection, run_ids: list[int], batch: Batch, *, actor: str) -> None:
    reason = Reason.CANCELLED if batch.ended else batch.reason
    await runs.move(conn, run_ids, LineState.PENDING, reason, actor=actor)
