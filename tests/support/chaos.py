"""A seeded chaos run: real worker processes and servers, killed while a batch is under way."""

import asyncio
import os
import random
import shutil
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal

import psutil

from cotton.contracts import SweepRequest
from cotton.engine.settings import Limits, Timing
from cotton.temporal import connect
from db import upkeep
from db.connection import UNREACHABLE, open_database
from tests.support.counts import miscounts
from tests.support.doomed_worker import POINTS
from tests.support.engine import Engine, script
from tests.support.processes import DUMMY_KEY, ROOT, Spawned, eventually_async
from tests.support.servers import running_stack
from tests.support.standin import StandIn
from tests.support.standin_faults import overloaded, rate_limit

KILLS = (*POINTS, "Postgres", "Temporal", "Temporal's data")
FAULTS = ["server_error", "reset", "cut_connection", "html", "missing_id", rate_limit(0.2), overloaded(0.2)]
QUEUE = "cotton"


@dataclass
class Report:
    lines: int
    kills: list = field(default_factory=list)
    in_flight_at_kills: int = 0
    faults: int = 0
    calls: int = 0
    repeated_calls: int = 0
    translated: int = 0
    judgments: int = 0
    completions: int = 0
    billed_usd: Decimal = Decimal(0)
    spent_usd: Decimal = Decimal(0)
    uncertain_usd: Decimal = Decimal(0)
    reserved_usd: Decimal = Decimal(0)
    miscounts: list = field(default_factory=list)
    logs: str = field(default="", repr=False)

    def check(self):
        assert self.translated == self.judgments == self.completions == self.lines, self
        assert self.reserved_usd == 0, self
        assert not self.miscounts, self
        assert self.spent_usd <= self.billed_usd <= self.spent_usd + self.uncertain_usd, self
        assert self.repeated_calls <= self.in_flight_at_kills + self.faults, self
        assert "gate of line" not in self.logs and DUMMY_KEY not in self.logs


class _Run:
    def __init__(self, home, stack, standin, engine, report):
        self.home, self.stack, self.standin, self.engine, self.report = home, stack, standin, engine, report
        self.orders = home / "orders"
        self.workers = []
        self.spawned = []

    def keep_workers(self):
        self.workers = [worker for worker in self.workers if worker.process.poll() is None]
        env = os.environ | {
            "COTTON_DATABASE_URL": self.stack.postgres.url,
            "TEMPORAL_ADDRESS": self.stack.temporal.address,
            "COTTON_TASK_QUEUE": QUEUE,
            "ANTHROPIC_BASE_URL": self.standin.url,
            "ANTHROPIC_API_KEY": DUMMY_KEY,
        }
        while len(self.workers) < 2:
            command = [sys.executable, "-m", "tests.support.doomed_worker", str(self.orders)]
            self.workers.append(Spawned(command, cwd=ROOT, env=env))
            self.spawned.append(self.workers[-1])

    async def count(self, statement):
        while True:
            with suppress(*UNREACHABLE):
                return await self.engine.value(statement)
            await asyncio.sleep(0.1)

    async def tidy(self):
        """As the sweep would each minute, while the workers go on writing."""
        with suppress(*UNREACHABLE):
            async with self.engine.database.begin() as conn:
                await upkeep.tidy(conn)

    async def kill(self, victim):
        if victim in POINTS:
            self.orders.write_text(victim)
            await eventually_async(lambda: any(w.process.poll() for w in self.workers), timeout=120)
        self.report.in_flight_at_kills += await self.count("SELECT count(*) FROM calls WHERE outcome IS NULL")
        if victim not in POINTS:
            server = (self.stack.postgres if victim == "Postgres" else self.stack.temporal).process()
            processes = [server, *server.children()]
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            await eventually_async(lambda: not self.stack.is_up())
            if victim == "Temporal's data":
                shutil.rmtree(self.home / "stack" / "temporal")
            await asyncio.to_thread(self.stack.revive)
        if victim == "Temporal's data":
            # The Schedule would do this within a minute, and for drafts after ten.
            request = SweepRequest(stale_seconds=0)
            await self.engine.client.execute_workflow(
                "ReconcileDrafts", request, id="sweep", task_queue=QUEUE
            )
        await self.tidy()
        self.report.kills.append(victim)
        self.keep_workers()


async def chaos(home, *, lines, seed, rounds=1, pack_size=20, timeout=600):
    """Every kind of kill happens `rounds` times, in a seeded order, spread over the batch's calls."""
    dice = random.Random(seed)
    victims = dice.sample(KILLS * rounds, len(KILLS) * rounds)
    report = Report(lines)
    with running_stack(home) as stack, StandIn() as standin:
        standin.latency = 0.2
        standin.intercept = lambda request: dice.choice(FAULTS) if dice.random() < 0.08 else None
        async with open_database(stack.postgres.url) as database:
            engine = Engine(database, await connect(stack.temporal.address), QUEUE, "chaos", standin.url)
            run = _Run(home, stack, standin, engine, report)
            try:
                run.keep_workers()
                batch = await engine.start(
                    script(lines, scene_size=2 * pack_size),
                    budget=1_000,
                    pack_size=pack_size,
                    judge_pack_size=pack_size // 2,
                    limits=Limits(concurrency=3),
                    timing=Timing(lease=3, poll=0.3, retry=0.1),
                )
                deadline = time.monotonic() + timeout
                for index, victim in enumerate(victims, 1):
                    due = 0.6 * lines * index / len(victims)

                    async def is_due(due=due):
                        return await run.count("SELECT count(*) FROM judgments") >= due

                    await eventually_async(is_due, timeout=deadline - time.monotonic())
                    await run.kill(victim)

                async def is_over():
                    return await run.count("SELECT count(*) FROM batches WHERE state <> 'running'")

                await eventually_async(is_over, timeout=deadline - time.monotonic(), interval=0.2)
                await _tally(report, engine, await engine.batch(batch), standin)
            finally:
                report.logs = "".join(worker.stderr for worker in run.spawned)
                (home / "workers.log").write_text(report.logs)
                for worker in run.spawned:
                    worker.close()
    return report


async def _tally(report, engine, batch, standin):
    seen = set()
    for request in (request for request in standin.requests if request.usage):
        answered = {(request.kind, line["key"]) for line in request.lines}
        report.repeated_calls += bool(answered & seen)
        seen |= answered
    report.calls = len(standin.requests)
    report.faults = sum(request.fault is not None for request in standin.requests)
    report.translated = (await engine.states()).get("translated", 0)
    report.judgments = await engine.value("SELECT count(*) FROM judgments")
    report.completions = await engine.value(
        "SELECT count(*) FROM events WHERE type = 'translation.completed'"
    )
    report.miscounts = await miscounts(engine.database)
    report.billed_usd, report.spent_usd = standin.billed_usd, batch.spent_usd
    report.uncertain_usd, report.reserved_usd = batch.uncertain_usd, batch.reserved_usd
