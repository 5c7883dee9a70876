"""The random sample in the API and in a real browser."""

from playwright.async_api import expect

from cotton.engine.reviewing import Role
from tests.review.game import path_of
from tests.review.test_browser import press, sign_in  # noqa: F401
from tests.support.processes import eventually_async


async def draw(site, **fields):
    told = (await site.api.post("/samples/de", json=fields)).raise_for_status().json()
    return [one["line"] for one in told["lines"]]


async def outcomes(site):
    return [one["outcome"] for one in (await site.get("/samples/de"))["lines"]]


async def test_an_undo_takes_a_verdict_back_and_a_mark_can_come_later(site):
    assert (await site.api.get("/samples/de")).status_code == 404
    [line] = await draw(site, size=1)
    mark = f"{path_of(line)}/mark"
    assert (await site.api.post(mark, json={"major": False})).status_code == 422

    decided = await site.decide(line, "approve", text=line["translation"] + " Ja.", major=False)
    assert await outcomes(site) == ["minor"]
    await site.decide(line, "undo", decision=decided["id"])
    assert await outcomes(site) == ["waiting"]
    await site.decide(await site.line(line["key"]), "approve", text=line["translation"] + " Nein.")
    assert await outcomes(site) == ["unmarked"]
    (await site.api.post(mark, json={"major": True})).raise_for_status()

    last = (await site.story(line["key"]))["decisions"][-1]
    assert (last["major"], last["marked_by"]) == (True, "olga")
    figures = {one["locale"]: one["sample"] for one in await site.get("/statistics")}
    assert (figures["de"]["faults"], figures["de"]["upper_bound"], figures["ja"]) == (1, 1, None)


async def test_a_line_sent_back_keeps_its_verdict_when_the_new_text_comes(site):
    await site.engine.start_worker()
    [line] = await draw(site, size=1)

    await site.decide(line, "send_back", comment="Wrong sense.", major=True)

    async def is_back():
        return (await site.line(line["key"]))["state"] == "translated"

    await eventually_async(is_back)
    sample = (await site.get("/samples/de"))["sample"]
    assert [sample[name] for name in ("reviewed", "faults", "redone", "uncovered")] == [1, 1, 0, 0]


async def test_who_may_draw_and_mark(site):
    base = f"/api/v1/projects/{site.project}"
    line = await site.line("greet", "ja")
    async with (
        site.client(await site.token("vic", Role.VIEWER), base) as viewer,
        site.client(await site.token("rita", Role.REVIEWER, locales=("de",)), base) as reviewer,
    ):
        answers = [
            await viewer.post("/samples/de", json={}),
            await reviewer.post("/samples/ja", json={}),
            await reviewer.post(f"{path_of(line)}/mark", json={"major": False}),
            await reviewer.post("/samples/de", json={"new": True}),
            await reviewer.post("/samples/de", json={}),
            await viewer.get("/samples/de"),
        ]
    assert [answer.status_code for answer in answers] == [403, 403, 403, 403, 200, 200]


async def test_a_reviewer_reaches_the_end_of_the_sample(site, sign_in, keyed):  # noqa: F811
    page = await sign_in("rita", Role.REVIEWER, ("de",))
    heading = page.get_by_role("heading", level=1)
    await page.goto(f"/projects/{site.project}/queue?order=sample&seed=1&limit=20")
    await page.get_by_label("Lines").fill("3")
    async with page.expect_navigation():
        await page.get_by_role("button", name="Draw a sample").click()
    await expect(heading).to_have_text("3 of 3 left")
    keys = await page.locator(".queue .name a").all_inner_texts()

    await press(page, "r", keys[0])
    await press(page, "a", keys[1])
    await expect(page.locator("#sampled")).to_contain_text("Line 2 of 3 in the random sample, with 2 left")
    await page.keyboard.press("e")
    await page.keyboard.type(" Ja.")
    await page.keyboard.press("ControlOrMeta+Enter")
    await page.get_by_role("button", name="Cancel").click()
    await expect(page.locator("#grade")).to_be_hidden()
    assert await outcomes(site) == ["approved", "waiting", "waiting"]
    await page.get_by_role("button", name="Save and approve").click()
    await press(page, "n", keys[2])
    await page.keyboard.press("s")
    await page.keyboard.type("Wrong sense.")
    await page.keyboard.press("ControlOrMeta+Enter")
    await press(page, "y", "Random sample")

    await expect(heading).to_have_text("Sample finished")
    await expect(page.locator(".outcome")).to_have_text(["no fault", "minor change", "major fault"])
    await expect(page.locator("#summary")).to_contain_text("1 of 3 had a major fault")
    await page.get_by_role("button", name=f"Mark {keys[1]} as major").click()
    await expect(page.locator("#summary")).to_contain_text("2 of 3 had a major fault")
