"""Step 4: write the run's result to its line."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from temporalio import activity

from activities.runtime.context import Activities
from activities.runtime.grouping import Grouped
from cotton.digests import digest
from cotton.engine.settings import BatchSettings
from cotton.engine.states import ACTOR, LineState, Origin
from cotton.engine.verdict import Candidate, best
from cotton.payloads import Finish, Finished
from cotton.script.inputs import NOTHING
from db.connection import Connection
from db.engine import batches, pivots, runs, turns
from db.engine.runs import Run
from db.locks import lock_project


class Finalize(Activities):
    @cached_property
    def _together(self) -> Grouped[Finish, Finished]:
        return Grouped(self.context.database, _finalize)

    @activity.defn
    async def finalize(self, finish: Finish) -> Finished:
        finished = await self._together(finish)
        lines = activity.metric_meter().create_counter("cotton_lines", "Lines finalized")
        lines.add(1, {"state": finished.state})
        return finished


async def _finalize(conn: Connection, finishes: Sequence[Finish], *, wait: bool) -> dict[Finish, Finished]:
    asked = {finish.run_id: finish for finish in finishes}
    if wait:
        await lock_project(conn, finishes[0].project_id, shared=True)
    locked = await runs.lock_all(conn, list(asked), wait=wait)
    # A closed run is a repeat, or one that a person's edit or newer inputs have superseded.
    finished = {run.id: Finished(run.state, run.reason) for run in locked if run.closed}
    reasons = {run: asked[run.id].reason for run in locked if not run.closed}
    finished |= await close_runs(conn, reasons, actor=ACTOR)
    return {asked[run_id]: result for run_id, result in finished.items()}


async def close_runs(
    conn: Connection, reasons: Mapping[Run, str | None], *, actor: str
) -> dict[int, Finished]:
    """Keeps each locked run's best candidate. Its reason applies if that is no pass."""
    owners = await batches.by_id(conn, {run.batch_id for run in reasons})
    candidates = await turns.candidates(conn, [run.id for run in reasons])
    endings, new_texts = {}, []
    for run, reason in reasons.items():
        settings = owners[run.batch_id].settings
        pivot = await pivots.used_and_current(conn, run.id, settings.pivot) if settings.pivot else None
        ending = endings[run.id] = _ending(candidates[run.id], reason, settings, pivot)
        if ending.kept and ending.state is LineState.TRANSLATED and not (settings.pseudo or run.proposal):
            new_texts.append((run.segment_id, run.locale, ending.kept.text))
    await turns.finalize(conn, endings, actor=actor)
    await pivots.text_changed(conn, new_texts)
    return {run_id: Finished(ending.state, ending.reason) for run_id, ending in endings.items()}


def _ending(
    candidates: Sequence[Candidate],
    reason: str | None,
    settings: BatchSettings,
    pivot: tuple[str, str] | None,
) -> turns.Ending:
    """Only a stored pass makes a line `translated`."""
    kept = best(candidates)
    passed = bool(kept and kept.verdict and kept.verdict.passed)
    return turns.Ending(
        state=LineState.TRANSLATED if passed else LineState.NEEDS_REVIEW,
        reason=None if passed else reason,
        kept=kept,
        origin=Origin.PSEUDO if settings.pseudo else Origin.MACHINE,
        turns=len(candidates),
        pivot_locale=settings.pivot if pivot else None,
        pivot_used=digest(pivot[0]) if pivot else NOTHING,
        pivot_now=digest(pivot[1]) if pivot else NOTHING,
    )
