"""Quota and authentication pauses, rate limits, outages and a wrong model."""

import threading

import pytest
from temporalio.api.sdk.v1 import WorkflowMetadata

from cotton.engine.settings import Limits
from tests.support.engine import QUICK, script
from tests.support.processes import DUMMY_KEY, eventually_async
from tests.support.standin_faults import AUTH, QUOTA, overloaded, rate_limit


async def test_every_account_failure_pauses_and_each_resume_costs_one_request(engine, standin):
    faults = [*AUTH, *QUOTA]
    standin.fail_next(*faults)
    batch = await engine.start(script(6, scene_size=2), pack_size=2)

    for asked, fault in enumerate(faults, 1):
        await eventually_async(lambda asked=asked: len(standin.requests) >= asked)
        paused = await engine.until(batch, "paused", "auth" if fault in AUTH else "quota")
        assert await engine.states() == {"needs_credential": 6}
        assert len(standin.requests) == asked and paused.reserved_usd == paused.uncertain_usd == 0
        await engine.workflow(batch).signal("resume")

    await engine.until(batch, "finished")
    assert await engine.states() == {"translated": 6}
    assert await engine.value("SELECT state FROM accounts") == "open"


async def test_a_pause_is_findable_explained_and_not_lifted_by_ordering_again(engine, standin):
    standin.fail_next(None, "no_credit")
    batch = await engine.run(script(3))

    again = await engine.run(script(3))
    other = await engine.run(script(1), file="other")

    assert (again.id, again.state, other.state, other.reason) == (batch.id, "paused", "paused", "quota")
    assert len(standin.requests) == 2

    async def found():
        query = f"CottonProject = '{engine.project}' AND CottonLocale = 'de' AND CottonReason = 'quota'"
        kinds = {workflow.workflow_type async for workflow in engine.client.list_workflows(query)}
        return kinds == {"TranslateBatch", "TranslateSegment"}

    await eventually_async(found)
    assert "`resume`" in (await engine.workflow(batch).query("status"))["advice"]

    await engine.control.resume(batch.id, actor="test")
    await engine.rest(batch)
    assert len(standin.asked("translate")) == 1, "the stored candidates are judged, not made again"
    assert await engine.states() == {"translated": 3, "pending": 1}


async def test_resume_on_a_line_resumes_that_line_alone(engine, standin):
    standin.fail_next("spend_cap")
    batch = await engine.run(script(3))
    line = engine.client.get_workflow_handle(await engine.value("SELECT max(workflow_id) FROM runs"))
    await line.signal("set_budget", {"budget_usd": 5})
    shown = await line.query("__temporal_workflow_metadata", result_type=WorkflowMetadata)
    assert "A line takes only `resume`" in shown.current_details

    await line.signal("resume")

    assert (await line.result())["state"] == "translated"
    assert await engine.states() == {"translated": 1, "needs_credential": 2}
    assert (await engine.batch(batch)).state == "paused"


async def test_a_replaced_key_is_taken_up_by_a_resume_and_not_before(engine, standin):
    standin.bad_keys.add(DUMMY_KEY)
    batch = await engine.run(script(3))
    await engine.stop_workers()
    await engine.start_worker("second-dummy-key")
    await engine.control.start(batch.id)
    assert (await engine.workflow(batch).query("status"))["reason"] in ("auth", None)
    assert len(standin.requests) == 1

    await engine.workflow(batch).signal("resume")

    await engine.until(batch, "finished")
    assert [request.key for request in standin.requests] == [DUMMY_KEY, *["second-dummy-key"] * 2]


async def test_a_foreground_worker_spends_on_its_own_batch_alone(idle_engine, standin):
    engine = idle_engine
    theirs = await engine.start(script(2, prefix="theirs"), file="theirs")
    mine = await engine.start(script(2, prefix="mine"), file="mine")

    await engine.start_worker(batch_ids=[mine.id])

    assert (await engine.rest(mine)).state == "finished"
    assert (await engine.workflow(theirs).query("status"))["state"] == "running"
    assert not any("theirs" in source for request in standin.requests for source in request.sources)


