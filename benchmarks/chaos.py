"""The long chaos run: python -m benchmarks.chaos [--lines 2000] [--seed 1]"""

import argparse
import asyncio
import tempfile
import time
from pathlib import Path

from tests.support.chaos import chaos

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=2_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=2, help="how often each kind of kill happens")
    options = parser.parse_args()
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as home:
        run = chaos(Path(home), lines=options.lines, seed=options.seed, rounds=options.rounds, timeout=1_800)
        report = asyncio.run(run)
    print(report, f"in {time.monotonic() - started:.0f} s")
    report.check()
    print("Nothing was lost, stuck or doubled, and the ledger covers the bill.")
