"""A producer's week, in real Chromium."""

from playwright.async_api import expect

from cotton.engine.reviewing import Role
from tests.review.game import MARKUP, SCRIPT
from tests.review.test_browser import sign_in  # noqa: F401
from tests.review.test_producing import UNCLEAR, paths
from tests.support.zips import unzip, zip_of


async def choose(page, files):
    chosen = [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    await page.locator("[name=script]").set_input_files(chosen)


async def test_a_producer_uploads_a_new_version_and_an_unclear_table(site, keyed, sign_in):  # noqa: F811
    await site.decide(await site.line("leave"), "approve")
    page = await sign_in("otto", Role.OPERATOR)
    await page.get_by_role("link", name="New batch").click()
    patched = SCRIPT.replace("I shall go", "I shall stay").replace("100% off", "50% off")
    await choose(page, {"script_v2.csv": patched.encode(), "talk.csv": UNCLEAR})

    await expect(page.get_by_label("Take it as")).to_have_value("script.csv")
    talk = page.locator(".reading", has_text="talk.csv")
    await expect(talk.get_by_role("alert")).to_contain_text("choose its encoding")
    await talk.get_by_label("Encoding").select_option("cp1252")
    await expect(talk.get_by_role("cell", name="Café is open.")).to_be_visible()
    await expect(talk.get_by_role("alert")).not_to_contain_text("--")
    await talk.get_by_label("Column 1 holds").select_option("key")
    await talk.get_by_label("Column 3 holds").select_option("text")
    await expect(talk).to_contain_text("2 segments, a new file")

    await page.get_by_label("Find a locale").fill("Brazilian Portuguese")
    await page.keyboard.press("Enter")
    await expect(page.locator("#locales-chosen")).to_contain_text("Japanese, Portuguese (Brazil).")
    await page.get_by_role("button", name="Estimate").click()

    first = page.locator("#patch tbody tr").first
    await expect(first.locator("mark")).to_have_text(["go", "stay"])
    await expect(first).to_contain_text("approved: de")
    await expect(page.locator("#patch")).to_contain_text(MARKUP)
    await expect(page.locator("#touched")).to_contain_text("1 approved translation")
    await page.get_by_label("Kind of change").select_option("added")
    await expect(page.locator("#patch tbody tr")).to_have_count(2)
    budget = float(await page.get_by_label("Budget").input_value())
    await page.get_by_label("Budget").fill("0.01")
    await expect(page.locator("#tight")).to_contain_text(f"needs a budget of about ${budget:.2f}")
    await page.get_by_role("button", name=f"Use ${budget:.2f}").click()
    await expect(page.locator("#tight")).to_be_hidden()
    await page.get_by_role("button", name="Start the batch").click()
    await page.wait_for_url(f"/projects/{site.project}")

    newest = (await site.get("/batches"))[0]
    assert (newest["locales"], newest["budget_usd"]) == (["ar", "de", "ja", "pt-BR"], budget)
    assert await paths(site) == ["script.csv", "talk.csv"]


async def test_a_zip_names_what_it_leaves_out(site, sign_in):  # noqa: F811
    page = await sign_in("otto", Role.OPERATOR)
    await page.get_by_role("link", name="New batch").click()
    await choose(page, {"game.zip": zip_of({"../a.csv": SCRIPT})})
    await expect(page.locator("#problem")).to_contain_text("zip the folder again")

    await choose(page, {"game.zip": zip_of({"g/script.csv": SCRIPT, "g/data/a.json": '{"a": "An apple."}'})})
    await expect(page.locator(".reading")).to_contain_text("a new version of script.csv")
    await page.get_by_text("1 file is not taken").click()
    await page.get_by_label("data/a.json").click()
    await expect(page.locator(".reading")).to_have_count(2)


async def test_a_producer_removes_restores_and_downloads(site, sign_in):  # noqa: F811
    page = await sign_in("otto", Role.OPERATOR)
    await page.get_by_role("link", name="Files").click()
    for name in ("German", "script.csv"):
        await page.get_by_role("button", name=f"Remove {name}").click()
        await page.get_by_role("button", name="Remove them").click()
        await expect(page.locator("#removed")).to_contain_text(name)
    await page.get_by_role("button", name="Restore script.csv").click()
    await expect(page.locator("#held-locales tbody tr")).to_have_count(2)

    await page.get_by_role("link", name="Download", exact=True).click()
    await expect(page.locator("#gate")).to_contain_text("Fit to release")
    async with page.expect_download() as download:
        await page.get_by_role("link", name="Download the zip").click()
    [table] = unzip((await (await download.value).path()).read_bytes()).values()
    assert table.splitlines()[0].endswith(",ar,ja")

    # A patch that comes after the page was opened still meets the gate.
    await site.patch("I shall go", "I shall stay")
    await page.get_by_role("link", name="Download the zip").click()
    await expect(page.locator("#toast")).to_contain_text("Not fit to release")
    await page.get_by_role("button", name="Check again").click()
    await expect(page.locator("#blockers")).to_contain_text("leave")

    viewer = await sign_in("vera", Role.VIEWER)
    await viewer.get_by_role("link", name="Files").click()
    await expect(viewer.locator("#held-files")).to_contain_text("script.csv")
    await expect(viewer.get_by_role("button", name="Remove")).to_have_count(0)
