"""Step 4: write the run's result to its line."""

from temporalio import activity

from activities.context import ACTOR, Activities
from activities.payloads import Finish, Finished
from cotton.inputs import NOTHING, digest
from cotton.states import LineState, Origin
from cotton.verdict import best
from db import batches, pivots, runs, turns
from db.batches import Batch
from db.connection import Connection
from db.locks import lock_project
from db.runs import Run


class Finalize(Activities):
    @activity.defn
    async def finalize(self, finish: Finish) -> Finished:
        async with self.context.database.begin() as conn:
            await lock_project(conn, finish.project_id, shared=True)
            run = await runs.get(conn, finish.run_id, lock=True)
            # A repeat, or a run that a person's edit or newer inputs have superseded.
            if run.closed:
                return Finished(run.state, run.reason)
            batch = await batches.get(conn, run.batch_id)
            finished = await close_run(conn, run, batch, finish.reason, actor=ACTOR)
        lines = activity.metric_meter().create_counter("cotton_lines", "Lines finalized")
        lines.add(1, {"state": finished.state})
        return finished


async def close_run(conn: Connection, run: Run, batch: Batch, reason: str | None, *, actor: str) -> Finished:
    """Keeps the locked run's best candidate. Only a stored pass makes a line `translated`."""
    candidates = await turns.candidates(conn, run.id)
    kept = best(candidates)
    passed = bool(kept and kept.verdict and kept.verdict.passed)
    pivot_locale = batch.settings.pivot
    pivot = await pivots.used_and_current(conn, run.id, pivot_locale) if pivot_locale else None
    ending = turns.Ending(
        state=LineState.TRANSLATED if passed else LineState.NEEDS_REVIEW,
        reason=None if passed else reason,
        kept=kept,
        origin=Origin.PSEUDO if batch.settings.pseudo else Origin.MACHINE,
        turns=len(candidates),
        pivot_locale=pivot_locale if pivot else None,
        pivot_used=digest(pivot[0]) if pivot else NOTHING,
        pivot_now=digest(pivot[1]) if pivot else NOTHING,
    )
    await turns.finalize(conn, run.id, ending, actor=actor)
    if kept and passed and ending.origin is Origin.MACHINE and not run.proposal:
        await pivots.text_changed(conn, [(run.segment_id, run.locale, kept.text)])
    return Finished(ending.state, ending.reason)
