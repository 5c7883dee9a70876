"""The game is translated once by the real engine. Each test gets its own copy of that database."""

import asyncio
import secrets

import pytest

from cotton.temporal import connect
from db.connection import open_database
from review.app import create_app
from review.server import address_of, listen, serving
from tests.review import game
from tests.support.engine import open_engine
from tests.support.servers import new_database
from tests.support.standin import StandIn


@pytest.fixture(scope="session")
def _translated(postgres_url, temporal_address):
    async def translate(url, standin):
        name = f"game-{secrets.token_hex(4)}"
        async with (
            open_database(url) as database,
            open_engine(database, await connect(temporal_address), name, name, standin.url) as engine,
        ):
            await engine.start_worker()
            batch = await game.register_script(engine)
            await engine.control.start(batch.id)
            await engine.rest(batch)

    with new_database(postgres_url) as url:
        with StandIn() as standin, asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
            game.direct(standin)
            runner.run(translate(url, standin))
        yield url.rpartition("/")[2]


@pytest.fixture
def database_url(postgres_url, _translated):
    with new_database(postgres_url, _translated) as url:
        yield url


@pytest.fixture
async def site(database, temporal, task_queue, project, standin):
    """No worker is up until `site.engine.start_worker()`."""
    async with open_engine(database, temporal, task_queue, project, standin.url) as engine:
        await engine.execute("UPDATE projects SET name = :name", name=project)
        site = game.Site(engine, create_app(database, engine.control))
        async with site.client(await site.token("olga"), f"/api/v1/projects/{project}") as site.api:
            yield site
        standin.closed.set()


@pytest.fixture
async def keyed(site):
    """A worker with a key is on record, but does nothing."""
    await site.engine.execute(
        "INSERT INTO workers (id, account, seen_at) VALUES ('idle', :account, now() + interval '1 hour')",
        account=site.engine.environment().account,
    )


@pytest.fixture
async def address(site):
    """The site on a real loopback port."""
    with listen("127.0.0.1", 0) as listener:
        url = address_of(listener)
        async with serving(site.app, listener):
            yield url
