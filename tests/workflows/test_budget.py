"""The hard budget, pause and cancel, and batches that share lines."""

import threading
from contextlib import AsyncExitStack
from dataclasses import replace
from decimal import Decimal

import pytest

from cotton.client import Cotton
from db.connection import fetch_one
from tests.support.engine import QUICK, script
from tests.support.processes import eventually_async
from tests.support.standin_faults import UNKNOWN_OUTCOME


@pytest.fixture
def gate(standin):
    """Holds every call until it is set."""
    event = threading.Event()
    standin.intercept = lambda request: event.wait(60) and None
    yield event
    event.set()


async def test_the_budget_is_never_exceeded_and_a_new_total_carries_on(engine, standin):
    await engine.start_worker()
    standin.thinking_tokens = 1_200

    batch = await engine.run(script(20, scene_size=4), pack_size=4, budget="0.12")

    assert (batch.state, batch.reason) == ("paused", "budget")
    assert Decimal("0.06") < standin.billed_usd == batch.spent_usd <= Decimal("0.12")
    assert set(await engine.states()) == {"translated", "pending"}

    await engine.workflow(batch).signal("set_budget", {"budget": "plenty"})

    async def complained():
        return "ignored" in (await engine.workflow(batch).query("status"))["advice"]

    await eventually_async(complained)
    await engine.workflow(batch).signal("set_budget", {"budget_usd": 5})
    assert (await engine.until(batch, "finished")).budget_usd == 5
    assert sum(len(request.lines) for request in standin.requests) == 40


async def test_an_unknown_outcome_keeps_its_reservation_and_an_http_error_releases_it(engine, standin):
    standin.fail_next("server_error", *UNKNOWN_OUTCOME)

    batch = await engine.run(script(1), timing=QUICK.model_copy(update={"call_timeout": 3}))

    doubtful = await engine.rows("SELECT reserved_usd FROM calls WHERE outcome = 'unknown'")
    assert len(doubtful) == len(UNKNOWN_OUTCOME)
    assert batch.uncertain_usd == sum(row.reserved_usd for row in doubtful) and batch.reserved_usd == 0
    assert batch.spent_usd < standin.billed_usd <= batch.spent_usd + batch.uncertain_usd


async def test_a_pause_keeps_the_call_in_flight_and_makes_no_other(engine, standin, gate):
    batch = await engine.start(script(3))
    await eventually_async(lambda: standin.requests)

    await engine.workflow(batch).signal("pause")
    await engine.until(batch, "paused", "paused")
    gate.set()
    await engine.rest(batch)

    assert await engine.states() == {"pending": 3} and len(standin.requests) == 1
    await engine.control.resume(batch.id, actor="test")
    await engine.rest(batch)
    assert await engine.states() == {"translated": 3} and len(standin.requests) == 2


async def test_a_call_keeps_its_lease_while_other_work_holds_every_connection(engine, standin, gate):
    await engine.start(script(1), timing=QUICK.model_copy(update={"lease": 4}))
    await eventually_async(lambda: standin.requests)

    async with AsyncExitStack() as held:
        conn, *_ = [await held.enter_async_context(engine.database.connect()) for _ in range(15)]

        async def lease():
            return (await fetch_one(conn, "SELECT max(lease_until) FROM calls"))[0]

        async def renewed():
            return await lease() > before

        before = await lease()
        await eventually_async(renewed)


async def test_a_later_batch_takes_up_the_turns_of_a_cancelled_one(engine, standin, gate):
    batch = await engine.start(script(3))
    await eventually_async(lambda: standin.requests)
    handle = Cotton(engine.client).batch(batch.workflow_id)

    await handle.cancel()
    await engine.until(batch, "cancelled")
    gate.set()

    result = await handle.result()
    assert (result.state, result.counts["pending"]) == ("cancelled", 3)
    assert (await engine.run(script(3))).id != batch.id
    assert await engine.states() == {"translated": 3} and len(standin.requests) == 2


async def test_a_second_batch_waits_for_the_same_lines_instead_of_paying_again(engine, standin, gate):
    first = await engine.start(script(2))
    await eventually_async(lambda: standin.requests)
    second = await engine.start(script(2), ("de", "fr"))
    gate.set()

    assert (await engine.rest(second)).state == "finished"
    assert await engine.states() == {"translated": 4}
    assert len(standin.requests) == 4 and (await engine.batch(first)).spent_usd > 0


async def test_a_second_batch_does_not_lift_the_first_ones_pause(engine, standin):
    first = await engine.run(script(2), budget="0")

    second = await engine.run(script(2), ("de", "fr"))

    assert (second.state, second.reason) == ("paused", "waiting")
    assert {request.task["target_locale"] for request in standin.requests} == {"fr"}
    await engine.control.resume(first.id, actor="test", budget_usd=Decimal(1))
    await engine.rest(first)
    await engine.control.start(second.id)
    await engine.until(second, "finished")


async def test_a_result_for_an_older_source_is_paid_for_and_changes_nothing(engine, standin, gate):
    standin.translate = lambda line, task: f"DE {line['source']}"
    [entry] = script(1)
    await engine.start([entry])
    await eventually_async(lambda: standin.requests)

    batch = await engine.start([replace(entry, text="The gate is shut.")])
    gate.set()
    await engine.rest(batch)

    assert (await engine.lines())["line1"].text == "DE The gate is shut."
    assert await engine.value("SELECT count(*) FROM candidates") == 1
    assert await engine.value("SELECT sum(spent_usd) FROM batches") == standin.billed_usd
