"""Temporal refuses search attributes for a while after they are added."""

import pytest
from temporalio.client import Client

import worker
from activities.dispatch import start_segment
from activities.runtime.context import Context
from db.engine.window import Start
from tests.support.engine import script


@pytest.fixture
def client(temporal, new_namespace):
    return Client(**temporal.config() | {"namespace": new_namespace})


async def test_a_worker_starts_once_its_search_attributes_can_be_used(idle_engine, client):
    async with worker.running(idle_engine.environment(), idle_engine.database, client) as context:
        assert context.searchable
        assert (await client.count_workflows("CottonProject = 'none'")).count == 0


async def test_a_line_starts_unlabelled_where_the_attributes_are_not_known_yet(idle_engine, client):
    batch, database = await idle_engine.register(script(1)), idle_engine.database
    context = Context(database, database, client, idle_engine.task_queue, None, None, searchable=True)

    await start_segment(context, batch, Start(1, "line", "de", again=False))

    line = client.get_workflow_handle("line")
    assert (await line.describe()).status.name == "RUNNING"
    await line.terminate()
