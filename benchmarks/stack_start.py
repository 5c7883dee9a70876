"""Times the embedded stack's start and stop: `python benchmarks/stack_start.py`."""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path

# Every command that uses Temporal loads its SDK anyway, so that is kept out of the figures.
import cotton.temporal  # noqa: F401
from cotton.environment import Environment
from stack import servers
from stack.programs import locate_all


async def report(label: str, env: Environment, *, temporal: bool, repeats: int) -> None:
    starts, stops = [], []
    for _ in range(repeats):
        began = time.perf_counter()
        async with servers(env, temporal=temporal):
            up = time.perf_counter()
        starts.append(up - began)
        stops.append(time.perf_counter() - up)
    print(f"{label}: start {statistics.median(starts):.2f} s, stop {statistics.median(stops):.2f} s")


async def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        env = Environment(home=Path(home), database_url=None, TEMPORAL_ADDRESS=None)
        await locate_all(env)
        await report("first start", env, temporal=True, repeats=1)
        await report("both servers", env, temporal=True, repeats=5)
        await report("PostgreSQL alone", env, temporal=False, repeats=5)
        async with servers(env):
            await report("joining", env, temporal=True, repeats=5)


if __name__ == "__main__":
    asyncio.run(main())
