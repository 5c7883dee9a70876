"""Two databases on one Temporal namespace."""

from contextlib import asynccontextmanager

import pytest

from cotton.errors import CottonError
from cotton_services import ownership
from db.connection import open_database
from db.engine.identity import database_mark
from tests.support.engine import open_engine, script
from tests.support.processes import eventually_async
from tests.support.servers import new_database


@asynccontextmanager
async def rival(engine, postgres_url, task_queue, **options):
    """The same project in another database."""
    with new_database(postgres_url, **options) as url:
        async with (
            open_database(url) as database,
            open_engine(database, engine.client, task_queue, engine.project, engine.base_url) as other,
        ):
            yield other


async def test_a_queue_is_refused_until_its_database_has_left_it(idle_engine, postgres_url, monkeypatch):
    engine = idle_engine
    await engine.pause_sweeps()
    await engine.start_worker()
    paused = await engine.run(script(1), budget="0")
    async with rival(engine, postgres_url, engine.task_queue) as other:
        monkeypatch.setattr(ownership, "PROBE_SECONDS", 60)
        with pytest.raises(CottonError, match=r"another database, which has a worker up.*COTTON_TASK_QUEUE"):
            await other.start_worker()

        await engine.stop_workers()
        monkeypatch.setattr(ownership, "PROBE_SECONDS", 1)
        batch = await other.register(script(2))
        with pytest.raises(CottonError, match="has workflows open") as refusal:
            await other.control.start(batch.id)

        async for found in engine.client.list_workflows(str(refusal.value).rpartition(": ")[2]):
            if await ownership.holder(engine.client, found.id, "") is ownership.Holder.WE:
                await engine.client.get_workflow_handle(found.id).terminate()
        await other.start_worker()
        await other.control.start(batch.id)

        done = await other.until(batch, "finished")
        assert done.workflow_id == paused.workflow_id and await other.states() == {"translated": 2}


async def test_a_copy_on_another_queue_leaves_the_originals_workflows_alone(engine, postgres_url, standin):
    """As a restored backup does, the copy has the very ids of workflows that are open."""
    standin.fail_next("no_credit")
    batch = await engine.run(script(1))
    line_id = await engine.value("SELECT workflow_id FROM runs")
    line = engine.client.get_workflow_handle(line_id)

    async def parked():
        return (await line.query("status"))["state"] == "needs_credential"

    await eventually_async(parked)
    await engine.stop_workers()
    await engine.database.dispose()

    async with rival(
        engine, postgres_url, f"{engine.task_queue}-b", template=engine.database.url.database
    ) as copy:
        await copy.start_worker()
        assert await copy.control.resume(batch.id, actor="test")

        done = await copy.until(batch, "finished")
        async with copy.database.begin() as conn:
            mark = await database_mark(conn)
        assert done.workflow_id == f"{batch.workflow_id}@{mark}" and not done.from_service
        assert await copy.value("SELECT workflow_id FROM runs") == f"{line_id}@{mark}"
        assert await copy.states() == {"translated": 1}

    assert await engine.states() == {"needs_credential": 1}
    for handle in (line, engine.workflow(batch)):
        assert (await handle.describe()).status.name == "RUNNING"
