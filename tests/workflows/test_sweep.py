"""`ReconcileDrafts`, run as the real workflow over drafts that are set up in Postgres."""

import asyncio
import socket
from dataclasses import replace
from uuid import uuid4

import pytest
from temporalio.testing import ActivityEnvironment

from activities.reconcile import Sweep
from cotton.contracts import SweepRequest
from cotton.temporal import connect
from tests.support.engine import script
from tests.support.processes import eventually_async
from workflows.reconcile import schedule_id


@pytest.fixture
async def engine(idle_engine):
    """A worker that spends on nothing, with the Schedule paused, so that only the test's sweeps act."""
    await idle_engine.pause_sweeps()
    await idle_engine.start_worker(batch_ids=())
    return idle_engine


async def keep_running(engine, workflow_id):
    """A workflow that nobody works on stays running."""
    await engine.client.start_workflow(
        "TranslateSegment", id=workflow_id, task_queue=f"{engine.task_queue}-none"
    )


async def drafts(engine, *kinds):
    """One stale draft for each (alive, attempts, has candidate), oldest first."""
    batch = await engine.register(script(len(kinds)))
    await keep_running(engine, batch.workflow_id)
    ids = [row.id for row in await engine.rows("SELECT id FROM runs ORDER BY id")]
    await engine.execute("UPDATE lines SET state = 'draft'")
    await engine.execute(
        """UPDATE runs SET state = 'draft', in_window = true, workflow_id = :project || '/' || id,
                  attempts = (CAST(:attempts AS int[]))[id - :first + 1],
                  progress_at = now() - interval '1 hour' + id * interval '1 second'""",
        project=engine.project,
        attempts=[attempts for _, attempts, _ in kinds],
        first=ids[0],
    )
    written = [id for id, (_, _, candidate) in zip(ids, kinds, strict=True) if candidate]
    await engine.execute(
        "INSERT INTO candidates (run_id, turn, text) SELECT id, 1, 'Tor' FROM runs WHERE id = ANY (:ids)",
        ids=written,
    )
    await engine.execute("UPDATE runs SET step = 'judge' WHERE id = ANY (:ids)", ids=written)
    alive = [id for id, (running, _, _) in zip(ids, kinds, strict=True) if running]
    await asyncio.gather(*(keep_running(engine, f"{engine.project}/{id}") for id in alive))
    return batch


async def sweep(engine, *request):
    return await engine.client.execute_workflow(
        "ReconcileDrafts", *request, id=str(uuid4()), task_queue=engine.task_queue
    )


def figures(result):
    return result["checked"], result["transitioned"], result["requeued"]


LIVE, TO_REVIEW, TO_CREDENTIAL, RETRY = (
    (True, 3, True),
    (False, 3, True),
    (False, 3, False),
    (False, 1, False),
)


async def test_a_cycle_of_200_checked_106_transitioned_and_2_requeued(engine):
    await drafts(
        engine, *[LIVE] * 92, *[TO_REVIEW] * 70, *[TO_CREDENTIAL] * 36, *[RETRY] * 2, *[TO_REVIEW] * 15
    )

    assert figures(await sweep(engine, {"dry_run": True})) == (200, 106, 2)
    assert await engine.states() == {"draft": 215}
    assert figures(await sweep(engine)) == (200, 106, 2)

    stored = await engine.rows("SELECT checked, to_needs_review, to_needs_credential, requeued FROM sweeps")
    assert stored == [(200, 70, 36, 2)]
    assert await engine.states() == {"draft": 109, "needs_review": 70, "needs_credential": 36}
    assert await engine.rows("SELECT DISTINCT reason, actor FROM state_log") == [
        ("attempts_exhausted", "sweep")
    ]
    assert await engine.value("SELECT count(*) FROM events") == 0
    assert await engine.value("SELECT state FROM accounts") == "open"
    for (workflow_id,) in await engine.rows("SELECT workflow_id FROM runs WHERE attempts < 3"):
        assert (await engine.client.get_workflow_handle(workflow_id).describe()).status.name == "RUNNING"


async def test_two_sweeps_at_once_change_each_row_once(engine):
    await drafts(engine, *[TO_REVIEW, TO_CREDENTIAL] * 20)

    results = await asyncio.gather(sweep(engine, {"limit": 30}), sweep(engine, {"limit": 30}))

    assert sum(result["transitioned"] for result in results) == 40
    assert await engine.rows("SELECT count(*), count(DISTINCT line_id) FROM state_log") == [(40, 40)]


async def test_200_live_third_attempts_are_left_alone_and_do_not_starve_an_orphan(engine):
    await drafts(engine, *[LIVE] * 200, TO_REVIEW)

    assert figures(await sweep(engine)) == (200, 0, 0)
    assert figures(await sweep(engine)) == (200, 1, 0)
    assert await engine.states() == {"draft": 200, "needs_review": 1}


async def test_an_unreachable_temporal_is_not_taken_for_a_dead_workflow(engine):
    await drafts(engine, TO_REVIEW)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        client = await connect(f"127.0.0.1:{unanswered.getsockname()[1]}", lazy=True)
        activities = Sweep(replace(engine.context, client=client))

        with pytest.raises(RuntimeError, match="connect"):
            await ActivityEnvironment().run(activities.sweep, "token", SweepRequest())

    assert await engine.states() == {"draft": 1}


async def test_an_orphan_of_a_paused_batch_is_set_aside_not_started(engine):
    await drafts(engine, RETRY)
    await engine.execute("UPDATE batches SET state = 'paused', reason = 'paused'")

    assert figures(await sweep(engine)) == (1, 0, 0)
    assert await engine.states() == {"pending": 1}


async def test_the_schedule_picks_up_a_batch_that_was_committed_but_never_started(engine):
    await engine.start_worker()
    batch = await engine.register(script(2))

    await engine.client.get_schedule_handle(schedule_id(engine.task_queue)).trigger()

    assert (await engine.rest(batch)).state == "finished"
    assert await eventually_async(lambda: engine.value("SELECT sum(batches_restarted) FROM sweeps")) == 1
