"""Opening a batch, and what it does about lines that another batch is already working on."""

from collections.abc import Sequence
from dataclasses import replace

from cotton.engine.advice import advise, awaited
from cotton.engine.policy import plan_packs, split_twins
from cotton.engine.settings import BatchSettings
from cotton.engine.specs import BatchSpec, RunSpec
from cotton.engine.states import BatchState, LineState, Reason
from cotton.engine.window import URGENT_LINES
from cotton_services.pauses import keeps_account
from cotton_services.task_queues import has_worker
from db.connection import Connection
from db.engine import accounts, batches, remainders, runs, window
from db.engine.batches import Batch


def _same_work(one: BatchSettings, other: BatchSettings) -> bool:
    return (one.model, one.judge_model, one.pivot) == (other.model, other.judge_model, other.pivot)


async def open_batch(conn: Connection, spec: BatchSpec, wanted: Sequence[RunSpec]) -> Batch:
    """The batch for a spec: an unfinished one for the same work, or a new one. Nothing is started."""
    key = spec.idempotency_key
    if key and (earlier := await batches.with_key(conn, spec.project_id, key)):
        return earlier
    if spec.account:
        await accounts.ensure(conn, spec.account)
    unfinished = [] if key else await batches.lock_with_scope(conn, spec)
    joined = next((batch for batch in unfinished if _same_work(batch.settings, spec.settings)), None)
    if joined:
        await _join(conn, joined, spec)
    batch_id = joined.id if joined else await batches.create(conn, spec, urgent=len(wanted) <= URGENT_LINES)

    fresh = await _claim_lines(conn, batch_id, spec, wanted)
    pivot = None if spec.settings.pseudo else spec.settings.pivot
    # The pivot locale goes first, since the others are made from it.
    fresh.sort(key=lambda line: line.locale != pivot)
    packs, twins = (plan_packs(lines, spec.settings.pack_size) for lines in split_twins(fresh, pivot))
    await runs.create(conn, batch_id, packs, pivot, actor=spec.actor, twins=twins)
    if not wanted and not joined:
        await batches.set_state(conn, batch_id, BatchState.FINISHED)
    return await batches.get(conn, batch_id)


async def _join(conn: Connection, batch: Batch, spec: BatchSpec) -> None:
    if batch.reason is Reason.WAITING:
        # The pause is another batch's. This one waits again once it has done its own lines.
        await batches.set_state(conn, batch.id, BatchState.RUNNING)
    if await keeps_account(conn, batch):
        spec = replace(spec, account=batch.account)
    await batches.update_spec(conn, batch.id, spec)


async def _claim_lines(
    conn: Connection, batch_id: int, spec: BatchSpec, wanted: Sequence[RunSpec]
) -> list[RunSpec]:
    """Returns the lines that need a new run, having closed the runs that these replace."""
    few = len(wanted) <= URGENT_LINES
    rows = await (
        runs.open_for(conn, [line.line_id for line in wanted])
        if few
        else runs.open_on(conn, spec.file_ids, spec.locales)
    )
    open_runs = {row.line_id: row for row in rows}
    owners = {id: await batches.get(conn, id, lock=True) for id in sorted({row.batch_id for row in rows})}
    alike = {id for id, owner in owners.items() if _same_work(owner.settings, spec.settings)}
    fresh: list[RunSpec] = []
    replaced: dict[int, list[int]] = {}
    shared: dict[int, list[int]] = {}
    for line in wanted:
        run = open_runs.get(line.line_id)
        same = run and run.batch_id in alike and (run.inputs, run.proposal) == (line.inputs, line.proposal)
        if run and same and not line.redo:
            shared.setdefault(run.batch_id, []).append(run.id)
            continue
        fresh.append(line)
        if run:
            replaced.setdefault(run.batch_id, []).append(line.line_id)

    for owner_id, line_ids in replaced.items():
        await runs.supersede(conn, line_ids, reason="new_run", actor=spec.actor)
        await _finish_if_emptied(conn, owner_id, batch_id)
    for owner_id, run_ids in shared.items():
        if owner_id == batch_id:
            continue
        if await _is_abandoned(conn, owners[owner_id]):
            await _adopt(conn, run_ids, batch_id, spec.actor)
            await _finish_if_emptied(conn, owner_id, batch_id)
        elif few and owners[owner_id].state is BatchState.RUNNING:
            # A hotfix waits for these runs, but not for the rest of their batch.
            await window.admit_runs(conn, run_ids)
    return fresh


async def _finish_if_emptied(conn: Connection, owner_id: int, successor_id: int) -> None:
    if owner_id != successor_id and not await window.open_count(conn, owner_id):
        await batches.set_state(conn, owner_id, BatchState.FINISHED)


async def _is_abandoned(conn: Connection, batch: Batch) -> bool:
    """Cancelled, or interrupted. A pause is not: taking its lines would lift it."""
    return batch.ended or (batch.state is BatchState.RUNNING and not await has_worker(conn, batch))


async def _adopt(conn: Connection, run_ids: Sequence[int], batch_id: int, actor: str) -> None:
    await remainders.note_handover(conn, run_ids, batch_id)
    await runs.adopt(conn, run_ids, batch_id)
    parked = await window.idle_runs(conn, batch_id, [LineState.NEEDS_CREDENTIAL])
    await runs.move(conn, sorted(set(parked) & set(run_ids)), LineState.PENDING, "new_batch", actor=actor)


async def finish_or_wait(conn: Connection, batch: Batch) -> None:
    """Finishes a locked batch with no open run, unless another batch still has some of its lines."""
    waited_for: list[Batch] = []
    waiting = batch.state is BatchState.RUNNING or batch.reason is Reason.WAITING
    for owner_id, run_ids in (await window.held_elsewhere(conn, batch.id)).items():
        owner = await batches.get(conn, owner_id)
        if not _same_work(owner.settings, batch.settings):
            continue
        waited_for.append(owner)
        if waiting and await _is_abandoned(conn, owner) and await has_worker(conn, batch):
            await _adopt(conn, run_ids, batch.id, batch.actor)
    if not waited_for:
        await batches.set_state(conn, batch.id, BatchState.FINISHED)
    elif waiting and all(owner.state is BatchState.PAUSED for owner in waited_for):
        first = waited_for[0]
        cause = awaited(first.id, first.workflow_id, advise(first.state, first.reason, first.error))
        await batches.set_state(conn, batch.id, BatchState.PAUSED, Reason.WAITING, cause)
    elif waiting:
        await batches.set_state(conn, batch.id, BatchState.RUNNING)
