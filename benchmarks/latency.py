"""Lines a second with slow calls, within a tier's limits: python -m benchmarks.latency FILE.po

Runs without latency and with it take turns. No limit is set, so Cotton has to find them. The steady rate
leaves out the first and last fifth of the lines, in which a short run is still starting or already ending.
"""

import argparse
import asyncio
import secrets
import statistics
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.rig import LOCALE, Dialogue, start_worker
from cotton.engine.settings import Timing
from cotton.loop import run
from cotton.temporal import connect
from db.connection import open_database
from tests.support.engine import Engine
from tests.support.processes import eventually_async
from tests.support.servers import new_database, running_stack
from tests.support.standin import StandIn
from tests.support.standin_limits import TIERS, Limiter


@dataclass(frozen=True)
class Figures:
    whole: float
    steady: float
    calls: int
    refused: int
    peak: int

    def __str__(self):
        return (
            f"{self.whole:.1f}/s, steady {self.steady:.1f}/s; at most {self.peak} in flight; "
            f"429 on {self.refused} of {self.calls} calls ({self.refused / self.calls:.1%})"
        )


async def measure(stack, entries, translate, latency, options):
    name = f"run-{secrets.token_hex(4)}"
    limits = {kind: int(limit * options.share) for kind, limit in TIERS[options.tier].items()}
    with new_database(stack.postgres.url, "template0") as url, StandIn() as standin:
        standin.latency, standin.translate, standin.thinking_tokens = latency, translate, options.thinking
        standin.limiter = Limiter(limits, telling=not options.no_headers)
        log = stack.folder / f"{name}.log"
        worker = start_worker(url, stack.temporal.address, name, standin, log)
        try:
            await eventually_async(lambda: "worker started" in log.read_text(), timeout=300)
            async with open_database(url) as database:
                engine = Engine(database, await connect(stack.temporal.address), name, name, standin.url)
                batch = await engine.register(entries, (LOCALE,), timing=Timing())
                started = time.monotonic()
                await engine.control.start(batch.id)
                while (await engine.batch(batch)).state == "running":
                    await asyncio.sleep(0.5)
                seconds = time.monotonic() - started
                ends = await engine.rows(
                    "SELECT closed_at FROM runs WHERE state IN ('translated', 'needs_review') ORDER BY 1"
                )
        finally:
            worker.kill()
            worker.wait()
    assert len(ends) == len(entries), f"only {len(ends)} lines have a result"
    fifth = len(ends) // 5
    steady = (len(ends) - 2 * fifth) / (ends[-fifth - 1][0] - ends[fifth][0]).total_seconds()
    calls, refused = len(standin.requests), standin.limiter.refused
    return Figures(len(ends) / seconds, steady, calls, refused, standin.peak_concurrency)


async def main(options):
    dialogue = Dialogue(options.file)
    entries, ratios = dialogue.entries(options.lines), []
    with tempfile.TemporaryDirectory() as home, running_stack(Path(home)) as stack:
        for _ in range(options.rounds):
            quick = await measure(stack, entries, dialogue.translate, 0, options)
            print(f"no latency: {quick}", flush=True)
            slow = await measure(stack, entries, dialogue.translate, options.latency, options)
            print(f"{options.latency:g} s a call: {slow}", flush=True)
            ratios.append((slow.whole / quick.whole, slow.steady / quick.steady))
    whole, steady = map(statistics.median, zip(*ratios, strict=True))
    print(f"With latency: {whole:.2f} of the rate without, and {steady:.2f} of the steady rate.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a PO file, translated into Polish")
    parser.add_argument("--lines", type=int, default=50_000)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--latency", type=float, default=20, help="seconds for each call")
    parser.add_argument("--thinking", type=int, default=500, help="thinking tokens in each call")
    parser.add_argument("--tier", choices=TIERS, default="start")
    parser.add_argument("--share", type=float, default=1, help="of the tier's limits; less makes them bind")
    parser.add_argument("--no-headers", action="store_true", help="only 429s tell of the limits")
    run(main(parser.parse_args()))
