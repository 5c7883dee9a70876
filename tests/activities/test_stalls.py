"""A reply that arrives is kept, whatever became of its lease and its activity."""

import asyncio
import signal
import sys
import threading
from dataclasses import replace

import pytest
from temporalio.testing import ActivityEnvironment

from activities.lock_and_start import LockAndStart
from activities.packs.claim import claim
from activities.packs.settle import abandon, settle
from activities.queues import Turns
from cotton.payloads import Attempt, Turn
from cotton_model.exchange import Failure, Fault, Reply, Usage
from db.engine import calls, runs, workers
from tests.support.engine import QUICK, script
from tests.support.processes import ROOT, Cotton, eventually_async


async def draft(engine):
    """A draft that no workflow works on."""
    await engine.pause_sweeps()
    await engine.start_worker(batch_ids=[0])
    batch = await engine.register(script(1))
    run_id = await engine.value("SELECT id FROM runs")
    await ActivityEnvironment().run(LockAndStart(engine.context).lock_and_start, Attempt(run_id, "a", "w"))
    return batch, run_id


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
async def test_a_worker_that_stalls_in_every_call_pays_for_each_once(idle_engine, standin, cotton):
    engine, gate = idle_engine, threading.Semaphore(0)
    standin.intercept = lambda request: gate.acquire(timeout=90) and None

    async def timed_out():
        line = engine.client.get_workflow_handle(await engine.value("SELECT max(workflow_id) FROM runs"))
        pending = (await line.describe()).raw_description.pending_activities
        lapsed = await engine.value("SELECT bool_and(lease_until < now()) FROM calls WHERE outcome IS NULL")
        return lapsed and all(activity.attempt > 1 for activity in pending)

    with Cotton(cotton.folder, cotton.env, command=(sys.executable, str(ROOT / "worker.py"))) as launcher:
        process = launcher.spawn()
        await eventually_async(lambda: "worker started" in process.stderr)
        batch = await engine.start(script(3), timing=QUICK.model_copy(update={"lease": 1.5}))
        for kind in ("translate", "judge"):
            await eventually_async(lambda kind=kind: standin.asked(kind))
            process.send_signal(signal.SIGSTOP)
            gate.release()
            await eventually_async(timed_out)
            process.send_signal(signal.SIGCONT)
        batch = await engine.rest(batch)
        assert "Warning:" not in process.stderr

    assert await engine.states() == {"translated": 3} and len(standin.requests) == 2
    assert (batch.spent_usd, batch.reserved_usd, batch.uncertain_usd) == (standin.billed_usd, 0, 0)


async def test_a_call_outlives_its_cancelled_activity_and_is_not_made_again(idle_engine, standin):
    engine, release = idle_engine, threading.Event()
    standin.intercept = lambda request: release.wait(90) and None
    batch, run_id = await draft(engine)
    environment = ActivityEnvironment()
    environment.info = replace(environment.info, is_local=False)

    def generate():
        return environment.run(Turns(engine.context).generate, Turn(run_id, 1))

    first = asyncio.create_task(generate())
    await eventually_async(lambda: standin.requests)
    first.cancel()
    await asyncio.wait([first])
    await engine.execute("UPDATE calls SET lease_until = now() - interval '1 minute'")

    assert (await generate()).status == "wait"
    release.set()
    await engine.stop_workers()

    batch = await engine.batch(batch)
    assert await engine.value("SELECT count(*) FROM candidates") == len(standin.requests) == 1
    assert (batch.spent_usd, batch.reserved_usd, batch.uncertain_usd) == (standin.billed_usd, 0, 0)


async def test_of_calls_that_were_taken_over_the_first_reply_wins_and_each_is_booked(idle_engine):
    engine = idle_engine
    batch, run_id = await draft(engine)
    call_ids = []
    for _ in range(4):
        if call_ids:
            await abandon(engine.database, call_ids[-1])
        async with engine.database.begin() as conn:
            progress = (await runs.get(conn, run_id)).progress
            call_ids.append((await claim(conn, run_id, progress, batch.account)).call_id)

    async def answer(index, outcome):
        async with engine.database.begin() as conn:
            return await settle(conn, call_ids[index], outcome)

    dollar = Usage(500_000, 0)
    await answer(0, Failure(Fault.BUSY, "HTTP 529"))
    await answer(1, Reply("cut", dollar))
    assert await engine.rows("SELECT call_id, bad_replies FROM runs") == [(call_ids[3], 0)]
    await answer(2, Reply("complete", dollar, {0: "Das Tor 1 ist offen."}))
    batch = await answer(3, Reply("complete", dollar, {0: "Tor 1 steht offen."}))

    assert await engine.rows("SELECT text FROM candidates") == [("Das Tor 1 ist offen.",)]
    assert (batch.spent_usd, batch.reserved_usd, batch.uncertain_usd) == (3, 0, 0)


@pytest.mark.parametrize(
    ("silent", "back", "lapses"),
    [(["holder", "other"], "other", False), (["holder"], "other", True), (["holder", "other"], "new", True)],
    ids=["Postgres was away", "the holder died", "all died"],
)
async def test_a_lease_runs_only_while_postgres_can_be_reached(idle_engine, silent, back, lapses):
    engine = idle_engine
    batch, run_id = await draft(engine)
    await engine.stop_workers()
    async with engine.database.begin() as conn:
        call_id = (await claim(conn, run_id, (await runs.get(conn, run_id)).progress, batch.account)).call_id
        for name in ("holder", "other"):
            await workers.beat(conn, name, batch.account, None)
    await engine.execute("UPDATE calls SET lease_until = lease_until - interval '5 min'")
    await engine.execute(
        "UPDATE workers SET seen_at = seen_at - interval '5 min' WHERE id = ANY (:ids)", ids=silent
    )

    async with engine.database.begin() as conn:
        assert lapses or not await calls.lapsed(conn)
        await workers.beat(conn, back, batch.account, None)
        assert await calls.lapsed(conn) == [call_id] * lapses
