"""Times registration, an unchanged repeat, `cotton status` and one-line patches on a large script.

    python -m benchmarks.register [--segments 50000] [--locales 12]

The real commands run against the embedded servers. A heartbeat stands in for the worker that `--detach`
asks for, and SQL marks every line translated. Only the patches call a model, which is the stand-in.
"""

import argparse
import asyncio
import csv
import json
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import psutil

import stack
from cotton.contracts import BATCH_WORKFLOW
from cotton.environment import Environment
from cotton.temporal import connect
from cotton_services import sampling, summary
from db.connection import Database, execute, open_database
from db.engine import workers
from db.reports import overview, spending
from db.reports import statistics as figures
from db.script import projects
from tests.support.standin import StandIn

LOCALES = ("de", "fr", "es", "it", "pt-BR", "pl", "nl", "sv", "tr", "cs", "fi", "da")
WORDS = "the a old lamp harbor boat keeper never always find bring lost night storm we you they will can"
FINISH = (
    """UPDATE lines l SET state = 'translated', origin = 'machine', text = l.locale || ' ' || s.text,
              score = 9, turns = 1, made_from = l.inputs, made_from_source = s.text
       FROM segments s WHERE s.id = l.segment_id""",
    "UPDATE runs SET state = 'translated', closed_at = now(), cost_usd = 0.001",
    "INSERT INTO candidates (run_id, turn, text) SELECT id, 1, source FROM runs",
    """INSERT INTO judgments (run_id, turn, passed, score, mean, spent_usd)
       SELECT id, 1, true, 8 + id % 20 / 10.0, 9, 0.001 FROM runs""",
    """INSERT INTO calls (batch_id, account, step, model, prompt_version, prefix, reserved_usd, outcome,
                          cost_usd, ended_at)
       SELECT batch_id, '', 'judge', '', '1', '', 0, 'ok', 0.007, now() - id * interval '40 ms'
       FROM runs WHERE id % 7 = 0""",
    "UPDATE batches SET state = 'finished', ended_at = now(), spent_usd = 600",
)


def write_game(folder: Path, segments: int, locales: tuple[str, ...]) -> None:
    """Scenes of 25 lines, 40 speakers, and 500 glossary terms, one of which is in every third line."""
    dice, words = random.Random(1), WORDS.split()
    names = ["".join(dice.choices("bdgklmnrstv", k=2)).title() + f"a{'io'[n % 2]}r{n}x" for n in range(500)]
    script = [("key", "text", "speaker", "scene")]
    for n in range(segments):
        extra = [dice.choice(names)] * (n % 3 == 0) + ["{player}"] * (n % 7 == 0)
        text = " ".join(dice.choices(words, k=dice.randint(4, 20)) + extra).capitalize() + "."
        script.append((f"line_{n}", text, f"Speaker{dice.randrange(40)}", f"scene_{n // 25}"))
    tables = {
        "script.csv": script,
        "glossary.csv": [("term", "locale", "translation"), *((t, one, t) for t in names for one in locales)],
        "cast.csv": [("speaker", "gender"), *((f"Speaker{n}", ("female", "male")[n % 2]) for n in range(40))],
    }
    for name, rows in tables.items():
        with (folder / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
    settings = {"sources": ["script.csv"], "to": locales, "glossary": "glossary.csv", "cast": "cast.csv"}
    (folder / "cotton.toml").write_text("".join(f"{k} = {json.dumps(v)}\n" for k, v in settings.items()))


async def timed(label: str, target: int | None, folder: Path, *arguments: str, runs: int = 1) -> None:
    times = [await run_command(folder, arguments) for _ in range(runs)]
    (seconds, cpu), goal = statistics.median_low(times), f"target {target} s" if target else ""
    spread = f"; {runs} runs, {min(times)[0]:.1f} to {max(times)[0]:.1f} s" if runs > 1 else ""
    print(f"{label:44}{seconds:7.1f} s  (command's CPU {cpu:5.1f} s{spread})  {goal}", flush=True)


async def run_command(folder: Path, arguments: tuple[str, ...]) -> tuple[float, float]:
    """Seconds on the clock, and of the command's own CPU."""

    def spent() -> float:
        times = psutil.Process().cpu_times()
        return times.children_user + times.children_system

    started, cpu = time.perf_counter(), spent()
    command = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", "cli.main", *arguments, cwd=folder, stdout=asyncio.subprocess.DEVNULL
    )
    if await command.wait():
        raise SystemExit(f"cotton {' '.join(arguments)} failed")
    return time.perf_counter() - started, spent() - cpu


async def beat(database: Database, account: str | None) -> None:
    while True:
        async with database.begin() as conn:
            await workers.beat(conn, "benchmark", account, None)
        await asyncio.sleep(workers.BEAT_SECONDS)


