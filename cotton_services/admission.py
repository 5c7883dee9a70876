"""Admitting a batch's packs to its window, until none is left."""

from functools import partial

from cotton.engine.states import AccountState, BatchState, Reason
from cotton.engine.window import MAX_READY, Window, room_for_packs
from cotton_services.batches import finish_or_wait
from cotton_services.retries import repack_retries
from db.connection import Connection
from db.engine import batches, twins, window
from db.engine.accounts import Account
from db.engine.batches import Batch


async def fill_window(conn: Connection, batch: Batch, account: Account | None, *, worker_up: bool) -> Window:
    settings = batch.settings
    look = partial(window.look, conn, batch.id, 2 * settings.timing.lease)
    seen = await look()
    # A reply regroups the retries too. This is for those whose wait ends in another way.
    if any(run.gathering for run in seen.runs) and not settings.economy and await repack_retries(conn, batch):
        seen = await look()
    if not seen.backlog:
        return seen
    if len(seen.runs) < MAX_READY and await window.admit_ready(conn, batch.id, MAX_READY):
        seen = await look()
    if batch.state is not BatchState.RUNNING or settings.economy or not (worker_up or settings.pseudo):
        return seen
    calls = account.throttle.slots(settings.limits, account.now) if account else 0
    if account and account.state is AccountState.PROBING:
        calls = 1
    room = room_for_packs(seen.runs, calls, settings, batch.left_usd)
    if room and await window.admit(conn, batch.id, room, settings.pivot):
        return await look()
    return seen


async def conclude(conn: Connection, batch: Batch, seen: Window) -> Batch:
    """Finishes or pauses a batch that has nothing left to do by itself."""
    if batch.ended or not seen.at_rest or await twins.promote(conn, batch.id):
        return batch
    if not seen.runs:
        await finish_or_wait(conn, batch)
    elif batch.state is BatchState.RUNNING:
        error = await window.last_error(conn, batch.id)
        await batches.set_state(conn, batch.id, BatchState.PAUSED, Reason.ATTEMPTS_EXHAUSTED, error)
    return await batches.get(conn, batch.id)
