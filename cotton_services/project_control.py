"""Resuming, pausing and cancelling all of a project's batches."""

from dataclasses import dataclass
from decimal import Decimal

from cotton.engine.states import Reason
from cotton.environment import Environment
from cotton.errors import InputError
from cotton_services.control import Control
from cotton_services.recall import recall_with_own_key
from db.engine import batches, workers


@dataclass(frozen=True, slots=True)
class Resumed:
    batch_ids: list[int]
    # The same, or the latest batch if none was unfinished: its files may still have to be written.
    to_conclude: list[int]
    # Those of `batch_ids` that have no files to write.
    inquiry_ids: tuple[int, ...] = ()


async def resume(
    control: Control, project_id: int, *, actor: str, account: str | None, budget_usd: Decimal | None = None
) -> Resumed:
    """`account` is the caller's own key. Without one, each paid batch needs a worker that has a key."""
    async with control.database.begin() as conn:
        unfinished = await batches.unfinished(conn, project_id, with_inquiries=True)
        latest = unfinished or await batches.recent(conn, project_id, 1)
        for batch in unfinished:
            if batch.account and not account and not await workers.holders(conn, batch.id):
                raise InputError("ANTHROPIC_API_KEY is not set", "Set it, or start a worker that has a key.")
    if not latest:
        raise InputError("the project has no batch to resume", "Run `cotton translate`.")
    # One total is for one batch: the latest that is out of money, or else the latest.
    funded = max(latest, key=lambda batch: (batch.reason is Reason.BUDGET, batch.id))
    for batch in unfinished:
        total = budget_usd if batch is funded else None
        await control.resume(batch.id, actor=actor, budget_usd=total, account=account)
    return Resumed(
        [batch.id for batch in unfinished],
        [batch.id for batch in latest if not batch.is_inquiry],
        tuple(batch.id for batch in latest if batch.is_inquiry),
    )


async def stop(
    control: Control, env: Environment, project_id: int, *, actor: str, cancelling: bool
) -> list[int]:
    """Pauses or cancels the unfinished batches, and returns their ids."""
    async with control.database.begin() as conn:
        batch_ids = [batch.id for batch in await batches.unfinished(conn, project_id, with_inquiries=True)]
    for batch_id in batch_ids:
        await (control.cancel if cancelling else control.pause)(batch_id, actor=actor)
    for batch_id in batch_ids:
        await recall_with_own_key(control.database, env, batch_id)
    return batch_ids
