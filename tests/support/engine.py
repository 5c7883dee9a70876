"""A worker in the test's own process, with the real SDK pointed at the stand-in."""

from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from decimal import Decimal

import pytest
from temporalio.client import ScheduleAlreadyRunningError, ScheduleState

import worker
from cotton.checkout.sources import bare_source
from cotton.engine.settings import BatchSettings, Timing
from cotton.entries import Entry
from cotton.environment import Environment
from cotton.registration.plan import Request
from cotton.temporal import connect
from cotton_services import register
from cotton_services.control import Control
from db.connection import execute, fetch_all
from db.engine import batches, window
from tests.support.processes import DUMMY_KEY, eventually_async
from workflows.reconcile import schedule, schedule_id

QUICK = Timing(poll=0.2, retry=0.05, economy_poll=0.2)


def script(count, *, scene_size=None, prefix="line"):
    """Plain entries, numbered from 1."""
    return [
        Entry(
            f"{prefix}{n}", f"The gate of {prefix} {n} is open.", scene=f"s{(n - 1) // (scene_size or count)}"
        )
        for n in range(1, count + 1)
    ]


class Engine:
    def __init__(self, database, client, task_queue, project, base_url):
        self.database, self.client, self.task_queue = database, client, task_queue
        self.project, self.base_url = project, base_url
        self.control = Control(database, client, task_queue)
        self.context = None
        self._workers = AsyncExitStack()

    def environment(self, key=DUMMY_KEY):
        return Environment(
            task_queue=self.task_queue, ANTHROPIC_API_KEY=key, ANTHROPIC_BASE_URL=self.base_url
        )

    async def start_worker(self, key=DUMMY_KEY, batch_ids=None):
        # The SDK allows a client one worker on a task queue.
        client = await connect(self.client.service_client.config.target_host)
        running = worker.running(self.environment(key), self.database, client, batch_ids)
        self.context = await self._workers.enter_async_context(running)

    async def pause_sweeps(self):
        """Before the first worker starts, this leaves no moment in which a cycle could be queued."""
        paused = replace(schedule(self.task_queue), state=ScheduleState(paused=True))
        with suppress(ScheduleAlreadyRunningError):
            await self.client.create_schedule(schedule_id(self.task_queue), paused)
        await self.client.get_schedule_handle(schedule_id(self.task_queue)).pause()

    async def stop_workers(self):
        await self._workers.aclose()

    async def register(self, entries, to=("de",), *, source="en-US", file="script", budget=None, **settings):
        """Commits a batch without starting it. Other keywords are settings, `key`, `guidance` or `redo`."""
        extra = {name: settings.pop(name) for name in ("guidance", "redo") if name in settings}
        account = self.environment(settings.pop("key", DUMMY_KEY)).account
        request = Request(
            project=self.project,
            sources=(bare_source(file, source, entries, to),),
            actor="test",
            account=account,
            settings=BatchSettings(**{"timing": QUICK, **settings}),
            budget_usd=None if budget is None else Decimal(budget),
            **extra,
        )
        async with self.database.begin() as conn:
            return (await register.register(conn, request))[1]

    async def start(self, *args, **options):
        batch = await self.register(*args, **options)
        # On a busy machine Temporal may answer later than one start waits.
        await eventually_async(lambda: self.control.start(batch.id))
        return batch

    async def run(self, *args, **options):
        """Starts a batch, and returns it once it has ended or paused."""
        return await self.rest(await self.start(*args, **options))

    async def rest(self, batch, timeout=90):
        async def resting():
            async with self.database.begin() as conn:
                now = await batches.get(conn, batch.id)
                return now.state != "running" and await window.is_quiet(conn, batch.id) and now

        return await eventually_async(resting, timeout=timeout, interval=0.1)

    async def until(self, batch, state, reason=None):
        async def reached():
            now = await self.batch(batch)
            return (now.state, now.reason) == (state, reason) and now

        return await eventually_async(reached, interval=0.1)

    async def batch(self, batch):
        async with self.database.begin() as conn:
            return await batches.get(conn, batch.id)

    def workflow(self, batch):
        return self.client.get_workflow_handle(batch.workflow_id)

    async def rows(self, statement, **values):
        async with self.database.begin() as conn:
            return await fetch_all(conn, statement, **values)

    async def value(self, statement, **values):
        return (await self.rows(statement, **values))[0][0]

    async def execute(self, statement, **values):
        async with self.database.begin() as conn:
            return await execute(conn, statement, **values)

    async def lines(self, locale="de"):
        statement = """SELECT s.key, s.text AS source, l.* FROM lines l JOIN segments s ON s.id = l.segment_id
                       WHERE l.locale = :locale ORDER BY s.id"""
        return {row.key: row for row in await self.rows(statement, locale=locale)}

    async def states(self):
        return dict(map(tuple, await self.rows("SELECT state, count(*) FROM lines GROUP BY state")))


@asynccontextmanager
async def open_engine(database, client, task_queue, project, base_url):
    engine = Engine(database, client, task_queue, project, base_url)
    try:
        yield engine
    finally:
        await engine.stop_workers()


@pytest.fixture
async def idle_engine(database, temporal, task_queue, project, standin):
    """No worker is up until `start_worker`."""
    async with open_engine(database, temporal, task_queue, project, standin.url) as engine:
        yield engine
        # Calls that a test holds must end before the worker can drain.
        standin.closed.set()


@pytest.fixture
async def engine(idle_engine):
    await idle_engine.start_worker()
    return idle_engine
