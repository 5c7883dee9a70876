"""Who may lift a pause, move a batch to another key or hold up a window. No worker runs here."""

import asyncio
from dataclasses import replace
from decimal import Decimal

import pytest

from activities.packs.claim import ready_members
from cotton.engine.states import BatchState, LineState, Reason, Step
from cotton.entries import Entry
from cotton_services import pauses, progress
from db.connection import execute
from db.engine import batches, packs, runs, window, workers
from tests.support.engine import script
from tests.support.processes import eventually_async

OTHER_KEY = "second-dummy-key"


@pytest.fixture
def engine(idle_engine):
    return idle_engine


async def do(engine, change, *args, **options):
    async with engine.database.begin() as conn:
        return await change(conn, *args, **options)


@pytest.mark.parametrize("reason", [Reason.BUDGET, Reason.WAITING])
async def test_a_persons_pause_outlasts_the_pause_that_it_found(engine, reason):
    batch = await engine.register(script(1))
    await do(engine, batches.set_state, batch.id, BatchState.PAUSED, reason)

    await engine.control.pause(batch.id, actor="test")
    await do(engine, pauses.set_budget, batch.id, Decimal(5))
    await engine.register(script(1))

    assert (await engine.batch(batch)).reason == "paused"


async def test_a_waiting_batch_that_is_ordered_again_takes_up_its_new_lines(engine):
    batch = await engine.register(script(1))
    await do(engine, batches.set_state, batch.id, BatchState.PAUSED, Reason.WAITING)

    again = await engine.register([Entry("line1", "The gate is shut.")])

    assert (again.id, again.state) == (batch.id, "running")


async def test_a_hotfix_lets_no_line_of_a_paused_batch_into_its_window(engine):
    batch = await engine.register(script(3))
    await do(engine, batches.set_state, batch.id, BatchState.PAUSED, Reason.QUOTA)

    await engine.register(script(1))

    assert await engine.value("SELECT count(*) FROM runs WHERE in_window") == 0


async def test_a_resume_frees_a_parked_line_whose_last_reply_came_late(engine):
    batch = await engine.register(script(1))
    run_id = await engine.value("SELECT id FROM runs")
    await do(engine, runs.move, [run_id], LineState.NEEDS_CREDENTIAL, Reason.QUOTA, actor="test")
    await engine.execute("UPDATE runs SET step = 'finalize'")

    await do(engine, pauses.resume_batch, batch.id, actor="test")

    assert await engine.states() == {"pending": 1}


async def test_another_key_takes_a_batch_from_a_teams_worker_only_when_its_own_has_failed(engine):
    batch = await engine.register(script(1))
    other = engine.environment(OTHER_KEY).account
    await do(engine, workers.beat, "team", batch.account, None)

    assert (await engine.register(script(1), key=OTHER_KEY)).account == batch.account
    await do(engine, pauses.pause_batch, batch.id, Reason.BUDGET, actor="test")
    await do(engine, pauses.resume_batch, batch.id, actor="test", account=other)
    assert (await engine.batch(batch)).account == batch.account

    await do(engine, pauses.pause_account, batch.account, Reason.AUTH, "HTTP 401")
    assert not (await engine.batch(batch)).rekey, "a paused batch follows no worker to a new key"
    await do(engine, pauses.resume_batch, batch.id, actor="test", account=other)
    assert (await engine.batch(batch)).account == other


async def test_a_patch_waits_for_a_batch_before_it_locks_its_runs(engine):
    """The other order deadlocks with a claim, and Postgres then fails the user's command."""
    [entry] = script(1)
    batch = await engine.register([entry])
    blocked = """SELECT count(*) FROM pg_stat_activity
                 WHERE datname = current_database() AND wait_event_type = 'Lock'"""

    async with engine.database.begin() as conn:
        await batches.get(conn, batch.id, lock=True)
        patch = asyncio.create_task(engine.register([replace(entry, text="The gate is shut.")]))
        await eventually_async(lambda: engine.value(blocked))
        await execute(conn, "SELECT FROM runs FOR NO KEY UPDATE NOWAIT")

    await patch


async def test_a_line_in_the_window_does_not_wait_for_a_pivot_line_outside_it(engine):
    batch = await engine.register(script(1), ("es", "de"), pivot="es")
    run_id = await engine.value("SELECT id FROM runs WHERE locale = 'de'")
    assert not await do(engine, ready_members, batch, run_id, Step.PIVOT)

    await do(engine, window.admit_runs, [run_id])

    assert await do(engine, ready_members, batch, run_id, Step.PIVOT)


async def test_a_file_in_the_pivots_own_language_needs_no_pivot(engine):
    batch = await engine.register(script(1), pivot="es")
    await engine.execute("UPDATE segments SET source_locale = 'es'")

    assert not await do(engine, ready_members, batch, await engine.value("SELECT id FROM runs"), Step.PIVOT)
    assert await engine.rows("SELECT step, pivot FROM runs") == [("generate", None)]


async def test_a_request_keeps_its_language_and_markup_when_the_next_one_has_others(engine):
    await engine.register([Entry("a", "[b]Run[/b], [color=red]now[/color]!")])
    run_ids = [await engine.value("SELECT id FROM runs")]
    before = await do(engine, packs.lock_members, run_ids)

    await engine.register([Entry("b", "早く来て！")], source="ja")

    assert await do(engine, packs.lock_members, run_ids) == before


async def test_a_command_says_why_a_running_batch_does_not_move(engine):
    batch = await engine.register(script(1))

    async def notice():
        return (await progress.look(engine.database, [batch.id])).notice

    assert await notice() == progress.NO_WORKER
    await do(engine, workers.beat, "team", batch.account, None)
    assert await notice() == ""
    await engine.execute("UPDATE accounts SET not_before = now() + interval '1 hour'")
    assert await notice() == progress.BUSY
