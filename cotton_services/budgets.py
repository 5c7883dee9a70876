"""The budget to propose for a plan, and the total that a batch which ran out of money needs."""

import asyncio
from decimal import ROUND_UP, Decimal

from cotton.engine.specs import RunSpec
from cotton.entries import Entry
from cotton.registration.briefing import Briefing
from cotton.registration.plan import Plan
from cotton_model import budgets
from cotton_model.estimate import Estimate, estimate
from db.connection import Connection, Row
from db.engine import batches, remainders

_SAMPLED_PACKS = 30


def proposed(plan: Plan, estimated: Estimate) -> tuple[Decimal, Decimal]:
    """A budget, and the part of it that one call may reserve."""
    guides = Briefing(plan.fingerprints, plan.settings.pivot).guides(plan.locales)
    reservation = budgets.largest_reservation(plan.wanted, plan.settings, guides)
    return budgets.sufficient(estimated.cost_usd, reservation), reservation


async def needed(conn: Connection, batch_id: int) -> Decimal:
    """What is spent, and a budget for the rest: as estimated, or as the finished lines cost if more."""
    batch, counts = await batches.get(conn, batch_id), await remainders.counts(conn, batch_id)
    wanted = [_spec(row) for row in await remainders.sample(conn, batch_id, _SAMPLED_PACKS)]
    guides = {
        locale: await batches.guide(conn, batch_id, locale) for locale in {one.locale for one in wanted}
    }
    sampled = await asyncio.to_thread(estimate, wanted, batch.settings, guides)
    each = max(sampled.cost_usd / (len(wanted) or 1), counts.cost_usd / (counts.finished or 1))
    rest = budgets.sufficient(each * counts.open, budgets.largest_reservation(wanted, batch.settings, guides))
    used = batch.spent_usd + batch.uncertain_usd + batch.reserved_usd
    # A total that is no higher would pause again at once.
    total: Decimal = max(used + rest, (batch.budget_usd or 0) + rest / 2)
    return total.quantize(Decimal("0.01"), ROUND_UP)


def _spec(row: Row) -> RunSpec:
    """A frame of its own keeps each pack as it is."""
    entry = Entry(row.key, row.source, speaker=row.speaker, note=row.note)
    return RunSpec(0, 0, "", entry, row.locale, "", frame=str(row.pack))