async def test_rate_limits_and_overloads_use_no_attempt_and_slow_the_account(engine, standin):
    standin.fail_next("overloaded_bare", *[rate_limit(0.05), overloaded(0.05)] * 5)

    batch = await engine.run(script(2))

    assert batch.state == "finished" and batch.uncertain_usd == 0
    assert await engine.rows("SELECT DISTINCT state, attempts, turn FROM runs") == [("translated", 1, 1)]
    assert await engine.value("SELECT concurrency FROM accounts") < 8


async def test_concurrency_is_a_limit_for_all_workers_and_a_hotfix_goes_ahead(engine, standin):
    await engine.start_worker()
    standin.latency = 0.1
    limits = Limits(concurrency=2)
    bulk = await engine.start(script(120, scene_size=2), pack_size=2, limits=limits)
    await eventually_async(lambda: len(standin.requests) >= 4)

    hotfix = await engine.run(script(5, prefix="fix"), file="hotfix", limits=limits)
    await engine.control.cancel(bulk.id, actor="test")

    assert hotfix.state == "finished" and (await engine.states())["pending"] > 40
    assert standin.peak_concurrency <= 2


async def test_an_outage_holds_the_batch_without_using_attempts(engine, standin):
    up = threading.Event()
    standin.intercept = lambda request: None if up.is_set() else "unavailable"
    batch = await engine.start(script(8, scene_size=4), pack_size=4)

    await engine.until(batch, "running", "outage")
    await eventually_async(lambda: len(standin.requests) >= 8)
    up.set()

    assert (await engine.rest(batch)).state == "finished"
    assert await engine.states() == {"translated": 8}
    assert await engine.value("SELECT max(attempts) FROM runs") <= 2


@pytest.mark.parametrize(("step", "state"), [("translate", "needs_credential"), ("judge", "needs_review")])
async def test_a_line_that_always_fails_uses_three_attempts_and_spares_its_pack(engine, standin, step, state):
    standin.intercept = lambda r: (
        (r.kind == step and "line1" in [x["key"] for x in r.lines] and "server_error") or None
    )

    batch = await engine.run(script(4), timing=QUICK.model_copy(update={"parked_poll": 600}))

    line = (await engine.lines())["line1"]
    assert (line.state, line.reason) == (state, "attempts_exhausted")
    assert (await engine.states())["translated"] == 3
    assert await engine.value("SELECT state FROM accounts") == "open"
    if state == "needs_credential":
        assert (batch.state, batch.reason) == ("paused", "attempts_exhausted") and "500" in batch.error
        standin.intercept = lambda request: None
        workflow_id = await engine.value("SELECT workflow_id FROM runs WHERE closed_at IS NULL")
        await engine.client.get_workflow_handle(workflow_id).signal("resume")
        await engine.until(batch, "finished")


async def test_a_wait_between_two_tries_does_not_start_their_count_again(engine, standin):
    standin.fail_next(*["server_error", rate_limit(0)] * 3)

    await engine.run(script(1))

    assert await engine.rows("SELECT state, attempts FROM runs") == [("translated", 2)]


async def test_a_wrong_model_pauses_the_batch_and_the_right_one_takes_over(engine, standin):
    standin.fail_next("unknown_model")
    wrong = await engine.run(script(4), model="claude-opus-5")
    assert (wrong.state, wrong.reason, await engine.states()) == ("paused", "config", {"pending": 4})

    await engine.run(script(4))

    assert await engine.states() == {"translated": 4}
    assert (await engine.batch(wrong)).state == "finished"


async def test_one_rejection_for_every_line_pauses_the_batch(engine, standin):
    standin.intercept = lambda request: "bad_request"

    batch = await engine.run(script(10, scene_size=1), pack_size=1)

    assert (batch.state, batch.reason) == ("paused", "config")

    async def every_line_waits():
        return await engine.states() == {"pending": 10}

    # A line that was starting as the batch paused is a draft for a moment.
    await eventually_async(every_line_waits)
