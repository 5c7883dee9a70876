"""axe-core finds nothing serious on any page, in either theme."""

import os
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import pytest

from cotton.engine.reviewing import Role
from review import pages
from tests.review.game import SCRIPT, path_of
from tests.review.test_browser import sign_in  # noqa: F401
from tests.review.test_producing import UNCLEAR
from tests.review.test_producing_pages import choose

PROJECT = "/projects/{project}"
LINE = f"{PROJECT}/lines/{{id}}/{{locale}}"
# Routes that show no page of their own. Parts are checked inside the pages that fetch them.
NOT_PAGES = {"/", "/health", f"{LINE}/row", f"{LINE}/locales", f"{PROJECT}/phrases"}
RUN = """async (within) => (await axe.run(within, { resultTypes: ["violations"] })).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`))"""
# The page's own handlers, which may leave it, do not hear of this.
DISMISS = """(dialog) => {
    addEventListener("close", (event) => event.stopPropagation(), { capture: true, once: true });
    dialog.close();
}"""
TABLET = {"width": 768, "height": 1024}


@dataclass
class Visit:
    site: object
    page: object
    route: str

    async def open(self, query="", **names):
        answer = await self.page.goto(self.route.format(project=self.site.project, **names) + query)
        assert answer.ok, answer.url


async def as_it_opens(visit):
    await visit.open()
    yield


async def signing_in(visit):
    await visit.open("#token=wrong")
    await visit.page.get_by_role("alert").wait_for()
    yield


async def new_batch(visit):
    await visit.open(f"?project={visit.site.project}")
    await choose(visit.page, {"talk.csv": UNCLEAR})
    await visit.page.get_by_label("Encoding").select_option("cp1252")
    await visit.page.get_by_label("Column 1 holds").wait_for()
    yield
    await visit.open(f"?project={visit.site.project}")
    await choose(visit.page, {"script_v2.csv": SCRIPT.replace("I shall go", "I shall stay").encode()})
    await visit.page.get_by_label("Take it as").wait_for()
    await visit.page.get_by_role("button", name="Estimate").click()
    await visit.page.locator("#patch tbody tr").first.wait_for()
    yield


async def overview(visit):
    await visit.open()
    yield
    await visit.page.goto("/projects/no such game")
    yield


async def queue(visit):
    await visit.open()
    await visit.page.keyboard.press("x")
    yield
    await visit.open("?q=nowhere")
    yield


async def line(visit):
    approved = await visit.site.line("greet")
    await visit.site.decide(approved, "approve")
    for key, locale in (("toll", "de"), ("lamp", "de"), ("greet", "de"), ("greet", "ja")):
        await visit.page.goto(f"/projects/{visit.site.project}{path_of(await visit.site.line(key, locale))}")
        yield
    await visit.page.keyboard.press("c")
    await visit.page.locator("#uses table").wait_for()
    yield


async def scene(visit):
    await visit.site.decide(await visit.site.line("leave"), "approve")
    await visit.open("?locale=de&file=script.csv&scene=gate")
    yield
    await visit.page.keyboard.press("e")
    await visit.page.locator("textarea:focus").wait_for()
    yield
    await visit.page.keyboard.press("Escape")
    await visit.page.keyboard.press("l")
    await visit.page.locator("dialog[open] .entry").first.wait_for()
    yield


async def replace(visit):
    await visit.open("?locale=de&find=e&replace={")
    yield


async def sample(visit):
    await visit.open()
    yield
    await visit.site.api.post("/samples/de", json={})
    await visit.open("?locale=de")
    yield


async def draft(visit):
    await visit.site.api.post("/draft", json={"candidates_only": True})
    await visit.open()
    yield


async def people(visit):
    await visit.site.token("rita", Role.REVIEWER, visit.site.project, ("de",))
    await visit.site.engine.execute("UPDATE tokens SET expires_at = now() WHERE name = 'rita'")
    await visit.open()
    yield


# Each page, with what brings it into the states to be checked. Its dialogs are opened in the first state.
PAGES = {
    "/sign-in": signing_in,
    "/projects": as_it_opens,
    "/new-batch": new_batch,
    PROJECT: overview,
    f"{PROJECT}/queue": queue,
    LINE: line,
    f"{PROJECT}/scenes": as_it_opens,
    f"{PROJECT}/scene": scene,
    f"{PROJECT}/replace": replace,
    f"{PROJECT}/sample": sample,
    f"{PROJECT}/glossary": as_it_opens,
    f"{PROJECT}/cast": as_it_opens,
    f"{PROJECT}/styles": as_it_opens,
    f"{PROJECT}/synopsis": as_it_opens,
    f"{PROJECT}/draft": draft,
    f"{PROJECT}/files": as_it_opens,
    f"{PROJECT}/download": as_it_opens,
    f"{PROJECT}/people": people,
}


@pytest.fixture(scope="module")
def axe():
    folders = filter(None, os.environ.get("NODE_PATH", "").split(os.pathsep))
    script = next(filter(Path.exists, (Path(folder, "axe-core", "axe.min.js") for folder in folders)), None)
    if script is None:
        report = pytest.fail if os.environ.get("COTTON_TEST_REQUIRE_BROWSER") == "1" else pytest.skip
        report("there is no axe-core on NODE_PATH")
    return script.read_text(encoding="utf-8")


async def findings(page, within="html"):
    found = []
    for theme in ("light", "dark"):
        await page.emulate_media(color_scheme=theme)
        found += [f"{page.url}, {theme}: {finding}" for finding in await page.evaluate(RUN, within)]
    return found


def test_every_page_is_listed():
    routers = [import_module(f"review.pages.{found.name}").router for found in iter_modules(pages.__path__)]
    served = {route.path for router in routers for route in router.routes if "GET" in route.methods}

    assert served - NOT_PAGES == set(PAGES)


@pytest.mark.parametrize("route", PAGES)
async def test_a_page_has_no_serious_finding(axe, site, keyed, sign_in, route):  # noqa: F811
    page = await sign_in("paula", Role.OPERATOR, viewport=TABLET)
    await page.add_init_script(axe)
    found, dialogs = [], None
    async for _ in PAGES[route](Visit(site, page, route)):
        found += await findings(page)
        if dialogs is None:
            for dialog in (dialogs := await page.query_selector_all("dialog:not([open])")):
                await dialog.evaluate("dialog => dialog.showModal()")
                found += await findings(page, "dialog[open]")
                await dialog.evaluate(DISMISS)

    assert dialogs is not None
    assert not found, "\n".join(found)


async def test_a_fault_in_only_the_dark_theme_is_found(axe, sign_in):  # noqa: F811
    page = await sign_in("paula", Role.OPERATOR)
    await page.evaluate(axe)
    await page.locator("h1").evaluate("heading => { heading.style.color = 'black' }")

    assert any("dark: color-contrast at h1" in finding for finding in await findings(page))
