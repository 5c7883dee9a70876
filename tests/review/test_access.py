"""Who may do what, and what no request can do."""

import json
import os
import re
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import pytest

import review
from cotton.engine.reviewing import Role
from db import tokens
from review import pages
from tests.review.game import path_of
from tests.support.processes import Cotton, eventually_async

THOROUGH = os.environ.get("COTTON_TEST_THOROUGH") == "1"
API = "/api/v1/projects/{project}"
LINE = "/lines/{id}/{locale}"
# The least role that each route takes. A route that is not listed here fails the walk.
ROUTES = {
    None: ["GET /health", "GET /sign-in", "POST /sign-in"],
    Role.VIEWER: [
        *(f"GET /projects/{{project}}{page}" for page in ("/files", "/download")),
        *(f"GET {API}{path}" for path in ("/contents", "/release", "/download")),
        "GET /api/v1/locales",
        *(f"GET {path}" for path in ("/", "/projects", "/api/v1/projects", "/api/v1/openapi.json")),
        *(f"GET /projects/{{project}}{page}" for page in ("", "/queue", "/glossary", "/cast", LINE)),
        *(f"GET {API}{path}" for path in ("", "/statistics", "/glossary", "/cast", "/export", "/events")),
        *(f"GET {API}{path}" for path in ("/lines", LINE, "/batches", "/batches/{batch}")),
        "GET /projects/{project}/sample",
        f"GET {API}/samples/{{locale}}",
        *(f"GET /projects/{{project}}{page}" for page in ("/scenes", "/scene", "/phrases", "/replace")),
        *(f"GET /projects/{{project}}{LINE}/{part}" for part in ("row", "locales")),
        *(f"GET {API}{path}" for path in ("/scenes", "/scene", "/phrases", "/bulk-changes")),
        *(f"GET {API}{path}" for path in (f"{LINE}/locales", f"{LINE}/progress", "/replacements/preview")),
        f"POST {API}{LINE}/checks",
        *(f"GET /projects/{{project}}/{page}" for page in ("styles", "synopsis", "draft")),
        *(f"GET {API}/{path}" for path in ("guidance", "guidance/export", "draft", "spending", "quality")),
        "POST /sign-out",
    ],
    Role.REVIEWER: [
        f"POST {API}/guidance/edits",
        f"POST {API}{LINE}/decisions",
        *(f"POST {API}{path}" for path in ("/approvals", "/replacements", "/undo")),
        f"POST {API}/samples/{{locale}}",
        f"POST {API}{LINE}/mark",
    ],
    Role.OPERATOR: [
        *(f"POST {API}{path}" for path in ("/readings", "/contents/remove", "/contents/restore")),
        f"POST {API}/guidance/uploads",
        *(f"POST {API}/draft{verb}" for verb in ("", "/resume", "/cancel", "/decisions")),
        "GET /new-batch",
        "GET /projects/{project}/people",
        *(f"GET {API}/tokens", f"POST {API}/tokens", f"POST {API}/tokens/revoke"),
        *(f"POST {API}{path}" for path in ("/batches", "/uploads")),
        *(f"POST {API}/batches/{{batch}}/{verb}" for verb in ("resume", "pause", "cancel")),
    ],
}
OWN_PAGE = {"Origin": "http://127.0.0.1"}


def declared_routes(app):
    described = {
        f"{method.upper()} {path}" for path, item in app.openapi()["paths"].items() for method in item
    }
    routers = [import_module(f"review.pages.{found.name}").router for found in iter_modules(pages.__path__)]
    served = {f"{method} {route.path}" for one in routers for route in one.routes for method in route.methods}
    return described | served | {f"GET {app.openapi_url}"}


async def test_every_route_for_each_role(site):
    assert declared_routes(site.app) == {route for routes in ROUTES.values() for route in routes}
    names = await site.line("greet") | {"project": site.project, "batch": 1}
    await site.api.post("/samples/de", json={})
    ranks = list(ROUTES)
    holders = {role: role and await site.token(f"a {role}", role) for role in ranks}
    stranger = await site.token("stranger", Role.OPERATOR, "another game")
    revoked = await site.token("revoked")
    async with site.engine.database.begin() as conn:
        await tokens.revoke(conn, "revoked")

    async def status(token, route):
        method, path = route.split()
        async with site.client(token) as client:
            return (await client.request(method, path.format(**names), headers=OWN_PAGE)).status_code

    for needed, routes in ROUTES.items():
        for route in routes:
            for role, token in holders.items():
                answer = await status(token, route)
                if ranks.index(role) >= ranks.index(needed):
                    # Nothing is sent with the request, and the batch has ended.
                    assert answer in (200, 204, 303, 409, 422), (role, route)
                else:
                    assert answer == (403 if role else 401), (role, route)
            if needed:
                assert await status(revoked, route) == await status("made up", route) == 401, route
            if "{project}" in route:
                assert await status(stranger, route) == 403, route


async def test_only_the_sign_in_pages_own_files_are_public(site):
    async with site.client() as anyone:
        needed = set(re.findall(r"/static/[\w.-]+", (await anyone.get("/sign-in")).text))
        files = [f"/static/{file.name}" for file in Path(review.__file__).with_name("static").iterdir()]
        assert {file for file in files if (await anyone.get(file)).status_code == 200} == needed


