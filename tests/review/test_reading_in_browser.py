"""A reviewer's day in real Chromium: scenes, find and replace, and the views of a line."""

from playwright.async_api import expect

from cotton.checkout.config import FileOptions
from cotton.checkout.sources import read_source
from cotton.engine.reviewing import Role
from cotton.engine.settings import BatchSettings
from cotton.fonts.reading import read_font
from cotton.registration.plan import Request
from cotton_services import register
from db.script import fonts
from tests.review.game import MARKUP
from tests.review.test_browser import open_line, press, sign_in  # noqa: F401
from tests.support.fonts import opentype

PLURALS = 'msgid "%d coin"\nmsgid_plural "%d coins"\nmsgstr[0] ""\nmsgstr[1] ""\n'
# Where each character of the editor's markup is drawn.
PLACES = """mark => [...mark.textContent].flatMap((character, at) => {
  const range = new Range();
  range.setStart(mark.firstChild, at);
  range.setEnd(mark.firstChild, at + 1);
  return /[ -~]/.test(character) ? [range.getBoundingClientRect().x] : [];
})"""


async def open_scene(site, page, scene="gate", locale="de"):
    await page.goto(f"/projects/{site.project}/scene?locale={locale}&file=script.csv&scene={scene}")


async def approved(site):
    return await site.names(state="approved", order="script")


async def test_a_scene_is_read_edited_and_approved_by_keyboard(site, sign_in):  # noqa: F811
    page = await sign_in("rita", Role.REVIEWER, ("de",))
    keyboard, current = page.keyboard, page.locator("[aria-current=true]")
    await page.get_by_role("link", name="Scenes").click()
    await page.get_by_role("link", name="gate").click()
    await expect(current).to_contain_text("Welcome home")
    await expect(page.locator(".script > li").nth(1)).to_contain_text(f"Too casual. {MARKUP}")
    await expect(page.locator(".script .source mark.error")).to_have_text("{coins}")

    await keyboard.press("a")
    await expect(current).to_contain_text("Lantern")
    await keyboard.press("Shift+A")
    await expect(page.locator("#all")).to_contain_text("Approve 3 lines?")
    await press(page, "Enter", "gate")
    await expect(page.locator("#toast")).to_contain_text(
        "Approved 2 of 3. Press U to undo.\nNot approved: toll"
    )
    await press(page, "u", "gate")
    await expect(page.locator("#toast")).to_have_text("Undone in 2 lines.")
    assert await approved(site) == ["greet/de"]

    await expect(current).to_contain_text("Lantern")
    for key in "je":
        await keyboard.press(key)
    await page.locator("#translation").fill("Das macht {coins} Taler.")
    await expect(page.locator("#findings")).to_contain_text("find nothing")
    # Someone else is quicker. The draft stays open on the line as it now stands.
    await site.decide(await site.line("toll"), "approve", text="Das kostet {coins}.")
    await keyboard.press("Control+Enter")
    await expect(page.locator("#toast")).to_contain_text("changed since you opened it")
    await expect(page.locator("#translation")).to_have_value("Das macht {coins} Taler.")
    await expect(current.locator(".theirs")).to_contain_text("Das kostet")
    await keyboard.press("Control+Enter")
    await expect(current).to_contain_text("Then I shall go.")
    await expect(page.locator("#tally")).to_have_text("2 of 4 approved")
    assert (await site.line("toll"))["translation"] == "Das macht {coins} Taler."

    await keyboard.press("l")
    await expect(page.locator("#others a")).to_have_text(["Arabic", "Japanese"])
    await keyboard.press("Escape")
    await press(page, "g", "market")
    await expect(page.locator("main :is(img, script)")).to_have_count(0)


async def test_a_viewer_reads_a_scene_and_a_preview_but_changes_nothing(site, sign_in):  # noqa: F811
    page = await sign_in("vera", Role.VIEWER)
    await open_scene(site, page)
    for key in "aej":
        await page.keyboard.press(key)
    await expect(page.locator("[aria-current=true]")).to_contain_text("Lantern")
    await expect(page.get_by_role("button", name="Approve")).to_have_count(0)
    await page.goto(f"/projects/{site.project}/replace?locale=de&find=omm&replace=ehr")
    await expect(page.locator("#preview tbody tr")).to_have_count(2)
    await expect(page.locator("#apply")).to_have_count(0)
    assert await approved(site) == []


async def test_find_and_replace_is_previewed_applied_and_undone(site, sign_in):  # noqa: F811
    page = await sign_in("rita", Role.REVIEWER, ("de",))
    await page.get_by_role("link", name="Replace").click()
    await page.get_by_label("Find", exact=True).fill("ge")
    await page.get_by_label("Replace with").fill("ge" * 20)
    await press(page, "Enter", "Find and replace")
    await expect(page.locator("#preview h2")).to_have_text("2 lines found, of which 1 cannot be changed")
    await expect(page.locator("#preview")).to_contain_text("max_length")
    await page.get_by_label("Replace with").fill("GE")
    await expect(page.locator("#apply")).to_be_disabled()
    await press(page, "Enter", "Find and replace")
    await page.get_by_label("Replace in lamp").uncheck()
    await page.get_by_role("button", name="Replace in 1 line").click()
    await expect(page.locator("#toast")).to_contain_text("Replaced in 1 line.")
    assert await site.names(q="GEhe", locale="de") == ["leave/de"]
    assert (await site.line("leave"))["translation"] == "Dann GEhe ich."

    await page.locator("#changes").get_by_role("button").click()
    await expect(page.locator("#changes")).to_contain_text("undone by rita")
    assert (await site.line("leave"))["translation"] == "Dann gehe ich."


