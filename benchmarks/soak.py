"""A long batch under faults, kills and stalls: python -m benchmarks.soak FILE.po FOLDER

FOLDER gets `record.jsonl` and `report.txt`, which grow as the run goes, and the logs.
The exit status is 0 only if every claim of the report holds.
"""

import argparse
import asyncio
import json
import os
import random
import shutil
import signal
import sys
import tempfile
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil

import stack.temporal
from benchmarks import soak_report
from benchmarks.rig import LOCALE, Dialogue, Meter, family, start_worker
from benchmarks.soak_audit import Provider, audit
from cotton.engine.settings import Limits, Timing
from cotton.temporal import connect
from db.connection import UNREACHABLE, open_database
from stack.processes import is_alive
from tests.support.engine import Engine
from tests.support.processes import eventually_async
from tests.support.servers import running_stack
from tests.support.standin import StandIn

QUEUE = "soak"
# One worker is never killed, so that a leak has the whole run in which to show.
STEADY, DOOMED = "worker 1", "worker 2"
BLOWS = [
    *(("kill", victim) for victim in (DOOMED, "Postgres", "Temporal")),
    *(("stall", victim) for victim in (STEADY, "Postgres", "Temporal")),
]
# Blows leave the first tenth alone as the yardstick, and end early so that memory has time to level off.
FIRST_BLOW, LAST_BLOW, BUDGET_CUT = 0.12, 0.5, 0.55
SAMPLE_SECONDS = 5
STUCK_SECONDS = 600
# The provider's limits are another benchmark's subject.
LIMITS = Limits(concurrency=32, requests_per_minute=100_000, tokens_per_minute=100_000_000)


class Soak:
    def __init__(self, options, servers, engine, provider):
        self.options, self.servers, self.engine, self.provider = options, servers, engine, provider
        self.workers, self.meter, self.record = {}, Meter(), []
        self.batch, self.started = None, time.monotonic()
        self.blows = []

    def note(self, kind, **facts):
        event = json.dumps({"kind": kind, "seconds": round(time.monotonic() - self.started, 1), **facts})
        self.record.append(json.loads(event))
        with (self.options.folder / "record.jsonl").open("a") as file:
            print(event, file=file)
        (self.options.folder / "report.txt").write_text(soak_report.text(self.record))

    def start_worker(self, name):
        url, address = self.servers.postgres.url, self.servers.temporal.address
        self.workers[name] = start_worker(url, address, QUEUE, self.provider.standin, self.log_of(name))

    def log_of(self, worker):
        return self.options.folder / f"{worker.replace(' ', '-')}.log"

    def processes(self):
        found = {"Postgres": self.servers.postgres.process(), "Temporal": self.servers.temporal.process()}
        for name, worker in self.workers.items():
            found[name] = psutil.Process(worker.pid) if worker.poll() is None else None
        assert all(found.values()), f"a process ended by itself: {found}"
        return found

    async def patiently(self, ask):
        """The pool still holds connections to a Postgres that was killed."""
        for _ in range(100):
            with suppress(*UNREACHABLE):
                return await ask()
            await asyncio.sleep(0.2)
        return await ask()

    async def progress(self):
        # The bill is read first, since the ledger may only be ahead of it.
        billed = self.provider.standin.billed_usd
        self.batch = batch = await self.engine.batch(self.batch)
        done = await self.engine.value("SELECT count(*) FROM runs WHERE closed_at IS NOT NULL")
        committed = batch.spent_usd + batch.uncertain_usd + batch.reserved_usd
        return done, {
            "billed": float(billed),
            "committed": float(committed),
            "budget": float(batch.budget_usd),
        }

    def sample(self, done, money):
        processes, data = self.processes(), self.servers.folder
        log = _megabytes(data / "postgres" / "data" / "pg_wal")
        tables = round(_megabytes(data / "postgres") - log, 1)
        disk = {"Temporal": _megabytes(data / "temporal"), "Postgres": tables}
        machine = psutil.cpu_times()
        self.note(
            "sample",
            done=done,
            usd=money,
            cpu=self.meter.read(processes),
            machine_cpu=round(machine.user + machine.nice + machine.system, 2),
            load=round(os.getloadavg()[0], 1),
            memory={name: _resident(process) for name, process in processes.items()},
            disk=disk | {"Postgres's log": log},
        )

    async def audit(self):
        findings = await self.patiently(lambda: audit(self.engine, self.provider, self.blows))
        self.note("audit", **findings)

    async def strike(self, action, victim):
        with suppress(AssertionError):
            await eventually_async(lambda: self.provider.standin.in_flight, timeout=20, interval=0.01)
        self.meter.read(self.processes())
        root, in_flight = self.processes()[victim], self.provider.standin.in_flight
        began = datetime.now(UTC)
        # Stopped first, Postgres starts no further process.
        root.suspend()
        struck = family(root)
        try:
            _tell(struck, signal.SIGKILL if action == "kill" else signal.SIGSTOP)
            self.note("blow", action=action, victim=victim, in_flight=in_flight)
            if action == "stall":
                await asyncio.sleep(self.options.stall)
        finally:
            _tell(struck, signal.SIGCONT)
        self.blows.append((f"{action} of {victim}", began))
        if action == "kill":
            await eventually_async(lambda: not any(map(is_alive, struck)))
            if victim in self.workers:
                self.workers[victim].wait()
                self.start_worker(victim)
            else:
                await asyncio.to_thread(self.servers.revive)

    async def signal(self, name, **change):
        await self.engine.workflow(self.batch).signal(name, change)

    async def run(self):
        options, lines = self.options, self.options.lines
        for name in (STEADY, DOOMED):
            self.start_worker(name)
        await eventually_async(
            lambda: all("worker started" in self.log_of(name).read_text() for name in self.workers),
            timeout=180,
        )
        entries = self.provider.dialogue.entries(lines)
        self.batch = await self.engine.register(
            entries, (LOCALE,), budget=lines, limits=LIMITS, timing=Timing()
        )
        self.started = time.monotonic()
        blows = random.Random(options.seed).sample(BLOWS * options.rounds, len(BLOWS) * options.rounds)
        self.note("start", lines=lines, blows=len(blows), retention=options.retention, cores=os.cpu_count())
        self.sample(*await self.progress())
        await eventually_async(lambda: self.engine.control.start(self.batch.id))
        await self.watch(blows)
        await self.audit()
        self.note("end", state=self.batch.state)

    async def watch(self, blows):
        lines, step = self.options.lines, (LAST_BLOW - FIRST_BLOW) / max(len(blows), 1)
        due = [(lines * (FIRST_BLOW + step * index), blow) for index, blow in enumerate(blows)]
        before, budget = 0, "ample"
        sampled = moved = time.monotonic()
        while not self.batch.ended:
            await asyncio.sleep(1)
            done, money = await self.patiently(self.progress)
            now, new_tenth = time.monotonic(), 10 * done // lines > 10 * before // lines
            moved, before = now if done > before else moved, done
            assert now - moved < STUCK_SECONDS, f"no line has ended for {STUCK_SECONDS} s: {self.batch}"
            if new_tenth or now - sampled >= SAMPLE_SECONDS:
                self.sample(done, money)
                sampled = now
            if new_tenth:
                await self.audit()
            if due and done >= due[0][0]:
                await self.strike(*due.pop(0)[1])
            elif budget == "ample" and not due and done >= BUDGET_CUT * lines:
                # With no call in flight, the new budget is sure to be above what is committed.
                await self.signal("pause")
                budget = "pausing"
            elif budget == "pausing" and self.batch.reason == "paused" and not self.batch.reserved_usd:
                await self.signal("resume", budget_usd=f"{1.02 * money['committed'] + 0.1:.4f}")
                budget = "cut"
            elif budget == "cut" and self.batch.reason == "budget":
                self.note("budget", usd=money)
                await self.signal("set_budget", budget_usd=lines)
                budget = "raised"