async def test_a_reviewer_decides_only_in_their_project_and_locale(site):
    german, japanese = await site.line("greet"), await site.line("greet", "ja")
    await site.engine.execute("INSERT INTO projects (name) VALUES ('other')")
    token = await site.token("rita", Role.REVIEWER, site.project, ("de",))
    async with site.client(token, f"/api/v1/projects/{site.project}") as rita:
        for line, status in ((japanese, 403), (german, 201)):
            decision = {"action": "approve", "version": line["version"]}
            assert (await rita.post(f"{path_of(line)}/decisions", json=decision)).status_code == status
        bulk = {"lines": [{name: japanese[name] for name in ("id", "locale", "version")}]}
        assert (await rita.post("/approvals", json=bulk)).status_code == 403
        assert (await rita.get("http://127.0.0.1/api/v1/projects")).json() == [site.project]

    assert await site.names(state="approved") == ["greet/de"]
    for path in (path_of(german), "/batches/1"):
        assert (await site.api.get(f"http://127.0.0.1/api/v1/projects/other{path}")).status_code == 404
    assert token not in str(await site.engine.rows("SELECT * FROM tokens"))


async def test_a_cookie_changes_things_only_from_cottons_own_pages(site):
    line, credentials = await site.line("greet"), {"token": await site.token("carl")}
    path = f"/api/v1/projects/{site.project}{path_of(line)}/decisions"
    decision = {"action": "approve", "version": line["version"]}
    async with site.client() as browser:
        assert (await browser.post("/sign-in", json={"token": "wrong"}, headers=OWN_PAGE)).status_code == 401
        cookie = (await browser.post("/sign-in", json=credentials, headers=OWN_PAGE)).headers["set-cookie"]
        assert "HttpOnly" in cookie and "SameSite=lax" in cookie
        for headers in (
            {},
            {"Origin": "null"},
            {"Origin": "http://127.0.0.1:1"},
            {"Sec-Fetch-Site": "same-site", **OWN_PAGE},
            {"Sec-Fetch-Site": "cross-site"},
        ):
            assert (await browser.post(path, json=decision, headers=headers)).status_code == 403
            assert (await browser.post("/sign-in", json=credentials, headers=headers)).status_code == 403
        assert (await browser.post(path, json=decision, headers=OWN_PAGE)).status_code == 201
        policy = (await browser.get("/projects")).headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy and "http" not in policy


async def test_nul_half_characters_and_huge_numbers_are_the_clients_fault(site, keyed):
    line, huge = await site.line("greet"), "9" * 400
    for path in (
        *("/lines?q=%00", "/lines/%00/de", "/export?file=a%00&locale=de", "/lines?locale=%ff", "/cast?q=%00"),
        *(f"/lines?{name}={huge}" for name in ("limit", "seed", "cursor")),
        *(
            f"/lines?cursor=0_1_{huge}",
            f"/events?cursor={huge}",
            f"/batches/{huge}",
            f"/glossary?offset={huge}",
        ),
    ):
        assert 400 <= (await site.api.get(path)).status_code < 500, path

    decisions, seen = f"{path_of(line)}/decisions", {"version": line["version"]}
    bodies = [
        (decisions, {"action": "approve", "version": int(huge)}),
        (decisions, {"action": "undo", "decision": int(huge)}),
        ("/batches", {"target_locales": ["fr"], "budget_usd": int(huge)}),
        (
            "/batches",
            {"target_locales": ["fr"], "segments": [{"key": "a", "text": "b", "max_length": 2**40}]},
        ),
    ]
    for bad in ("a\0b", "a\ud800b"):
        bodies += [
            (decisions, {"action": "approve", "text": bad, **seen}),
            (decisions, {"action": "approve", "waive": {bad: bad}, **seen}),
            (decisions, {"action": "send_back", "comment": bad, **seen}),
            (decisions, {"action": bad, bad: 1}),
            (f"{path_of(line)}/checks", {"text": bad}),
            ("/approvals", {"lines": [{"id": bad, "locale": "de", "version": 1}]}),
            ("/batches", {"target_locales": [bad]}),
            ("/batches", {"target_locales": ["fr"], "segments": [{"key": "a", "text": bad}]}),
            ("http://127.0.0.1/sign-in", {"token": bad}),
        ]
    for path, content in [*((path, json.dumps(body)) for path, body in bodies), ("/batches", "[" * 100_000)]:
        answer = await site.api.post(path, content=content, headers={"Content-Type": "application/json"})
        assert 400 <= answer.status_code < 500, (path, content[:200])
    assert await site.line("greet") == line


@pytest.mark.timeout(3_600 if THOROUGH else 900)
async def test_schemathesis_finds_no_server_error(site, keyed, address, tmp_path):
    """Paths name a real project, line and batch, so that requests get past the look-ups."""
    line = await site.line("lamp")
    real = {"project": site.project, "id": line["id"], "locale": "de", "batch": 1}
    settings = "\n".join(f'"path.{name}" = {json.dumps(value)}' for name, value in real.items())
    (tmp_path / "schemathesis.toml").write_text(f"[parameters]\n{settings}\n")
    with Cotton(tmp_path, {}, [Path(sys.executable).with_name("schemathesis")]) as schemathesis:
        run = schemathesis.spawn(
            *("run", f"{address}/api/v1/openapi.json", "--generation-deterministic"),
            *("--header", f"Authorization: {site.api.headers['authorization']}"),
            *("--checks", "not_a_server_error,response_schema_conformance", "--suppress-health-check", "all"),
            *("--phases", "coverage,fuzzing" if THOROUGH else "fuzzing"),
            *("--max-examples", 100 if THOROUGH else 15),
        )
        await eventually_async(lambda: run.process.poll() is not None, timeout=3_600)
        result = run.wait()

    assert result.exit_code == 0, result.stdout + result.stderr
    operations = sum(map(len, site.app.openapi()["paths"].values()))
    assert f"Tested: {operations}" in result.stdout, result.stdout
