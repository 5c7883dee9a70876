"""Editing, importing and exporting guidance, in the API and in a real browser."""

import json

from playwright.async_api import expect

from cotton.engine.reviewing import Role
from tests.review.game import MARKUP
from tests.review.test_browser import open_line, sign_in  # noqa: F401

COINS = {"term": "coins", "locale": "de", "translations": ["Münzen"]}


async def edit(site, expect=200, api=None, **body):
    response = await (api or site.api).post("/guidance/edits", json=body)
    assert response.status_code == expect, response.text
    return response.json()


async def upload(site, name, content, expect=200, **fields):
    response = await site.api.post("/guidance/uploads", files={"file": (name, content)}, data=fields)
    assert response.status_code == expect, response.text
    return response.json()


async def save(page):
    async with page.expect_navigation():
        await page.get_by_role("button", name="Save", exact=True).click()


async def test_an_edit_reaches_the_lines_and_a_second_editor_is_told(site):
    lantern = (await site.get("/guidance"))["glossary"][0]
    change = [{"before": lantern, "after": lantern | {"translations": ["Laterne"]}}]
    preview = await edit(site, glossary=change, dry_run=True)
    assert (preview["stale_by_locale"], preview["cost_usd"] > 0) == ({"de": 1}, True)
    assert await site.names(stale=True) == []

    opened = await site.line("lamp")
    assert await edit(site, glossary=change) == preview | {"saved": True}
    assert await site.names(stale=True) == ["lamp/de"]
    assert (await site.line("lamp"))["terms"][0]["translations"] == ["Laterne"]
    await site.decide(opened, "approve", expect=409)
    assert "now reads “Laterne" in (await edit(site, 409, glossary=change))["detail"]


async def test_lines_under_way_are_counted_and_no_result_of_the_old_glossary_lands(site):
    await site.patch("Then I shall go.", "Then I shall keep my coins.")
    effect = await edit(site, glossary=[{"after": COINS}])
    assert effect["interrupted"] == 1
    assert await site.names(term="coins", locale="de", order="script") == ["toll/de", "leave/de"]


async def test_a_reviewer_only_adds_terms_in_their_locale(site):
    lantern = (await site.get("/guidance"))["glossary"][0]
    token = await site.token("rita", Role.REVIEWER, locales=("de",))
    async with site.client(token, f"/api/v1/projects/{site.project}") as rita:
        for locale in ("ja", "", "all"):
            await edit(site, 403, rita, glossary=[{"after": COINS | {"locale": locale}}])
        await edit(site, 403, rita, glossary=[{"before": lantern}])
        await edit(site, 403, rita, styles=[{"after": {"locale": "de", "text": "Short."}}])
        assert (await edit(site, 200, rita, glossary=[{"after": COINS}]))["added"] == 1


async def test_half_a_character_is_the_clients_fault(site):
    for side in ("before", "after"):
        body = json.dumps({"glossary": [{side: COINS | {"term": "\ud800"}}]})
        sent = await site.api.post(
            "/guidance/edits", content=body, headers={"Content-Type": "application/json"}
        )
        assert sent.status_code == 422


async def test_an_import_is_seen_before_it_is_saved_and_an_export_comes_back_unchanged(site):
    files = {
        "glossary": ("terms.csv", "English;German\nLantern;Laterne\ncoins;Münzen\n"),
        "cast": ("cast.tsv", "Name\tGender\nSign\tneuter\n"),
        "styles": ("de.md", "Kurz.\r\n"),
        "synopsis": ("story.md", "# Game\nA port.\n## Gate\nBo comes home."),
    }
    for part, file in files.items():
        before = await site.get("/guidance")
        preview = await upload(site, *file, part=part, locale="de")
        assert await site.get("/guidance") == before
        assert (await upload(site, *file, part=part, locale="de", version=preview["version"]))["added"]
        await upload(site, *file, 409, part=part, locale="de", version=preview["version"])
        exported = await site.api.get("/guidance/export", params={"part": part, "locale": "de"})
        name = exported.headers["content-disposition"].rpartition("'")[2]
        again = await upload(site, name, exported.content, part=part, locale="de", replace=True)
        assert again["changes"] == []

    whole = await upload(site, *files["glossary"], part="glossary", replace=True)
    assert [(one["name"], one["now"]) for one in whole["changes"]] == [("the term Harbor in ja", "")]
    western = "term,de\ncoins,Münzen\n".encode("cp1252")
    assert "--" not in (await upload(site, "g.csv", western, 422, part="glossary"))["detail"]
    await upload(site, "g.csv", western, part="glossary", encoding="cp1252")
    await upload(site, "g.csv", "term,de\n", 422, part="glossary", replace=True)


