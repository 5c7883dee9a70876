"""Step 4: write the run's result to its line."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from temporalio import activity

from activities.runtime.context import Activities
from activities.runtime.grouping import Grouped
from cotton.engine.states import ACTOR
from cotton.payloads import Finish, Finished
from cotton_services.endings import close_runs
from db.connection import Connection
from db.engine import runs, urgent
from db.locks import lock_project


@dataclass(frozen=True, slots=True)
class _Closed:
    finished: Finished
    # The workflow of a small batch that now has something to do.
    wake: str | None


class Finalize(Activities):
    @cached_property
    def _together(self) -> Grouped[Finish, _Closed]:
        return Grouped(self.context.database, _finalize)

    @activity.defn
    async def finalize(self, finish: Finish) -> Finished:
        closed = await self._together(finish)
        if closed.wake:
            await self.context.wake(closed.wake)
        finished = closed.finished
        lines = activity.metric_meter().create_counter("cotton_lines", "Lines finalized")
        lines.add(1, {"state": finished.state})
        return finished


async def _finalize(conn: Connection, finishes: Sequence[Finish], *, wait: bool) -> dict[Finish, _Closed]:
    asked = {finish.run_id: finish for finish in finishes}
    if wait:
        await lock_project(conn, finishes[0].project_id, shared=True)
    locked = await runs.lock_all(conn, list(asked), wait=wait)
    # A closed run is a repeat, or one that a person's edit or newer inputs have superseded.
    finished = {run.id: Finished(run.state, run.reason) for run in locked if run.closed}
    reasons = {run: asked[run.id].reason for run in locked if not run.closed}
    if not reasons:
        return {asked[run_id]: _Closed(result, None) for run_id, result in finished.items()}
    finished |= await close_runs(conn, reasons, actor=ACTOR)
    wake = await urgent.to_wake(conn, [run.id for run in reasons])
    return {asked[run_id]: _Closed(result, wake.get(run_id)) for run_id, result in finished.items()}
