"""What an operator can do to a workflow from the Temporal UI, by mistake too."""

import asyncio
import threading
from decimal import Decimal
from functools import partial
from uuid import uuid4

import pytest
from temporalio.api.common.v1 import Payload
from temporalio.client import WorkflowFailureError
from temporalio.common import RawValue

from tests.support.engine import script
from tests.support.processes import eventually_async
from tests.workflows.test_replay import replay

NOT_JSON = RawValue(Payload(metadata={"encoding": b"json/plain"}, data="{“budget_usd”: 25}".encode()))
UNKNOWN_ENCODING = RawValue(Payload(metadata={"encoding": b"binary/other"}, data=b"?"))


async def test_wrong_arguments_fail_any_workflow_with_the_cause(engine):
    async def refused(name, arguments, cause):
        with pytest.raises(WorkflowFailureError) as failure:
            await engine.client.execute_workflow(
                name, args=arguments, id=str(uuid4()), task_queue=engine.task_queue
            )
        assert cause in failure.value.cause.message, (name, arguments)

    cases = [
        ("ReconcileDrafts", [600, 200], "one JSON object"),
        ("ReconcileDrafts", [{}, {}], "one JSON object"),
        ("ReconcileDrafts", [{"stale_seconds": 1e300}], "stale_seconds"),
        ("ReconcileDrafts", [UNKNOWN_ENCODING], "not valid JSON"),
        ("TranslateBatch", [UNKNOWN_ENCODING, 1], "not valid JSON"),
        ("TranslateBatch", [{"batch_id": 10**30}], "no batch"),
        ("TranslateSegment", [], "one JSON object"),
        ("TranslateSegment", [{"run_id": 1}, 2], "one JSON object"),
        ("TranslateSegment", [{"key": "a"}], "names no run"),
        ("TranslateSegment", [{"run_id": 12345}], "no run 12345"),
        ("TranslateSegment", [NOT_JSON], "not valid JSON"),
    ]
    await asyncio.wait_for(asyncio.gather(*(refused(*case) for case in cases)), 90)


async def test_a_malformed_signal_is_answered_and_resume_takes_a_budget(engine):
    batch = await engine.run(script(1), budget="0")
    handle = engine.workflow(batch)
    waiting = await engine.run(script(1), ("de", "fr"))
    advice = (await engine.batch(waiting)).error
    assert f"batch {batch.id}, with the workflow `{batch.workflow_id}`" in advice and "set_budget" in advice

    for name, arguments, complaint in [
        ("set_budget", [{"budget_usd": "1e-20000"}], "`set_budget` was ignored"),
        ("resume", [{"budget_usd": "lots"}], "The last `resume` was ignored"),
        ("set_budget", [b"\xff"], "`set_budget` was ignored"),
        ("set-budget", [{"budget_usd": 1}], "The signals are"),
        ("set_budget", [NOT_JSON], "`set_budget` was ignored"),
        ("pause", [UNKNOWN_ENCODING], "input of the last `pause` was ignored"),
    ]:
        await handle.signal(name, args=arguments)

        async def answered(complaint=complaint):
            return complaint in (await handle.query("status"))["advice"]

        await eventually_async(answered)
        assert (await engine.batch(batch)).budget_usd == 0

    await handle.signal("resume", {"budget_usd": 2.5})

    assert (await handle.result())["counts"]["translated"] == 1
    assert (await engine.batch(batch)).budget_usd == Decimal("2.5")
    await replay(await handle.fetch_history())


async def test_a_cancelled_request_is_told_to_ask_again_and_that_finishes_it(engine):
    asked = {"project": engine.project, "source_locale": "en", "target_locales": ["de"]}
    asked["segments"] = [{"key": "gate", "text": "The gate is open."}]
    start = partial(engine.client.start_workflow, "TranslateBatch", task_queue=engine.task_queue)
    handle = await start(asked | {"budget_usd": 0}, id=str(uuid4()))

    async def paused():
        return (await handle.query("status"))["state"] == "paused"

    await eventually_async(paused)
    await handle.cancel()

    assert (await handle.result())["state"] == "cancelled"
    advice = (await handle.query("status"))["advice"]
    assert "the same command or request takes up the rest" in advice and "cotton translate" not in advice
    again = await start(asked, id=str(uuid4()))
    assert (await again.result())["counts"]["translated"] == 1


async def test_a_batch_goes_on_when_its_lines_workflows_are_cancelled_or_terminated(idle_engine, standin):
    engine, release = idle_engine, threading.Event()
    await engine.pause_sweeps()
    await engine.start_worker()
    standin.intercept = lambda request: release.wait(60) and None
    batch = await engine.start(script(2), ("de", "fr"))

    async def leaders():
        rows = await engine.rows("SELECT workflow_id FROM runs WHERE state = 'draft'")
        return standin.requests and len(rows) == 2 and rows

    one, other = (engine.client.get_workflow_handle(row[0]) for row in await eventually_async(leaders))
    await one.cancel()
    await other.terminate()
    release.set()

    assert (await engine.rest(batch)).state == "finished"
    assert await engine.states() == {"translated": 4}
