"""One cycle of a batch: fill the window from Postgres and start the workflows that it needs."""

import asyncio
import time
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import cached_property, partial

from sqlalchemy.exc import NoResultFound
from temporalio import activity
from temporalio.common import (
    SearchAttributePair,
    TypedSearchAttributes,
    WorkflowIDConflictPolicy,
)
from temporalio.exceptions import ApplicationError
from temporalio.service import RPCError, RPCStatusCode

from activities.comparisons import Comparisons, Uncompared
from activities.packs.settle import abandon_lapsed
from activities.runtime.context import Activities, Context, beating
from activities.runtime.cycles import ONLY_WAITING, Cycles
from cotton.contracts import SEGMENT_WORKFLOW, BatchStatus
from cotton.engine.advice import advise_on
from cotton.engine.states import ACTOR, AccountState, BatchState
from cotton.engine.window import Window, busy_pause, seconds_to_rest, to_start
from cotton.payloads import INVALID, MARK, WAKE, Dispatch, Dispatched, SegmentInput
from cotton.temporal import LOCALE, PROJECT
from cotton_services.admission import conclude, fill_window
from cotton_services.ownership import Holder, holder, own_id
from cotton_services.pauses import hold_window, replaced_key
from cotton_services.task_queues import model_queue, priority
from db.connection import Connection
from db.engine import accounts, batches, paces, submissions, window
from db.engine.accounts import Account
from db.engine.batches import Batch
from db.engine.identity import database_mark
from db.engine.window import Start

HEARTBEAT_SECONDS = 2
# After so many polls without progress, Temporal is asked whether a line still has its workflow.
SILENT_POLLS = 10
MAX_ASKED = 20
# The batch's signals wait while one activity goes from cycle to cycle, for at most so many polls.
BUSY_POLLS = 2
# Temporal's default and its maximum for a workflow task.
LEAST_TASK_SECONDS, MOST_TASK_SECONDS = 10, 120


@dataclass(frozen=True)
class Dispatcher(Activities):
    _cycles: Cycles = field(default_factory=Cycles, init=False, compare=False)

    @cached_property
    def _comparisons(self) -> Comparisons:
        return Comparisons(self.context.database)

    @activity.defn
    async def dispatch(self, dispatch: Dispatch) -> Dispatched:
        cycles = self._cycles_while_busy(dispatch)
        return await (cycles if activity.info().is_local else beating(cycles, HEARTBEAT_SECONDS))

    async def _cycles_while_busy(self, dispatch: Dispatch) -> Dispatched:
        """A trip through the workflow takes a busy Temporal so long that the worker would fall idle."""
        began = time.monotonic()
        dispatched, pause = await self._compared_cycle(dispatch)
        while pause is not None and time.monotonic() - began <= BUSY_POLLS * dispatched.timing.poll:
            await asyncio.sleep(pause)
            dispatched, pause = await self._compared_cycle(replace(dispatch, restart=False))
        return dispatched

    async def _compared_cycle(self, dispatch: Dispatch) -> tuple[Dispatched, float | None]:
        await self._comparisons.compare_if_ended(dispatch.batch_id)
        while True:
            try:
                return await self._cycle(dispatch)
            except Uncompared as resting:
                await self._comparisons.compare(resting.batch)

    async def _cycle(self, dispatch: Dispatch) -> tuple[Dispatched, float | None]:
        """With the seconds to the next cycle, if the batch is busy."""
        context = self.context
        if self._cycles.leases_are_due():
            await abandon_lapsed(context.database, context.flights.call_ids)
        async with context.database.begin() as conn:
            batch, account = await lock_batch(conn, dispatch)
            queue = await model_queue(conn, context.task_queue, batch)
            worker_up = queue is not None
            seen = await fill_window(conn, batch, account, worker_up=worker_up)
            await self._comparisons.require(conn, batch, seen)
            open_runs = seen.runs
            due = to_start(
                open_runs, batch.settings, batch.reason, may_spend=batch.may_spend, worker_up=worker_up
            )
            starts = await window.mark_started(conn, due, batch.project)
            batch = await conclude(conn, batch, seen)
            quiet = batch.state is not BatchState.RUNNING and await window.is_quiet(conn, batch.id)
            # A line that was resumed by itself may be the last that a paused batch is waiting for.
            resting = quiet and not (batch.may_spend and any(not run.parked for run in open_runs))
            submitted = bool(await submissions.awaited(conn, batch.id))
            done = batch.ended and quiet and not submitted
            mark = "" if done and not open_runs else await database_mark(conn)
            slowed = await self._note_cycle(conn, batch, seen, due, first=dispatch.restart)
        await asyncio.gather(*(start_segment(context, batch, start, mark) for start in starts))
        if batch.ended:
            self._comparisons.forget(batch.id)
        timing = batch.settings.timing
        if len(open_runs) > len(starts) and self._cycles.orphans_are_due(batch.id, timing.poll / 2):
            await self._free_orphans(batch, mark)
        dispatched = Dispatched(
            status=status_of(batch),
            project=batch.project,
            locales=batch.locales,
            searchable=context.searchable,
            done=done,
            seconds=slowed
            * seconds_to_rest(
                batch.settings,
                batch.reason,
                urgent=batch.urgent,
                worker_up=worker_up,
                quiet=resting,
                idle=not open_runs,
                started=len(starts),
            ),
            economy_queue=queue if submitted or batch.submitting else None,
            timing=timing,
            mark=mark,
        )
        busy = batch.state is BatchState.RUNNING and not batch.urgent
        lately = self._cycles.started_lately(batch.id, timing.poll / 2, now=bool(starts))
        return dispatched, busy_pause(open_runs, len(starts), timing, lately=lately) if busy else None

    async def _note_cycle(
        self, conn: Connection, batch: Batch, seen: Window, started: list[int], *, first: bool
    ) -> int:
        """Keeps the batch's pace, and returns how many times as long as usual it is to rest."""
        running = batch.state is BatchState.RUNNING and not batch.settings.economy
        # Most small batches end before a rate could be shown.
        if running and not (batch.urgent and first) and self._cycles.count_is_due(batch.id):
            await paces.note(conn, batch.id, await window.open_count(conn, batch.id))
        if not batch.urgent:
            return 1
        crowd = self._cycles.crowd(batch.id, running=running and bool(seen.runs))
        all_going = all(run.id in started or (run.advancing and not run.gathering) for run in seen.runs)
        if running and seen.runs and all_going and not seen.backlog:
            self._comparisons.expect_end(batch)
            return max(crowd, ONLY_WAITING)
        return crowd

    async def _free_orphans(self, batch: Batch, mark: str) -> None:
        """Has the next cycle start a line again whose workflow was cancelled, terminated or never its own."""
        context = self.context
        async with context.database.begin() as conn:
            seconds = SILENT_POLLS * batch.settings.timing.poll
            silent = await window.take_silent(conn, batch.id, seconds, MAX_ASKED)
        holders = await asyncio.gather(
            *(holder(context.client, run.workflow_id, mark, context.task_queue) for run in silent)
        )
        for run, found in zip(silent, holders, strict=True):
            if found is not Holder.WE:
                free_id = own_id(run.workflow_id, mark) if found is Holder.OTHERS else run.workflow_id
                async with context.database.begin() as conn:
                    await window.forget_start(conn, run, free_id)


