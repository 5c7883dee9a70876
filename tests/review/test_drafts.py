"""A draft that is run and accepted without a checkout."""

from playwright.async_api import expect

from cotton.engine.reviewing import Role
from tests.review.game import SCRIPT, register_script
from tests.review.test_browser import sign_in  # noqa: F401
from tests.support.processes import eventually_async

NAMES = "".join(
    f"{place}{n},{text.format(place)},Cy,Ada,road,,\n"
    for place in ("Saltmere", "Greywatch")
    for n, text in enumerate(("We ride to {} tonight.", "Ships leave for {} at dawn.", "Fog lies on {}."))
)


async def with_names(site):
    batch = await register_script(site.engine, SCRIPT + NAMES)
    await site.engine.control.cancel(batch.id, actor="test")


async def post(site, path, expect=200, **body):
    response = await site.api.post(f"/draft{path}", json=body)
    assert response.status_code == expect, response.text
    return response.json()


async def reach(site, state):
    async def has():
        return (await site.get("/draft"))["latest"]["state"] == state

    await eventually_async(has)


async def waiting(site, **query):
    return {row["proposal"]["name"]: row for row in (await site.get("/draft", **query))["rows"]}


async def test_candidates_need_no_key_and_a_model_then_sorts_those_that_are_left(site):
    await with_names(site)
    assert "API key" in (await post(site, "", 422))["detail"]
    await post(site, "", candidates_only=True)
    rows = await waiting(site, part="glossary")
    assert (
        "says nothing"
        in (await post(site, "/decisions", 422, accept=[{"id": rows["Saltmere"]["id"]}]))["detail"]
    )
    await post(site, "/decisions", reject=[rows["Greywatch"]["id"]])
    await post(site, "/decisions", 409, accept=[{"id": rows["Greywatch"]["id"]}])
    assert (await post(site, "", candidates_only=True))["latest"]["rows"] == 0

    await site.engine.start_worker()
    await post(site, "")
    await reach(site, "finished")
    terms = (await site.get("/draft", part="glossary"))["rows"]
    assert [row["by_model"] for row in terms if row["proposal"]["name"] in ("Saltmere", "Greywatch")] == [
        True
    ]
    assert (await post(site, "", dry_run=True))["estimate"]["calls"] == 0
    everything = (await site.get("/draft"))["rows"]
    await post(site, "/decisions", accept=[{"id": row["id"]} for row in everything])
    assert {one["scene"] for one in (await site.get("/guidance"))["synopsis"]} > {""}
    assert (await post(site, "", dry_run=True))["estimate"]["calls"] == 0


async def test_edits_of_guidance_leave_a_running_draft_good_and_a_patch_does_not(site, keyed):
    await post(site, "")
    await post(site, "", 409)
    await site.api.post("/guidance/edits", json={"styles": [{"after": {"locale": "de", "text": "Kurz."}}]})
    await site.engine.start_worker()
    await reach(site, "finished")
    assert (await site.get("/draft"))["latest"]["rows"] > 0

    await with_names(site)
    await post(site, "", budget_usd=0)
    await reach(site, "paused")
    await register_script(site.engine, SCRIPT + NAMES.replace("Saltmere", "Dunmoor"))
    await post(site, "/resume", budget_usd=5)
    await reach(site, "finished")
    latest = (await site.get("/draft"))["latest"]
    assert (latest["outdated"], latest["rows"]) == (True, 0)


async def test_an_operator_runs_a_draft_and_accepts_it_row_by_row(site, sign_in):  # noqa: F811
    await with_names(site)
    await site.engine.start_worker()
    page = await sign_in("pia", Role.OPERATOR)
    await page.goto(f"/projects/{site.project}/draft")
    await page.get_by_role("button", name="Run a draft").click()
    await page.get_by_label("Arabic").uncheck()
    await page.get_by_role("button", name="Estimate").click()
    await expect(page.locator("#draft-estimate")).to_contain_text("About $")
    await page.get_by_label("Budget").fill("0")
    await page.get_by_role("button", name="Start").click()
    await expect(page.locator("#draft-state")).to_contain_text("does not fit in its budget")
    await page.wait_for_load_state()
    await page.get_by_label("New total").fill("5")
    await page.get_by_role("button", name="Resume").click()
    await expect(page.locator("#draft-state")).to_contain_text("Nothing uses a row until it is accepted")
    await page.wait_for_load_state()

    def row(name):
        return page.get_by_role("form", name=name, exact=True).first

    await row("Saltmere").get_by_label("German").fill("Salzmoor")
    await row("Saltmere").get_by_label("Japanese").fill("")
    await page.keyboard.press("Enter")
    await expect(row("Saltmere")).to_have_count(0)
    await row("Greywatch").get_by_role("button", name="Reject").click()
    await expect(row("Greywatch")).to_have_count(0)
    added = (await site.get("/guidance"))["glossary"][2:]
    assert [(one["term"], one["locale"], one["translations"]) for one in added] == [
        ("Saltmere", "de", ["Salzmoor"])
    ]

    await page.get_by_role("button", name="Accept all").click()
    await expect(page.locator("#effect")).to_contain_text("will be stale")
    await page.get_by_role("button", name="Save", exact=True).click()
    await expect(page.locator("main")).to_contain_text("No row is waiting")
    await page.goto(f"/projects/{site.project}/draft?outcome=rejected")
    await row("Greywatch").get_by_role("button", name="Restore").click()
    await expect(page.locator("main")).to_contain_text("No row is rejected")
    assert list(await waiting(site)) == ["Greywatch"]
