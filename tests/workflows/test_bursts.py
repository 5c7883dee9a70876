"""Many requests at once, and an account that has to find its limits."""

import asyncio
from collections import Counter
from functools import partial

import pytest

from activities.runtime import cycles
from cotton_services import across, api_keys, summary
from db.locks import lock_script
from db.script import projects
from tests.support.engine import script
from tests.support.processes import eventually_async
from tests.support.standin_limits import Limiter
from tests.workflows.test_service import request, translate


def one_line(engine, key, **changes):
    return request(engine, segments=[{"key": key, "text": f"The gate {key} is open."}], **changes)


async def test_a_burst_that_is_held_up_lets_another_project_by_and_pays_once(engine, standin):
    async with engine.database.begin() as conn:
        project_id = await projects.ensure(conn, engine.project)

    async with engine.database.begin() as conn:
        await lock_script(conn, project_id)
        # More than the worker has connections.
        burst = [
            await engine.client.start_workflow(
                "TranslateBatch",
                one_line(engine, f"k{n}"),
                id=f"{engine.project}/{n}",
                task_queue=engine.task_queue,
            )
            for n in range(18)
        ]
        other = await asyncio.wait_for(translate(engine, one_line(engine, "lone", project="other")), 60)
    results = await asyncio.gather(*(handle.result() for handle in burst))

    assert [result["counts"]["translated"] for result in (other, *results)] == [1] * 19
    paid = Counter((one.kind, text) for one in standin.requests for text in one.sources)
    assert len(paid) == paid.total() == 2 * 19


async def test_a_worker_stops_although_a_request_is_waiting_for_another(idle_engine, monkeypatch):
    engine, asked, ask = idle_engine, asyncio.Event(), api_keys.account_for_service

    async def noting(database):
        asked.set()
        return await ask(database)

    monkeypatch.setattr(api_keys, "account_for_service", noting)
    await engine.start_worker(batch_ids=[0])
    handle = await engine.client.start_workflow(
        "TranslateBatch", one_line(engine, "late"), id=engine.project, task_queue=engine.task_queue
    )
    await asked.wait()

    stopping = asyncio.create_task(engine.stop_workers())
    stopped, _ = await asyncio.wait([stopping], timeout=45)
    await engine.start_worker()
    await handle.signal("wake")

    assert stopped and (await handle.result())["counts"]["translated"] == 1


async def test_a_bursts_lines_are_compared_with_one_another_before_their_requests_end(engine, standin):
    words = iter(["Tor", "Gatter", "Portal", "Gitter", "Törchen", "Burgtor"])
    standin.translate = lambda line, task: f"Öffne das {next(words)}."
    asked = [request(engine, segments=[{"key": f"k{n}", "text": "Open the gate."}]) for n in range(6)]
    start = partial(engine.client.execute_workflow, "TranslateBatch", task_queue=engine.task_queue)

    await asyncio.gather(*(start(one, id=f"{engine.project}/{n}") for n, one in enumerate(asked)))

    assert await engine.value("SELECT count(*) FROM findings_across WHERE check_id = 'inconsistent'") == 5


async def test_only_small_batches_without_open_runs_are_compared_together(engine, monkeypatch):
    monkeypatch.setattr(across, "_FEW", 2)
    first, second, grown = [await engine.run(script(n), file=f"{at}") for at, n in enumerate((2, 2, 3))]
    await engine.execute("UPDATE segments SET text = 'Open.'")
    await engine.execute("UPDATE lines SET made_from_source = 'Open.', text = 'Auf ' || id")
    await engine.stop_workers()
    going = await engine.register(script(2), file="going")
    last = "id = (SELECT max(id) FROM runs)"
    await engine.execute(f"UPDATE runs SET state = 'superseded', closed_at = now() WHERE {last}")

    ids = [batch.id for batch in (first, second, grown, going)]
    spent = await across.compare_ended(engine.database, first.project_id, ids)

    assert spent == {first.id: first.spent_usd, second.id: second.spent_usd}
    assert await engine.value("SELECT count(*) FROM findings_across WHERE check_id = 'inconsistent'") == 6


@pytest.mark.parametrize(("segments", "local"), [(1, True), (51, False)])
async def test_only_a_small_requests_cycles_are_local_activities(engine, segments, local):
    texts = [{"key": str(n), "text": f"The gate {n} is open."} for n in range(segments)]
    asked = request(engine, segments=texts, target_locales=["de", "fr"])
    handle = await engine.client.start_workflow(
        "TranslateBatch", asked, id=engine.project, task_queue=engine.task_queue
    )

    assert (await handle.result())["counts"]["translated"] == 2 * segments
    first_run = engine.client.get_workflow_handle(handle.id, run_id=handle.result_run_id)
    events = (await first_run.fetch_history()).events
    assert any(one.HasField("activity_task_scheduled_event_attributes") for one in events) is not local


async def test_calls_keep_to_the_limit_in_the_headers_and_the_status_has_their_pace(
    idle_engine, standin, monkeypatch
):
    engine = idle_engine
    monkeypatch.setattr(cycles, "SAMPLE_SECONDS", 0.2)
    await engine.start_worker()
    standin.limiter = Limiter({"requests": 240}, seconds=2)
    batch = await engine.start(script(12, scene_size=1), pack_size=1)

    async def pace():
        async with engine.database.begin() as conn:
            return (await summary.of_project(conn, await projects.find(conn, engine.project))).pace

    going = await eventually_async(pace)

    assert going.lines_per_second > 0 and going.seconds_left > 0
    assert (await engine.rest(batch)).state == "finished" and await pace() is None
    [learned] = (await engine.value("SELECT allowances FROM accounts")).values()
    assert learned["rates"]["requests"]["per_minute"] == 240 and standin.limiter.refused == 0