def _tell(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def _resident(root):
    """Megabytes. Memory that several processes share, such as Postgres's buffers, counts once."""
    total = 0
    for process in family(root):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total >> 20


def _megabytes(folder):
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += Path(parent, name).stat().st_size
    return round(total / 1e6, 1)


async def main(options):
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, asyncio.current_task().cancel)
    stack.temporal.RETENTION = timedelta(seconds=options.retention)
    dialogue = Dialogue(options.file)
    with tempfile.TemporaryDirectory() as home, running_stack(Path(home)) as servers, StandIn() as standin:
        standin.latency = options.latency
        async with open_database(servers.postgres.url) as database:
            engine = Engine(database, await connect(servers.temporal.address), QUEUE, "soak", standin.url)
            soak = Soak(options, servers, engine, Provider(standin, dialogue, options.seed))
            try:
                await soak.run()
            finally:
                for worker in soak.workers.values():
                    worker.kill()
                    worker.wait()
                for log in servers.folder.glob("*.log"):
                    shutil.copy(log, options.folder)
    print(soak_report.text(soak.record))
    return soak_report.passed(soak.record)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a PO file, translated into Polish")
    parser.add_argument("folder", type=Path, help="a new folder for the results")
    parser.add_argument("--lines", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=2, help="how often each kill and each stall happens")
    parser.add_argument("--stall", type=float, default=30, help="seconds")
    parser.add_argument("--latency", type=float, default=1, help="seconds for each model call")
    parser.add_argument(
        "--retention",
        type=float,
        default=stack.temporal.RETENTION.total_seconds(),
        help="seconds for which Temporal keeps a history; a short run needs less than the product's own",
    )
    arguments = parser.parse_args()
    if arguments.folder.exists():
        parser.error(f"{arguments.folder} exists. Name a new folder.")
    arguments.folder.mkdir(parents=True)
    sys.exit(0 if asyncio.run(main(arguments)) else 1)
