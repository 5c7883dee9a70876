"""Lines a second, against a bare workflow: python -m benchmarks.throughput FILE.po

One embedded stack serves all runs. Each worker is a process of its own, and the stand-in answers from
the file's translations. A rate is lines over the time from the batch's start to its end.
"""

import argparse
import asyncio
import secrets
import statistics
import tempfile
import time
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import psutil
from temporalio import activity, workflow
from temporalio.worker import Worker

from benchmarks.rig import LOCALE, Dialogue, Meter, start_worker
from cotton.cores import one_core_when_crowded
from cotton.engine.settings import Timing
from cotton.engine.window import MAX_FINISHING
from cotton.loop import run
from cotton.temporal import connect
from db.connection import execute, open_database
from tests.support.engine import Engine
from tests.support.processes import eventually_async
from tests.support.servers import new_database, running_stack
from tests.support.standin import StandIn
from worker import TUNING

LIMIT = {"start_to_close_timeout": timedelta(seconds=60)}


@workflow.defn
class Bare:
    """Two local and two regular activities that each write one row."""

    @workflow.run
    async def run(self, line: int) -> None:
        await workflow.execute_local_activity("touch", line, **LIMIT)
        await workflow.execute_activity("touch", line, **LIMIT)
        await workflow.execute_activity("touch", line, **LIMIT)
        await workflow.execute_local_activity("touch", line, **LIMIT)


@workflow.defn
class Empty:
    """The least that a line's four steps can cost."""

    @workflow.run
    async def run(self, line: int) -> None:
        for _ in range(4):
            await workflow.execute_local_activity("nothing", line, **LIMIT)


@activity.defn
async def nothing(line: int) -> None:
    pass


@dataclass(frozen=True)
class Speed:
    rate: float
    # CPU time for a line, by process. Other work on the machine sways it much less than the rate.
    ms: dict

    @property
    def total_ms(self):
        return sum(self.ms.values())

    def __str__(self):
        return f"{self.rate:.1f}/s ({', '.join(f'{name} {ms:.1f}' for name, ms in self.ms.items())} ms)"


def stopwatch(stack, worker, lines):
    """Starts measuring, and returns the function that gives the speed since."""
    servers, meter = {"Temporal": stack.temporal.process(), "Postgres": stack.postgres.process()}, Meter()

    def used():
        # The bare worker is this process, whose children are not its work.
        return {"worker": sum(worker.cpu_times()[:2])} | meter.read(servers)

    before, started = used(), time.monotonic()
    return lambda: Speed(
        lines / (time.monotonic() - started),
        {name: 1000 * (seconds - before[name]) / lines for name, seconds in used().items()},
    )


async def bare_run(stack, lines, definition=Bare):
    """With the tuning of Cotton's own worker."""
    client = await connect(stack.temporal.address)
    with new_database(stack.postgres.url, "template0") as url:
        async with open_database(url) as database:
            async with database.begin() as conn:
                await execute(conn, "CREATE TABLE bare (line int PRIMARY KEY, steps int)")

            @activity.defn
            async def touch(line: int) -> None:
                upsert = (
                    "INSERT INTO bare VALUES (:n, 1) ON CONFLICT (line) DO UPDATE SET steps = bare.steps + 1"
                )
                async with database.begin() as conn:
                    await execute(conn, upsert, n=line)

            async def feed(numbers):
                for n in numbers:
                    await client.execute_workflow(
                        definition.run,
                        n,
                        id=f"bare-{secrets.token_hex(8)}",
                        task_queue="bare",
                        request_eager_start=True,
                    )

            numbers = iter(range(lines))
            activities = [touch, nothing]
            worker = Worker(
                client, task_queue="bare", workflows=[definition], activities=activities, **TUNING
            )
            async with one_core_when_crowded(), worker:
                stop = stopwatch(stack, psutil.Process(), lines)
                await asyncio.gather(*(feed(numbers) for _ in range(MAX_FINISHING)))
                return stop()


async def cotton_run(stack, dialogue, lines, latency=0):
    """The speed, and the worker's resident megabytes at each quarter of the run."""
    name = f"run-{secrets.token_hex(4)}"
    with new_database(stack.postgres.url, "template0") as url, StandIn() as standin:
        standin.latency, standin.translate = latency, dialogue.translate
        log = stack.folder / f"{name}.log"
        worker = start_worker(url, stack.temporal.address, name, standin, log)
        try:
            await eventually_async(lambda: "worker started" in log.read_text())
            async with open_database(url) as database:
                engine = Engine(database, await connect(stack.temporal.address), name, name, standin.url)
                batch = await engine.register(dialogue.entries(lines), (LOCALE,), timing=Timing())
                process, memory = psutil.Process(worker.pid), []
                stop = stopwatch(stack, process, lines)
                await engine.control.start(batch.id)
                while (await engine.batch(batch)).state == "running":
                    memory.append(process.memory_info().rss >> 20)
                    await asyncio.sleep(0.25)
                speed = stop()
                states = await engine.states()
                assert states.get("translated", 0) + states.get("needs_review", 0) == lines, states
        finally:
            worker.kill()
            worker.wait()
    return speed, [memory[len(memory) * quarter // 4 - 1] for quarter in (1, 2, 3, 4)]


async def main(options):
    dialogue = Dialogue(options.file)
    with tempfile.TemporaryDirectory() as home, running_stack(Path(home)) as stack:
        # The two take turns, since a shared machine's speed drifts from one minute to the next.
        rounds = []
        for _ in range(options.rounds):
            bare = await bare_run(stack, options.small)
            small, _ = await cotton_run(stack, dialogue, options.small)
            rounds.append((bare.rate, small.rate, bare.total_ms, small.total_ms))
            print(f"{options.small} lines: bare {bare}; Cotton {small}", flush=True)
        bare, small, bare_ms, small_ms = map(statistics.median, zip(*rounds, strict=True))
        print(f"medians: bare {bare:.1f}/s, Cotton {small:.1f}/s, {small / bare:.2f} times bare")
        print(f"CPU: bare {bare_ms:.1f} ms, Cotton {small_ms:.1f} ms, {bare_ms / small_ms:.2f}", flush=True)
        print(f"Four local activities that do nothing: {await bare_run(stack, options.small, Empty)}")
        if not options.large:
            return
        large, memory = await cotton_run(stack, dialogue, options.large)
        print(f"{options.large} lines: {large}, {large.rate / small:.2f} times that; worker MB {memory}")
        slow, _ = await cotton_run(stack, dialogue, options.large, latency=5)
        print(f"{options.large} lines, 5 s a call: {slow}, {slow.rate / large.rate:.2f} times that")
        stored = sum(path.stat().st_size for path in Path(home, "stack", "temporal").iterdir())
        lines = (2 * options.rounds + 1) * options.small + 2 * options.large
        print(f"Temporal's file: {stored / 1000 / lines:.1f} kB a line")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a PO file, translated into Polish")
    parser.add_argument("--small", type=int, default=1_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--large", type=int, default=10_000, help="0 skips the long runs")
    run(main(parser.parse_args()))
