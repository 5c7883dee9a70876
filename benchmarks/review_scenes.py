"""The part of the review benchmark that opens a long scene, and changes many lines at once."""

import json
import shutil
import statistics
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from urllib.parse import urlencode

import httpx
import psutil
from playwright.sync_api import sync_playwright

from db.connection import Connection, as_json, execute

TARGET_MS = 300
LINES = 500
SCENE = {"locale": "de", "file": "part0.csv", "scene": "long"}
API = "/api/v1/projects/big"

_LONG = "(SELECT id FROM segments WHERE scene = 'long')"
_TERMS = [{"term": "Lantern", "locale": "de", "translations": ["Laterne"]}]
_FINDINGS = [{"check": "punctuation", "severity": "warning", "message": "Look again.", "start": 0, "end": 3}]
# Every second line has markup, every third a term, and every tenth a finding and a judge's quote.
_DRESSING = [
    f"UPDATE segments SET scene = 'long', file_id = 1 WHERE position < {LINES}",
    f"UPDATE segments SET text = text || ' {{player}}' WHERE id IN {_LONG} AND id % 2 = 0",
    f"UPDATE lines SET text = text || ' {{player}}' WHERE segment_id IN {_LONG} AND segment_id % 2 = 0",
    f"UPDATE segments SET text = 'Lantern ' || text WHERE id IN {_LONG} AND id % 3 = 0",
    f"""UPDATE lines SET text = 'Laterne ' || text, terms = CAST(:terms AS jsonb)
        WHERE segment_id IN {_LONG} AND segment_id % 3 = 0 AND locale = 'de'""",
    """UPDATE lines l SET made_from_source = s.text,
               findings = CASE WHEN s.id % 10 = 0 THEN CAST(:findings AS jsonb) ELSE '[]' END
        FROM segments s WHERE s.id = l.segment_id AND s.scene = 'long'""",
    f"UPDATE candidates c SET text = l.text FROM lines l WHERE l.id = c.run_id AND l.segment_id IN {_LONG}",
    f"""INSERT INTO citations (run_id, turn, position, quote, explanation, category, severity, verified)
        SELECT id, 1, 0, left(text, 8), 'Too casual for this speaker.', 'voice', 'minor', true
        FROM lines WHERE segment_id IN {_LONG} AND segment_id % 10 = 1""",
]


async def add_long_scene(conn: Connection) -> None:
    for statement in _DRESSING:
        await execute(conn, statement, terms=as_json(_TERMS), findings=as_json(_FINDINGS))


def _cpu_ms(roots: Sequence[psutil.Process]) -> float:
    """Of these processes and all that they have started."""
    total = 0.0
    for root in roots:
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
    return 1_000 * total


def _report(name: str, act: Callable[[], object], repeats: int, roots: Sequence[psutil.Process]) -> float:
    """Returns the 95th percentile of the wall times."""
    times, spent = [], _cpu_ms(roots)
    for _ in range(repeats):
        start = time.perf_counter()
        act()
        times.append(1_000 * (time.perf_counter() - start))
    cpu, p95 = (_cpu_ms(roots) - spent) / repeats, sorted(times)[round(0.95 * (repeats - 1))]
    print(
        f"{name}: median {statistics.median(times):.0f} ms, p95 {p95:.0f} ms, mean CPU {cpu:.0f} ms",
        flush=True,
    )
    return p95


def _in_browser(client: httpx.Client, address: str, repeats: int, servers: Sequence[psutil.Process]) -> None:
    if (chromium := shutil.which("chromium")) is None:
        print("scene in Chromium: not measured, since there is no `chromium` on PATH")
        return
    others = set(psutil.Process().children())
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        )
        page = browser.new_page(extra_http_headers={"Authorization": client.headers["authorization"]})

        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        roots = [*servers, *set(psutil.Process().children()) - others]

        def draw(path: str) -> None:
            page.goto(str(client.base_url.join(path)))
            page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")

        # The list of projects shows what Chromium spends on opening any page.
        for name, path in (("a nearly empty page", "/projects"), ("scene", address)):
            draw(path)
            _report(f"{name} in Chromium", partial(draw, path), repeats, roots)
            ms = {
                one["name"]: 1_000 * one["value"] for one in tools.send("Performance.getMetrics")["metrics"]
            }
            drawing = ms["RecalcStyleDuration"] + ms["LayoutDuration"]
            print(f"  its own thread: CPU {ms['TaskDuration']:.0f} ms, style and layout {drawing:.0f} ms")


def measure_scenes(client: httpx.Client, repeats: int, servers: Sequence[psutil.Process]) -> bool:
    """`servers` are `cotton serve` and PostgreSQL. Only the scene's page is held to the target."""

    def get(path: str) -> httpx.Response:
        return client.get(path).raise_for_status()

    def post(path: str, **body: object) -> httpx.Response:
        return client.post(API + path, json=body).raise_for_status()

    address = f"/projects/big/scene?{urlencode(SCENE)}"
    assert get(address).text.count("data-line=") == LINES
    met = _report(f"scene of {LINES} lines", lambda: get(address), repeats, servers) < TARGET_MS
    _in_browser(client, address, min(repeats, 10), servers)
    for page in ("scenes?locale=de", "phrases?locale=de&q=lantern", "replace?locale=de&find=Laterne"):
        _report(page, lambda page=page: get(f"/projects/big/{page}"), 5, servers)

    lines = [one["line"] for one in json.loads(get(f"{API}/scene?{urlencode(SCENE)}").text)["lines"]]
    named = [{name: line[name] for name in ("id", "locale", "version")} for line in lines]
    outcomes: list[dict] = []
    _report(
        "approving the scene", lambda: outcomes.extend(post("/approvals", lines=named).json()), 1, servers
    )
    changes = [one["change"] for one in outcomes if one["change"]]
    _report(f"undoing {len(changes)} approvals", lambda: post("/undo", change=changes[0]), 1, servers)
    return met
