"""Sending a batch's failed lines again, in packs of their own."""

from cotton.engine.retries import PATIENCE_LEASES, regroup
from cotton.engine.states import BatchState
from db.connection import Connection
from db.engine import retries
from db.engine.batches import Batch


async def repack_retries(conn: Connection, batch: Batch) -> bool:
    """For a locked batch. True if any pack was made."""
    settings = batch.settings
    gathered = await retries.lock_gathered(conn, batch.id, PATIENCE_LEASES * settings.timing.lease)
    if not gathered:
        return False
    # A round takes an hour, and has brought all its failures at once.
    growing = (
        set()
        if settings.economy
        else await retries.growing_locales(conn, batch.id, admitting=batch.state is BatchState.RUNNING)
    )
    if packs := regroup(gathered, settings.pack_size, growing):
        await retries.repack(conn, packs)
    return bool(packs)
