"""A burst of a service's requests: python -m benchmarks.services [--against CHECKOUT]

Each request is one line. One project sends a burst. Another sends a request as soon as Temporal has taken the
burst, and a second when half of it has ended. With `--against`, another checkout's worker takes turns with
this one on the same servers.
"""

import argparse
import asyncio
import os
import secrets
import statistics
import sys
import tempfile
import time
from collections import Counter
from dataclasses import astuple, dataclass
from pathlib import Path

import psutil

from cotton.contracts import BATCH_WORKFLOW
from cotton.loop import run
from cotton.temporal import connect
from tests.support.processes import DUMMY_KEY, ROOT, Spawned, eventually_async
from tests.support.servers import new_database, running_stack
from tests.support.standin import StandIn

LONE_REQUESTS = 5


@dataclass(frozen=True)
class Figures:
    lone: float
    burst: float
    other: float
    midway: float
    worker_cpu: float
    paid_twice: float

    def __str__(self):
        return (
            f"lone {self.lone:.2f} s; burst {self.burst:.1f} s, {self.worker_cpu:.1f} s of the worker's CPU, "
            f"{self.paid_twice:g} paid twice; "
            f"other project {self.other:.1f} s, {self.other / self.lone:.1f} times a lone one, "
            f"and midway {self.midway:.1f} s, {self.midway / self.lone:.1f} times"
        )


async def measure(stack, checkout, requests, latency):
    queue = f"run-{secrets.token_hex(4)}"
    client = await connect(stack.temporal.address)

    async def start(project, key):
        segments = [{"key": key, "text": f"The gate of {project} {key} is open."}]
        asked = {"project": project, "source_locale": "en", "target_locales": ["de"], "segments": segments}
        return await client.start_workflow(BATCH_WORKFLOW, asked, id=f"{queue}/{key}", task_queue=queue)

    async def finish(handle):
        result = await handle.result()
        assert result["counts"]["translated"] == 1, result

    async def timed(project, key):
        started = time.monotonic()
        await finish(await start(project, key))
        return time.monotonic() - started

    with new_database(stack.postgres.url, "template0") as url, StandIn() as standin:
        standin.latency = latency
        env = {name: value for name, value in os.environ.items() if not name.startswith("ANTHROPIC_")} | {
            "PYTHONPATH": str(checkout),
            "COTTON_DATABASE_URL": url,
            "TEMPORAL_ADDRESS": stack.temporal.address,
            "COTTON_TASK_QUEUE": queue,
            "ANTHROPIC_BASE_URL": standin.url,
            "ANTHROPIC_API_KEY": DUMMY_KEY,
        }
        worker = Spawned([sys.executable, "worker.py"], cwd=checkout, env=env)
        try:
            await eventually_async(lambda: "worker started" in worker.stderr, timeout=300)
            await timed("busy", "first")
            lone = statistics.median([await timed("quiet", f"lone{n}") for n in range(LONE_REQUESTS)])
            process = psutil.Process(worker.pid)
            started, used = time.monotonic(), sum(process.cpu_times()[:2])
            handles = await asyncio.gather(*(start("busy", f"burst{n}") for n in range(requests)))
            other = asyncio.create_task(timed("quiet", "other"))
            for ended, result in enumerate(asyncio.as_completed(list(map(finish, handles)))):
                if ended == requests // 2:
                    midway = asyncio.create_task(timed("quiet", "midway"))
                await result
            burst, used = time.monotonic() - started, sum(process.cpu_times()[:2]) - used
            others = await other, await midway
        finally:
            worker.close()
        paid = Counter((one.kind, text) for one in standin.requests if one.usage for text in one.sources)
    return Figures(lone, burst, *others, used, paid.total() - len(paid))


async def main(options):
    checkouts = {"this": ROOT} | ({"other": options.against.resolve()} if options.against else {})
    rounds = {name: [] for name in checkouts}
    with tempfile.TemporaryDirectory() as home, running_stack(Path(home)) as stack:
        for _ in range(options.rounds):
            for name, checkout in checkouts.items():
                rounds[name].append(await measure(stack, checkout, options.requests, options.latency))
                print(f"{name} checkout: {rounds[name][-1]}", flush=True)
    medians = {
        name: Figures(*map(statistics.median, zip(*map(astuple, all_), strict=True)))
        for name, all_ in rounds.items()
    }
    for name, figures in medians.items():
        print(f"medians of {name} checkout: {figures}")
    if options.against:
        print(f"The burst is {medians['other'].burst / medians['this'].burst:.1f} times as fast.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, help="another checkout of Cotton, such as a release")
    parser.add_argument("--requests", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--latency", type=float, default=0, help="seconds for each model call")
    run(main(parser.parse_args()))
