"""Times the review app's pages on a large project, over HTTP, against `cotton serve`.

    python -m benchmarks.review [--segments 50000] [--requests 200] [--only-scenes]

The script and its results are synthetic rows, written straight into a throwaway embedded PostgreSQL.
"""

import argparse
import asyncio
import json
import random
import signal
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from urllib.parse import urlencode

import httpx
import psutil

from benchmarks.review_scenes import add_long_scene, measure_scenes
from db.connection import Connection, copy_rows, execute, open_database
from tests.support.processes import Cotton, eventually
from tests.support.servers import running_stack

TARGET_MS = 200
LATIN = "abcdefghijklmnopqrstuvwxyz"
# A translation is its source in another alphabet, so its words are as common or as rare as the source's.
ALPHABETS = {
    **{
        name: LATIN[n:] + LATIN[:n] for n, name in enumerate(("de", "fr", "es", "it", "pl", "pt-BR", "tr"), 1)
    },
    "ru": "абвгдежзиклмнопрстуфхцчшэя",
    "ar": "ابتثجحخدذرزسشصضطظعغفقلمنهو",
    "ja": "あいうえおかきくけこさしすせそたちつてとなにぬねのは",
    "ko": "가나다라마바사아자차카타파하거너더러머버서어저처커터",
    "zh-Hans": "天地人山水火木金土日月星光明大小上下左右中心手口目耳",
}
SPEAKERS, SCENE_SIZE, FILES = 200, 40, 20
INPUTS = ".".join(["00000000"] * 5)

random.seed(1)
WORDS = ["".join(random.choices(LATIN, k=random.randint(3, 4 if n < 50 else 9))) for n in range(20_000)]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))

# A tenth of the lines need review, a tenth are approved, and one in a hundred is stale.
_RESULTS = [
    f"""INSERT INTO lines (project_id, segment_id, locale, state, reason, text, origin, score, turns, inputs,
                           made_from, made_from_source, approved_by)
        SELECT 1, id, locale,
               CASE WHEN lot < 0.1 THEN 'needs_review' WHEN lot < 0.2 THEN 'approved' ELSE 'translated' END,
               CASE WHEN lot < 0.0002 THEN 'refused' WHEN lot < 0.1 THEN 'max_turns' END,
               translate(text, '{LATIN}', alphabet), 'machine',
               round(CASE WHEN lot < 0.1 THEN 160 * random() ELSE 160 + 40 * random() END) / 20, 1,
               '{INPUTS}', CASE WHEN random() < 0.01 THEN '1{INPUTS[1:]}' ELSE '{INPUTS}' END, text,
               CASE WHEN lot >= 0.1 AND lot < 0.2 THEN 'someone' END
        FROM (SELECT s.id, s.text, a.key AS locale, a.value AS alphabet, random() AS lot
              FROM segments s, json_each_text(CAST(:alphabets AS json)) a ORDER BY s.id) drawn""",
    """INSERT INTO runs (id, line_id, batch_id, segment_id, locale, source, inputs, state, step, pack,
                         cost_usd, closed_at)
       SELECT id, id, 1, segment_id, locale, made_from_source, inputs, 'translated', 'finalize', id,
              0.001, now()
       FROM lines""",
    "INSERT INTO candidates (run_id, turn, text) SELECT id, 1, text FROM lines",
    """INSERT INTO judgments (run_id, turn, passed, score, mean, spent_usd, gates, scores)
       SELECT id, 1, score >= 8, score, score, 0.001, '{"meaning": true}', '{"accuracy": 9}' FROM lines""",
    """INSERT INTO state_log (line_id, from_state, to_state, actor)
       SELECT id, 'draft', state, 'worker' FROM lines""",
]


def _segment(number: int, count: int) -> tuple[object, ...]:
    text = " ".join(random.choices(WORDS, cum_weights=ZIPF, k=random.randint(3, 20))) + "."
    place = 1 + number * FILES // count, f"{number:08x}", f"line_{number}", number
    return *place, text, f"speaker{random.randrange(SPEAKERS)}", f"scene{number // SCENE_SIZE}"


async def _fill(conn: Connection, count: int) -> None:
    await execute(conn, "SELECT setseed(0)")
    await execute(conn, "INSERT INTO projects (name) VALUES ('big')")
    await execute(conn, "INSERT INTO accounts (fingerprint) VALUES ('none')")
    await execute(
        conn,
        """INSERT INTO batches (project_id, workflow_id, file_ids, locales, settings, account, state, actor,
                                spent_usd, ended_at)
           VALUES (1, 'big', '{}', '{}', '{"model": "none"}', 'none', 'finished', 'benchmark', 1, now())""",
    )
    files = [(1, f"part{number}.csv", "csv", "en-US", "braces") for number in range(FILES)]
    await copy_rows(conn, "files", ["project_id", "path", "format", "source_locale", "markup"], files)
    columns = ["file_id", "short_id", "key", "position", "text", "speaker", "scene"]
    await copy_rows(conn, "segments", columns, (_segment(number, count) for number in range(count)))
    for statement in _RESULTS:
        await execute(conn, statement, alphabets=json.dumps(ALPHABETS))