async def test_an_operator_edits_each_part_in_the_browser(site, sign_in):  # noqa: F811
    await site.engine.execute("""UPDATE projects SET checkout = '{"root": "game"}'""")
    page = await sign_in("pia", Role.OPERATOR)
    effect, preview = page.locator("#effect"), page.get_by_role("button", name="Preview")
    await page.goto(f"/projects/{site.project}/glossary")
    await page.get_by_role("button", name="Edit Lantern de").click()
    await page.get_by_label("Translations", exact=True).fill("Laterne / Lampe")
    await preview.click()
    await expect(effect).to_contain_text("1 line will be stale (de 1). Redoing it with")
    await expect(effect).to_contain_text(f"Laterne / Lampe; {MARKUP}")
    await save(page)
    assert await site.names(stale=True) == ["lamp/de"]
    await page.get_by_text("1 edit made here").click()
    await page.get_by_role("button", name="Take back").click()
    await expect(effect).to_contain_text("1 line will no longer be stale")
    await save(page)
    await expect(page.locator("#unfiled")).to_have_count(0)

    await page.get_by_role("button", name="Import").click()
    file = {"name": "more.csv", "mimeType": "text/csv", "buffer": b"term,de\ncoins,Taler\n"}
    await page.get_by_label("File", exact=True).set_input_files(file)
    await preview.click()
    await save(page)
    async with page.expect_download() as download:
        await page.get_by_role("link", name="Export").click()
    assert b"coins,de,Taler" in (await (await download.value).path()).read_bytes()

    await page.goto(f"/projects/{site.project}/cast")
    await page.get_by_role("button", name="Edit Bo Ada de").click()
    await page.get_by_role("button", name="Remove").click()
    await expect(effect).to_contain_text("2 lines will be stale (de 2)")
    await save(page)
    await expect(page.get_by_role("button", name="Describe Bo")).to_be_visible()

    await page.goto(f"/projects/{site.project}/synopsis")
    await page.get_by_role("button", name="Write the game").click()
    await page.get_by_label("Text").fill("A port.")
    await page.keyboard.press("ControlOrMeta+Enter")
    await expect(effect).to_contain_text("No line becomes stale")
    await save(page)
    await expect(page.locator("main")).to_contain_text("A port.")

    # Someone else writes the same guide between the preview and the saving.
    await page.goto(f"/projects/{site.project}/styles")
    await page.get_by_role("button", name="Write ja").click()
    await page.get_by_label("Text").fill("Mine.")
    await preview.click()
    await expect(effect).to_be_visible()
    await edit(site, styles=[{"after": {"locale": "ja", "text": "Theirs."}}])
    await page.get_by_role("button", name="Save", exact=True).click()
    await expect(page.locator("#entry [role=alert]")).to_contain_text("Theirs.")
    await expect(page.get_by_label("Text")).to_have_value("Mine.")


async def test_a_reviewer_adds_a_term_from_a_line_and_keeps_their_edit(site, sign_in):  # noqa: F811
    page = await sign_in("rita", Role.REVIEWER, ("de",))
    await open_line(site, page, "toll")
    editor = page.locator("#translation")
    await editor.fill("Das macht {coins} Taler")
    source = page.locator(".source .text").first
    await source.dblclick(position={"x": 8, "y": 12})
    await editor.focus()
    for key in ("End", *["Shift+ArrowLeft"] * 5, "Escape", "g"):
        await page.keyboard.press(key)
    await expect(page.get_by_label("Term", exact=True)).to_have_value("That")
    await expect(page.get_by_label("Translations", exact=True)).to_have_value("Taler")
    await page.get_by_label("Term", exact=True).fill("coins")
    await page.keyboard.press("Enter")
    await expect(page.locator("#effect")).to_contain_text("1 line will be stale")
    await save(page)

    await expect(page.locator("aside")).to_contain_text("Taler")
    await expect(editor).to_have_value("Das macht {coins} Taler")
    async with page.expect_navigation():
        await page.get_by_role("button", name="Save and approve").click()
    line = await site.line("toll")
    assert (line["state"], line["stale"]) == ("approved", False)
