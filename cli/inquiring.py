"""Running an inquiry from a command, and saying how one stands."""

from collections.abc import Callable, Sequence
from typing import NoReturn

import typer

from cli.asking import ASK_ABOVE_USD, confirm_cost
from cli.outcome import PAUSED
from cli.render.output import emit, note, say, usd
from cli.session import Session
from cotton.engine.advice import advise_on
from cotton.engine.states import BatchState
from cotton.environment import actor
from cotton_model.estimate import Estimate
from cotton_services import api_keys, inquiries
from cotton_services.inquiries import Answered, Inquiry
from db.connection import snapshot
from db.engine import batches
from db.engine.batches import Batch


async def estimate(opened: Session, inquiry: Inquiry) -> Estimate:
    async with snapshot(opened.database) as conn:
        return await inquiries.estimate(conn, inquiry)


async def ask(opened: Session, inquiry: Inquiry, *, yes: bool) -> Answered:
    """Works until the inquiry ends or pauses."""
    account = await payer(opened, inquiry, yes=yes)
    async with opened.database.begin() as conn:
        batch = await inquiries.open_inquiry(conn, inquiry, account=account, actor=actor())
    await work_on(opened, batch)
    async with snapshot(opened.database) as conn:
        return await inquiries.answers(conn, inquiry, batch.id)


async def payer(opened: Session, inquiry: Inquiry, *, yes: bool) -> str | None:
    """The account to spend on, once a high cost is confirmed. Questions that all have answers need none."""
    expected, account = await estimate(opened, inquiry), None
    if expected.calls:
        account = await api_keys.account_for_inquiry(opened.database, opened.env)
    if not yes and inquiry.budget_usd is None and expected.cost_usd > ASK_ABOVE_USD:
        confirm_cost(expected, inquiry.kind)
    return account


async def work_on(opened: Session, batch: Batch) -> None:
    if not batch.ended:
        # Only a run with work to do loads the worker and the model's client.
        from cli.follow import follow

        await follow(opened.env, opened.servers, opened.database, [batch.id])


def advice(batch: Batch) -> str:
    """How to go on with an inquiry that is paused or cancelled. Empty if all is well."""
    return advise_on(batch.kind, batch.state, batch.reason, batch.error)


async def report(opened: Session, batch_ids: Sequence[int], tell: Callable[[str], None]) -> bool:
    """Says how the inquiries among these batches stand. True if one is paused."""
    found = await _among(opened, batch_ids)
    for batch in found:
        go_on = (
            advice(batch) or f"Run the same `cotton {batch.kind}` again for its result, at no further cost."
        )
        tell(f"The {batch.kind} is {batch.state}, and has cost {usd(batch.spent_usd)}. {go_on}")
    return any(batch.state is BatchState.PAUSED for batch in found)


async def conclude(opened: Session, batch_ids: Sequence[int], as_json: bool) -> NoReturn:
    """The end of a `resume` that found only inquiries."""
    paused = await report(opened, batch_ids, note if as_json else say)
    if as_json:
        found = await _among(opened, batch_ids)
        leading = max(found, key=lambda batch: (batch.state is BatchState.PAUSED, batch.id))
        facts = {name: getattr(leading, name) for name in ("project", "kind", "state", "reason", "error")}
        emit(facts | {"cost_usd": float(sum(batch.spent_usd for batch in found))})
    raise typer.Exit(PAUSED if paused else 0)


async def _among(opened: Session, batch_ids: Sequence[int]) -> list[Batch]:
    async with snapshot(opened.database) as conn:
        return [batch for batch in (await batches.by_id(conn, batch_ids)).values() if batch.is_inquiry]
