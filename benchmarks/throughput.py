"""Lines a second, against a bare workflow: python -m benchmarks.throughput FILE.po

One embedded stack serves all runs. Each worker is a process of its own, and the stand-in answers from
the file's translations. A rate is lines over the time from the batch's start to its end.
"""

import argparse
import asyncio
import itertools
import os
import secrets
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import psutil
from temporalio import activity, workflow
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

from cotton import formats
from cotton.engine.settings import Timing
from cotton.engine.window import MAX_FINISHING
from cotton.loop import run
from cotton.temporal import connect
from db.connection import execute, open_database
from tests.support.engine import Engine
from tests.support.processes import DUMMY_KEY, ROOT, Spawned, eventually_async
from tests.support.servers import new_database, running_stack
from tests.support.standin import StandIn
from worker import WORKFLOW_SLOTS

LOCALE = "pl"
ROUNDS = 3
LIMIT = {"start_to_close_timeout": timedelta(seconds=60)}


@workflow.defn
class Bare:
    @workflow.run
    async def run(self, line: int) -> None:
        await workflow.execute_local_activity("touch", line, **LIMIT)
        await workflow.execute_activity("touch", line, **LIMIT)
        await workflow.execute_activity("touch", line, **LIMIT)
        await workflow.execute_local_activity("touch", line, **LIMIT)


async def bare_rate(stack, lines):
    """Two local and two regular one-row activities, with the tuning of Cotton's own worker."""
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
                        Bare.run,
                        n,
                        id=f"bare-{secrets.token_hex(8)}",
                        task_queue="bare",
                        request_eager_start=True,
                    )

            runner, numbers = UnsandboxedWorkflowRunner(), iter(range(lines))
            async with Worker(
                client,
                task_queue="bare",
                workflows=[Bare],
                activities=[touch],
                workflow_runner=runner,
                max_concurrent_workflow_tasks=WORKFLOW_SLOTS,
            ):
                started = time.monotonic()
                await asyncio.gather(*(feed(numbers) for _ in range(MAX_FINISHING)))
                return lines / (time.monotonic() - started)


async def cotton_rate(stack, dialogue, lines, latency):
    """The rate, and the worker's resident megabytes at each quarter of the run."""
    name = f"run-{secrets.token_hex(4)}"
    with new_database(stack.postgres.url, "template0") as url, StandIn() as standin:
        answers = {entry.text: translation for entry, translation in dialogue}
        standin.latency, standin.translate = latency, lambda line, task: answers[line["source"]]
        env = os.environ | {
            "COTTON_DATABASE_URL": url,
            "TEMPORAL_ADDRESS": stack.temporal.address,
            "COTTON_TASK_QUEUE": name,
            "ANTHROPIC_BASE_URL": standin.url,
            "ANTHROPIC_API_KEY": DUMMY_KEY,
        }
        worker = Spawned([sys.executable, "worker.py"], cwd=ROOT, env=env)
        try:
            await eventually_async(lambda: "worker started" in worker.stderr)
            async with open_database(url) as database:
                engine = Engine(database, await connect(stack.temporal.address), name, name, standin.url)
                batch = await engine.register(repeated(dialogue, lines), (LOCALE,), timing=Timing())
                started, memory = time.monotonic(), []
                await engine.control.start(batch.id)
                while (await engine.batch(batch)).state == "running":
                    memory.append(psutil.Process(worker.pid).memory_info().rss >> 20)
                    await asyncio.sleep(0.25)
                rate = lines / (time.monotonic() - started)
                states = await engine.states()
                assert states.get("translated", 0) + states.get("needs_review", 0) == lines, states
        finally:
            worker.close()
    return rate, [memory[len(memory) * quarter // 4 - 1] for quarter in (1, 2, 3, 4)]


def load_dialogue(path):
    """The entries that have a speaker, with their translations."""
    document = formats.read(path.read_bytes(), path.name)
    found = document.translations(LOCALE)
    spoken = [entry for entry in document.entries if entry.speaker and entry.key in found]
    return [(entry, found[entry.key].text) for entry in spoken if not found[entry.key].fuzzy]


def repeated(dialogue, lines):
    copies = (
        replace(entry, key=f"{copy}.{number}", scene=f"{copy}.{entry.scene}")
        for copy in itertools.count()
        for number, (entry, _) in enumerate(dialogue)
    )
    return list(itertools.islice(copies, lines))


async def main(options):
    dialogue = load_dialogue(options.file)
    with tempfile.TemporaryDirectory() as home, running_stack(Path(home)) as stack:
        # The two take turns, since a shared machine's speed drifts from one minute to the next.
        rounds = []
        for _ in range(ROUNDS):
            bare = await bare_rate(stack, options.small)
            small, _ = await cotton_rate(stack, dialogue, options.small, 0)
            rounds.append((bare, small))
            print(f"{options.small} lines: bare {bare:.1f}/s, Cotton {small:.1f}/s", flush=True)
        bare, small = map(statistics.median, zip(*rounds, strict=True))
        print(f"medians: bare {bare:.1f}/s, Cotton {small:.1f}/s, {small / bare:.2f} times bare", flush=True)
        if not options.large:
            return
        large, memory = await cotton_rate(stack, dialogue, options.large, 0)
        print(
            f"{options.large} lines: {large:.1f}/s, {large / small:.2f} times that; worker MB {memory}",
            flush=True,
        )
        slow, _ = await cotton_rate(stack, dialogue, options.large, 5)
        print(f"{options.large} lines, 5 s a call: {slow:.1f}/s, {slow / large:.2f} times that")
        stored = sum(path.stat().st_size for path in Path(home, "stack", "temporal").iterdir())
        lines = 2 * ROUNDS * options.small + 2 * options.large
        print(f"Temporal's file: {stored / 1000 / lines:.1f} kB a line")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a PO file, translated into Polish")
    parser.add_argument("--small", type=int, default=1_000)
    parser.add_argument("--large", type=int, default=10_000, help="0 skips the long runs")
    run(main(parser.parse_args()))