async def test_a_send_back_is_followed_until_its_proposal_comes(site, keyed, sign_in, standin):  # noqa: F811
    standin.translate = lambda line, task: {"Then I shall go.": "So geh ich."}.get(
        line["source"], "Hallo, {player}."
    )
    for key in ("greet", "leave"):
        await site.decide(await site.line(key), "approve")
    page = await sign_in("rita", Role.REVIEWER)
    await open_scene(site, page)
    for key in "ks":
        await page.keyboard.press(key)
    await page.keyboard.type("Shorter")
    await page.keyboard.press("Control+Enter")
    await expect(page.locator(".tray")).to_contain_text("greet")
    await open_line(site, page, "leave")
    await page.keyboard.press("s")
    await page.keyboard.type("Warmer")
    await press(page, "Control+Enter", "leave")
    await expect(page.locator("#sent-back")).to_contain_text("Waiting for its turn")

    await site.engine.start_worker()
    await expect(page.locator(".offer.proposal")).to_contain_text("So geh")
    await expect(page.locator(".tray")).to_contain_text("greet The proposal has arrived.")
    await press(page, "r", "leave")
    await expect(page.locator(".offer.proposal")).to_have_count(0)
    await expect(page.locator("#history")).to_contain_text("rita rejected the proposal")

    await press(page, "v", "gate")
    for key in "kkkp":
        await page.keyboard.press(key)
    await expect(page.locator("[aria-current=true]")).to_contain_text("Lantern")
    assert (await site.line("greet"))["translation"] == "Hallo, {player}."


async def test_markup_keeps_its_direction_in_arabic_and_is_saved_as_typed(site, sign_in):  # noqa: F811
    page = await sign_in("rita", Role.REVIEWER)
    await open_line(site, page, "greet", "ar")
    editor, typed = page.locator("#translation"), "أهلاً\u00a0بك يا {player}"
    await editor.fill(typed)
    await expect(page.locator("#findings .clear")).to_be_visible()
    await expect(editor).to_have_value(typed.replace("{player}", "\u2066{player}\u2069"))
    places = await page.locator(".editor mark.markup").evaluate(PLACES)
    assert len(places) == len("{player}") and places == sorted(places)
    await page.keyboard.press("Backspace")
    await page.keyboard.type("}.")

    await page.locator("#plain summary").click()
    await expect(page.locator("#plain-translation")).to_have_text("أهلاًNBSPبك يا {player}.")
    await page.get_by_role("button", name="Save and approve").click()
    await expect(page.locator("#toast")).to_contain_text("Approved greet")
    assert (await site.line("greet", "ar"))["translation"] == f"{typed}."


async def test_a_line_shows_its_box_its_other_locales_and_a_phrase_elsewhere(site, sign_in):  # noqa: F811
    box = '{"font": "ui.ttf", "font_size": 10, "max_width": 200, "max_lines": 2}'
    await site.engine.execute("UPDATE files SET options = options || CAST(:box AS jsonb)", box=box)
    [(project_id,)] = await site.engine.rows("SELECT id FROM projects")
    async with site.engine.database.begin() as conn:
        await fonts.save(conn, project_id, {"ui.ttf": read_font(opentype(), "ui.ttf")})
    page = await sign_in("rita", Role.REVIEWER)
    await open_line(site, page, "lamp")
    await expect(page.locator("#box text")).to_have_text(["Das Leuchtfeuer ist", "ausgegangen."])
    await expect(page.locator("#others a")).to_have_text(["Arabic", "Japanese"])

    await page.locator(".source mark.term").dblclick()
    await page.keyboard.press("c")
    await expect(page.locator("#uses mark.quote")).to_have_text("Lantern")
    await page.get_by_label("Phrase").fill("come")
    await page.keyboard.press("Enter")
    await expect(page.locator("#uses .name a")).to_have_text(["greet", "bye"])
    await page.get_by_role("button", name="Close").click()

    await page.locator("#translation").fill("Das Leuchtfeuer ist seit gestern Abend ganz und gar aus.")
    await expect(page.locator("#box .outside")).to_have_count(1)


async def test_the_forms_of_a_plural_show_their_category_and_numbers(site, sign_in):  # noqa: F811
    source = read_source(PLURALS.encode(), "coins.pot", FileOptions(), ("ru",))
    request = Request(
        project=site.project, sources=[source], actor="test", account="x", settings=BatchSettings()
    )
    async with site.engine.database.begin() as conn:
        await register.register(conn, request)
    page = await sign_in("vera", Role.VIEWER)
    forms = ["plural one: 1, 21, 101", "plural few: 2, 3, 4, 22…", "plural many: 5, 6, 7, 8…"]
    for path in ("queue?locale=ru&order=script", "scene?locale=ru&file=coins.pot"):
        await page.goto(f"/projects/{site.project}/{path}")
        await expect(page.locator(".plural")).to_have_text(forms)
    await press(page, "o", "%d coin")
    await expect(page.locator(".plural")).to_have_text(forms)
