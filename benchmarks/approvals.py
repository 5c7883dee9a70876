"""How long approvals take during a registration: python -m benchmarks.approvals

A reviewer approves one German line after another while a patch rewrites a few segments and adds locales.
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from cotton.checkout.sources import bare_source
from cotton.entries import Entry
from cotton.registration.plan import Request
from cotton_services import decisions
from cotton_services.starting.service_job import ServiceJob
from cotton_services.starting.start import start_batch
from db.connection import execute, fetch_all, open_database
from tests.support.servers import new_database, running_stack

ADDED = ("fr", "es", "it", "pl", "ja")
REWRITTEN = 10
TRANSLATE_ALL = (
    "UPDATE runs SET state = 'superseded', closed_at = now()",
    "UPDATE batches SET state = 'finished', ended_at = now()",
    """UPDATE lines l SET state = 'translated', origin = 'machine', made_from = inputs,
              made_from_source = s.text, text = 'Das Tor ' || s.key || ' ist offen.'
       FROM segments s WHERE s.id = l.segment_id""",
    "ANALYZE",
)


def register(url, segments, locales, rewritten=0):
    entries = [
        Entry(str(n), f"The gate {n} is {'shut' if n < rewritten else 'open'}.") for n in range(segments)
    ]
    request = Request("game", (bare_source("script", "en", entries, locales),), "benchmark", account="none")

    async def timed():
        async with open_database(url) as database:
            started = time.monotonic()
            await start_batch(database, ServiceJob(request))
            return time.monotonic() - started

    return asyncio.run(timed())


async def approve_meanwhile(url, segments):
    async with open_database(url) as database:
        async with database.begin() as conn:
            for statement in TRANSLATE_ALL:
                await execute(conn, statement)
            lines = iter(await fetch_all(conn, f"SELECT id FROM lines ORDER BY id OFFSET {REWRITTEN}"))

        async def approve():
            started = time.monotonic()
            await decisions.approve(database, next(lines).id, actor="reviewer")
            return time.monotonic() - started

        alone, meanwhile = [await approve() for _ in range(20)], []
        with ProcessPoolExecutor(1, get_context("spawn")) as command:
            patch = command.submit(register, url, segments, ("de", *ADDED), REWRITTEN)
            while not patch.done():
                meanwhile.append(await approve())
                await asyncio.sleep(0.2)
    print(f"The registration took {patch.result():.1f} s.")
    for name, seconds in (("before it", alone), ("during it", meanwhile)):
        median, slowest = statistics.median(seconds), max(seconds)
        print(f"{len(seconds)} approvals {name}: median {median:.2f} s, slowest {slowest:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--segments", type=int, default=50_000)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as home,
        running_stack(Path(home), temporal=False) as stack,
        new_database(stack.postgres.url, "template0") as url,
    ):
        register(url, options.segments, ("de",))
        asyncio.run(approve_meanwhile(url, options.segments))