def status_of(batch: Batch) -> BatchStatus:
    return BatchStatus(
        batch_id=batch.id,
        state=batch.state,
        reason=batch.reason,
        advice=advise_on(batch.kind, batch.state, batch.reason, batch.error),
        cost_usd=float(batch.spent_usd),
        budget_usd=None if batch.budget_usd is None else float(batch.budget_usd),
    )


async def lock_batch(conn: Connection, dispatch: Dispatch) -> tuple[Batch, Account | None]:
    try:
        batch = await batches.get(conn, dispatch.batch_id, lock=True)
    except NoResultFound:
        raise ApplicationError(
            f"There is no batch {dispatch.batch_id}.", type=INVALID, non_retryable=True
        ) from None
    if dispatch.restart:
        await window.forget_starts(conn, batch.id)
    # A resume may come before the worker with the new key is up.
    fingerprint = batch.account
    if batch.rekey and (replaced := await replaced_key(conn, batch)):
        fingerprint = replaced
        await accounts.ensure(conn, replaced)
        await batches.set_account(conn, batch.id, replaced, rekey=True)
    account = await accounts.get(conn, fingerprint) if fingerprint else None
    await hold_window(conn, batch, account, actor=ACTOR)
    if batch.rekey or (account and account.state is AccountState.PAUSED):
        batch = await batches.get(conn, batch.id)
    return batch, account


async def start_segment(context: Context, batch: Batch, start: Start, mark: str = "") -> None:
    """Starts the run's workflow, or wakes it."""
    labels = [SearchAttributePair(PROJECT, batch.project), SearchAttributePair(LOCALE, start.locale)]
    # With the default, a loaded machine runs out of time on many lines' tasks and does them twice.
    task_seconds = min(max(2 * batch.settings.timing.lease, LEAST_TASK_SECONDS), MOST_TASK_SECONDS)
    begin = partial(
        context.client.start_workflow,
        SEGMENT_WORKFLOW,
        SegmentInput(start.run_id, context.searchable),
        id=start.workflow_id,
        task_queue=context.task_queue,
        id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
        start_signal=WAKE if start.again else None,
        task_timeout=timedelta(seconds=task_seconds),
        request_eager_start=not start.again,
        memo={MARK: mark},
        priority=priority(batch),
    )
    try:
        await begin(search_attributes=TypedSearchAttributes(labels if context.searchable else []))
    except RPCError as error:
        # Each host of a cluster learns of new attributes in its own time, and a line needs no labels.
        if not (context.searchable and error.status is RPCStatusCode.INVALID_ARGUMENT):
            raise
        await begin()
