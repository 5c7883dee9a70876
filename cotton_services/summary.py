"""How a batch or a whole project stands."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Self

from cotton.engine.pace import Pace
from cotton.engine.states import BatchState, LineState
from cotton.registration.plan import Project
from db.connection import Connection, Row
from db.engine import batches, paces
from db.engine.batches import Batch
from db.reports import listing, statistics
from db.reports.listing import ListedLine
from db.views import Amount, View


class Summary(View):
    project: str
    state: BatchState
    reason: str | None
    error: str | None
    total: int
    counts: dict[LineState, int]
    stale: int
    pseudo: int
    # Locked segments whose source has changed, in the whole project.
    rerecord: int
    cost_usd: Amount
    budget_usd: Amount | None
    uncertain_usd: Amount
    files: tuple[str, ...] = ()
    # Translated lines in which the judge found a major fault.
    flagged: int = 0

    def unpaid(self, budget_usd: Decimal | None) -> Self:
        """As the summary of a later job that repeats this batch, and so spends nothing."""
        spending = {"cost_usd": Decimal(0), "uncertain_usd": Decimal(0), "budget_usd": budget_usd}
        return self.model_copy(update=spending)


class Status(Summary):
    locales: list[statistics.LocaleFigures]
    # Of the running batches, if lines have ended lately.
    pace: Pace | None = None


async def of_batch(conn: Connection, batch_id: int, *others: int) -> Summary:
    """Counts every line that the batches were asked for, and only their own spending."""
    chosen = [await batches.get(conn, one) for one in (batch_id, *others)]
    tally = await _tally(conn, chosen)
    leading = _leading(chosen)
    return Summary(
        project=leading.project,
        state=leading.state,
        reason=leading.reason,
        error=leading.error,
        total=sum(row.lines for row in tally),
        counts=dict.fromkeys(LineState, 0) | {row.state: row.lines for row in tally},
        stale=sum(row.stale for row in tally),
        pseudo=sum(row.pseudo for row in tally),
        rerecord=await listing.to_rerecord(conn, leading.project_id),
        cost_usd=sum((batch.spent_usd for batch in chosen), Decimal(0)),
        budget_usd=leading.budget_usd,
        uncertain_usd=sum((batch.uncertain_usd for batch in chosen), Decimal(0)),
        flagged=sum(row.flagged for row in tally),
    )


async def _tally(conn: Connection, chosen: Sequence[Batch]) -> Sequence[Row]:
    first = chosen[0]
    if len(chosen) == 1 and await statistics.spans_script(conn, first.id):
        return await statistics.by_state(conn, first.project_id, first.locales)
    return await listing.tally_of_batches(conn, [batch.id for batch in chosen])


async def of_project(conn: Connection, project: Project) -> Status:
    latest = await batches.unfinished(conn, project.id) or await batches.recent(conn, project.id, 1)
    leading = _leading(latest) if latest else None
    locales = await statistics.by_locale(conn.engine, project.id)
    spending = await listing.spending(conn, project.id)
    return Status(
        project=project.name,
        state=leading.state if leading else BatchState.FINISHED,
        reason=leading and leading.reason,
        error=leading and leading.error,
        total=sum(one.total for one in locales),
        counts={state: sum(one.counts[state] for one in locales) for state in LineState},
        stale=sum(one.stale for one in locales),
        pseudo=sum(one.provenance["pseudo"].lines for one in locales),
        rerecord=await listing.to_rerecord(conn, project.id),
        cost_usd=spending.cost_usd,
        budget_usd=leading.budget_usd if leading else None,
        uncertain_usd=spending.uncertain_usd,
        files=tuple(project.exports),
        flagged=sum(one.flagged for one in locales),
        locales=locales,
        pace=await paces.of_project(conn, project.id),
    )


async def translations(conn: Connection, batch_id: int) -> list[ListedLine]:
    return await listing.lines_of_batch(conn, batch_id)


def _leading(chosen: Sequence[Batch]) -> Batch:
    """The batch that most needs attention."""
    order = (BatchState.PAUSED, BatchState.RUNNING, BatchState.CANCELLED, BatchState.FINISHED)
    return min(chosen, key=lambda batch: (order.index(batch.state), -batch.id))