async def run_sql(database: Database, *statements: str) -> None:
    async with database.connect() as conn:
        await conn.execution_options(isolation_level="AUTOCOMMIT")
        for statement in (*statements, "VACUUM ANALYZE"):
            await execute(conn, statement)


async def end_workflows(address: str) -> None:
    """Otherwise the first patch's worker would end the first batch, and compare all of its lines."""
    client = await connect(address)
    async for found in client.list_workflows(f"WorkflowType = '{BATCH_WORKFLOW}'"):
        await client.get_workflow_handle(found.id).terminate()


async def time_queries(database: Database) -> None:
    """Without a command's or a page's own time."""
    async with database.connect() as conn:
        project = await projects.find(conn, (await projects.names(conn))[0])
        assert project
        of_overview = (
            overview.spending,
            overview.batches,
            figures.progress,
            overview.files,
            spending.by_hour,
        )
        for label, queries, argument in (
            ("the queries of status", (summary.of_project,), project),
            ("the queries of the overview", of_overview, project.id),
        ):
            times = []
            for _ in range(5):
                started = time.perf_counter()
                for query in queries:
                    await query(conn, argument)
                times.append(time.perf_counter() - started)
            print(
                f"{label:44}{statistics.median(times):7.3f} s  (at most {max(times):.3f})  target 0.3 s",
                flush=True,
            )


async def time_sampled(database: Database, locales: Sequence[str]) -> None:
    async with database.begin() as conn:
        project = await projects.find(conn, (await projects.names(conn))[0])
        assert project
        for locale in locales:
            await sampling.draw(conn, project.id, locale, actor="benchmark")
    print("With a sample in every locale:")
    await time_queries(database)


async def time_patches(folder: Path, locales: int) -> None:
    script, export = folder / "script.csv", folder / "translations" / "script.csv"
    # The stand-in changes words and keeps numbers.
    for label, number, old, new in (
        ("a line changed, translated and exported", b"70001", b"\nline_30,", b"\nline_30,70001 Ahoy. "),
        ("another line changed", b"70002", b"\nline_60,", b"\nline_60,70002 Avast. "),
        (
            "a line added near the top",
            b"70003",
            b"\nline_9,",
            b"\nnew,70003 Belay the rope.,Speaker1,scene_0\r\nline_9,",
        ),
    ):
        script.write_bytes(script.read_bytes().replace(old, new))
        await timed(label, 15, folder, "translate")
        [row] = (row for row in export.read_bytes().split(b"\n") if number in row)
        if row.count(number) <= locales:
            raise SystemExit("the patch was not exported")


async def measure(folder: Path, segments: int, locales: int) -> None:
    env = Environment()
    async with stack.servers(env) as servers, open_database(servers.database_url) as database:
        heartbeat = asyncio.create_task(beat(database, env.account))
        await timed("dry run", None, folder, "translate", "--dry-run")
        await timed("register", 60, folder, "translate", "--detach", "--yes")
        await timed("the same again, lines pending", 15, folder, "translate", "--detach", "--yes")
        await timed("status, lines pending", 2, folder, "status", runs=5)
        await run_sql(database, *FINISH)
        await end_workflows(servers.temporal_address)
        await timed("status, lines translated", 2, folder, "status", runs=5)
        await time_queries(database)
        await timed("first export", None, folder, "export")
        await timed("translate, with nothing to do", None, folder, "translate")
        await timed("the same again, translated", 15, folder, "translate")
        heartbeat.cancel()
        await time_patches(folder, locales)
        await time_sampled(database, LOCALES[:locales])
        export = folder / "translations" / "script.csv"
        old = export.read_bytes()
        await run_sql(database, "UPDATE lines SET text = text || ' Again.'")
        await timed("export, every text replaced", None, folder, "export")
        export.write_bytes(old)
        await timed("export, the first export having come back", None, folder, "export")
        if export.read_bytes().count(b" Again.") != (segments + 1) * locales:
            raise SystemExit("the old export was taken for edits")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--segments", type=int, default=50_000)
    parser.add_argument("--locales", type=int, default=len(LOCALES), choices=range(1, len(LOCALES) + 1))
    given = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="cotton-register-") as name, StandIn() as standin:
        folder = Path(name)
        for inherited in [key for key in os.environ if key.startswith(("ANTHROPIC_", "TEMPORAL_"))]:
            del os.environ[inherited]
        os.environ.pop("COTTON_DATABASE_URL", None)
        os.environ["COTTON_HOME"] = str(folder / ".home")
        os.environ |= {"ANTHROPIC_API_KEY": "dummy", "ANTHROPIC_BASE_URL": standin.url}
        write_game(folder, given.segments, LOCALES[: given.locales])
        print(f"{given.segments * given.locales:,} lines, {os.cpu_count()} cores")
        asyncio.run(measure(folder, given.segments, given.locales))


if __name__ == "__main__":
    main()
