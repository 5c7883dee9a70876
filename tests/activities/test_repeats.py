"""Every activity, run twice, leaves the same rows and makes no second call."""

from dataclasses import replace

from temporalio.testing import ActivityEnvironment

from activities.finalize import Finalize
from activities.lock_and_start import LockAndStart
from activities.packs.claim import claim
from activities.packs.settle import abandon_lapsed, settle
from activities.queues import Turns
from cotton.payloads import Attempt, Finish, Turn
from cotton_model.exchange import Reply, Usage
from db.engine import runs
from tests.support.engine import script

TABLES = ["lines", "state_log", "runs", "calls", "shares", "candidates", "judgments", "citations", "events"]


async def snapshot(engine):
    return {
        table: await engine.rows(f"SELECT to_jsonb(t) - 'progress_at' FROM {table} t") for table in TABLES
    }


async def prepared(engine):
    """A registered line that no workflow works on, and a worker's context with a model client."""
    await engine.pause_sweeps()
    await engine.start_worker(batch_ids=[0])
    batch = await engine.register(script(1))
    return batch, await engine.value("SELECT id FROM runs")


async def test_each_activity_twice(idle_engine, standin):
    engine = idle_engine
    note = {"quote": "Tor", "explanation": "Stiff.", "category": "voice", "severity": "minor"}
    standin.judge = lambda line, task: {"findings": [note]}
    batch, run_id = await prepared(engine)
    context = engine.context
    environment = ActivityEnvironment()
    environment.info = replace(environment.info, is_local=False)

    for activity, payload in [
        (LockAndStart(context).lock_and_start, Attempt(run_id, "first", "workflow")),
        (Turns(context).generate, Turn(run_id, 1)),
        (Turns(context).judge, Turn(run_id, 1)),
        (Finalize(context).finalize, Finish(run_id, batch.project_id, None)),
    ]:
        before = await snapshot(engine)
        first = await environment.run(activity, payload)
        once = await snapshot(engine)
        assert await environment.run(activity, payload) == first
        assert before != once == await snapshot(engine)

    assert len(standin.requests) == 2 and len(once["citations"]) == 1
    assert await engine.rows("SELECT state, attempts FROM runs") == [("translated", 1)]


async def test_a_reply_that_outlives_its_lease_is_kept_and_counted_once(idle_engine):
    engine = idle_engine
    batch, run_id = await prepared(engine)
    await ActivityEnvironment().run(
        LockAndStart(engine.context).lock_and_start, Attempt(run_id, "first", "w")
    )
    async with engine.database.begin() as conn:
        claimed = await claim(conn, run_id, (await runs.get(conn, run_id)).progress, batch.account)
    await engine.execute("UPDATE calls SET lease_until = now() - interval '1 second'")

    await abandon_lapsed(engine.database)
    assert (await engine.batch(batch)).uncertain_usd > 0
    for _ in range(2):
        async with engine.database.begin() as conn:
            await settle(
                conn, claimed.call_id, Reply("complete", Usage(500_000, 0), {0: "Das Tor 1 ist offen."})
            )

    batch = await engine.batch(batch)
    assert (batch.spent_usd, batch.reserved_usd, batch.uncertain_usd) == (1, 0, 0)
    assert await engine.rows("SELECT step, cost_usd FROM runs") == [("judge", 1)]
