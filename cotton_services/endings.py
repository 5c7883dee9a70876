"""Ending a run: with its best candidate, or for want of attempts."""

from collections.abc import Mapping, Sequence

from cotton.digests import digest
from cotton.engine.policy import MAX_ATTEMPTS, orphan_destination
from cotton.engine.settings import BatchSettings
from cotton.engine.states import LineState, Origin, Reason
from cotton.engine.verdict import Candidate, best, ending_of
from cotton.payloads import Finished
from cotton.script.inputs import NOTHING
from db.connection import Connection
from db.engine import batches, pivots, runs, turns, twins
from db.engine.runs import Run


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
    # Attempts are lost to crashes and the network, which says nothing about a twin.
    await twins.hand_down(
        conn, {run.id: why for run, why in reasons.items() if why != Reason.ATTEMPTS_EXHAUSTED}
    )
    await turns.finalize(conn, endings, actor=actor)
    await pivots.text_changed(conn, new_texts)
    return {run_id: Finished(ending.state, ending.reason) for run_id, ending in endings.items()}


def _ending(
    candidates: Sequence[Candidate],
    reason: str | None,
    settings: BatchSettings,
    pivot: tuple[str, str] | None,
) -> turns.Ending:
    """Only a stored verdict makes a line `translated`."""
    kept = best(candidates)
    state, reason = ending_of(kept, reason, settings.rubric)
    return turns.Ending(
        state=state,
        reason=reason,
        kept=kept,
        origin=Origin.PSEUDO if settings.pseudo else Origin.MACHINE,
        turns=len(candidates),
        pivot_locale=settings.pivot if pivot else None,
        pivot_used=digest(pivot[0]) if pivot else NOTHING,
        pivot_now=digest(pivot[1]) if pivot else NOTHING,
    )


async def exhausted_state(conn: Connection, run: Run) -> LineState | None:
    """Where the run goes if it has no attempt left."""
    has_candidate = run.attempts >= MAX_ATTEMPTS and bool((await turns.candidates(conn, [run.id]))[run.id])
    return orphan_destination(run.attempts, run.progress.step, has_candidate)


async def exhaust(conn: Connection, run: Run, *, actor: str) -> LineState | None:
    """Ends a locked run that has no attempt left, and returns its new state."""
    state = await exhausted_state(conn, run)
    if state is LineState.NEEDS_REVIEW:
        finished = await close_runs(conn, {run: Reason.ATTEMPTS_EXHAUSTED}, actor=actor)
        return LineState(finished[run.id].state)
    if state is LineState.NEEDS_CREDENTIAL:
        await runs.move(conn, [run.id], state, Reason.ATTEMPTS_EXHAUSTED, actor=actor)
    return state