async def populate(url: str, count: int) -> None:
    async with open_database(url) as database:
        async with database.begin() as conn:
            await _fill(conn, count)
            await add_long_scene(conn)
        # What autovacuum does within minutes of such a load.
        async with database.execution_options(isolation_level="AUTOCOMMIT").connect() as conn:
            await execute(conn, "VACUUM ANALYZE")


def _locale() -> dict[str, str]:
    """One request in three is for all locales."""
    return {} if random.random() < 1 / 3 else {"locale": random.choice(list(ALPHABETS))}


def _filters(count: int) -> dict[str, object]:
    return _locale() | random.choice(
        [
            {"undecided": "true"},
            {"undecided": "true", "cursor": f"0_{random.randint(3800, 4000)}_0"},
            {"state": random.choice(["needs_review", "translated", "approved", "pending"])},
            {"reason": random.choice(["max_turns", "refused", "fuzzy"])},
            {"stale": "true"},
            {"speaker": random.choice([f"speaker{random.randrange(SPEAKERS)}", "nobody"])},
            {"scene": f"scene{random.randrange(count // SCENE_SIZE)}"},
            {"order": "script"},
        ]
    )


def _search(count: int) -> dict[str, object]:
    """A word of a source or translation, from the commonest to the rarest; a key; or an absent phrase."""
    scope = _locale()
    word = WORDS[int(len(WORDS) ** random.random()) - 1]
    translated = word.translate(str.maketrans(LATIN, ALPHABETS[scope.get("locale", "ja")]))
    return scope | {
        "q": random.choice([word, word, translated, translated, f"line_{random.randrange(count)}", "no such"])
    }


def requests(count: int) -> dict[str, Callable[[], str]]:
    def line() -> str:
        filters = _filters(count)
        filters.pop("cursor", None)
        locale = filters.get("locale", "de")
        return f"/projects/big/lines/{random.randrange(count):08x}/{locale}?{urlencode(filters)}"

    return {
        "queue": lambda: f"/projects/big/queue?{urlencode(_filters(count))}",
        "line": line,
        "search": lambda: f"/projects/big/queue?{urlencode(_search(count))}",
    }


def _time(client: httpx.Client, path: str) -> tuple[float, str]:
    start = time.perf_counter()
    client.get(path).raise_for_status()
    return 1_000 * (time.perf_counter() - start), path


def measure(client: httpx.Client, count: int, repeats: int) -> bool:
    met = True
    for name, path in requests(count).items():
        for _ in range(10):
            _time(client, path())
        timed = sorted(_time(client, path()) for _ in range(repeats))
        cuts = statistics.quantiles([ms for ms, _ in timed], n=20, method="inclusive")
        met &= cuts[-1] < TARGET_MS
        print(
            f"{name:8} median {cuts[9]:4.0f} ms, p95 {cuts[-1]:4.0f} ms, "
            f"slowest {timed[-1][0]:4.0f} ms: {timed[-1][1]}"
        )
    # The index cannot narrow a search for fewer than three characters.
    short = "/projects/big/queue?q=魔王"
    for path in (f"{short}&locale=zh-Hans", short, "/projects/big", "/api/v1/projects/big/statistics"):
        print(
            f"{path}: median {statistics.median(_time(client, path)[0] for _ in range(5)):.0f} ms (no target)"
        )
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--segments", type=int, default=50_000, help=f"each in {len(ALPHABETS)} locales")
    parser.add_argument("--requests", type=int, default=200, help="of each kind")
    parser.add_argument("--only-scenes", action="store_true", help="leave out the queue, lines and searches")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, running_stack(Path(folder) / "home") as stack:
        print(f"Writing {arguments.segments * len(ALPHABETS):,} lines", flush=True)
        asyncio.run(populate(stack.postgres.url, arguments.segments))
        env = {
            "COTTON_DATABASE_URL": stack.postgres.url,
            "TEMPORAL_ADDRESS": stack.temporal.address,
            "ANTHROPIC_API_KEY": None,
            "ANTHROPIC_BASE_URL": "http://127.0.0.1:9",
        }
        with Cotton(Path(folder), env) as cotton:
            server = cotton.spawn("serve", "--port", 0, "--json")
            served = json.loads(eventually(lambda: server.stdout))
            headers = {"Authorization": f"Bearer {served['token']}"}
            with httpx.Client(base_url=served["url"], headers=headers, timeout=60, trust_env=False) as client:
                met = arguments.only_scenes or measure(client, arguments.segments, arguments.requests)
                servers = [psutil.Process(server.pid), stack.postgres.process()]
                met &= measure_scenes(client, arguments.requests, servers)
            server.send_signal(signal.SIGTERM)
            server.wait()
    sys.exit(0 if met else "A 95th percentile is over its target.")


if __name__ == "__main__":
    main()
