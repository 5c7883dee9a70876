"""The reviewer's and the operator's whole path, in real Chromium."""

import os
import re
import shutil

import pytest
from playwright.async_api import async_playwright, expect

from cotton.engine.reviewing import Role
from tests.review.game import MARKUP, SCRIPT, path_of
from tests.support.processes import eventually_async

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
expect.set_options(timeout=30_000)


@pytest.fixture
async def sign_in(site, address):
    """Opens a signed-in page. A script error, a breach of the CSP or a request elsewhere fails the test."""
    chromium = shutil.which("chromium")
    if chromium is None:
        report = pytest.fail if os.environ.get("COTTON_TEST_REQUIRE_BROWSER") == "1" else pytest.skip
        report("there is no `chromium` on PATH")
    faults = []

    async def open_page(name, role, locales=(), **options):
        page = await browser.new_page(base_url=address, **options)
        page.on("pageerror", faults.append)
        page.on("console", lambda note: "Content Security Policy" in note.text and faults.append(note.text))
        page.on("request", lambda sent: sent.url.startswith(f"{address}/") or faults.append(sent.url))
        await page.goto(f"/sign-in#token={await site.token(name, role, locales=locales)}")
        await page.wait_for_url(f"/projects/{site.project}")
        return page

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        yield open_page
        await browser.close()
    assert faults == []


async def press(page, key, arriving_at):
    """Presses a key that loads a page, and checks which page that is."""
    async with page.expect_navigation():
        await page.keyboard.press(key)
    # A scene rewrites its own address, which counts as a navigation too.
    await expect(page).to_have_title(re.compile(f"^{re.escape(arriving_at)}"))
    await page.wait_for_load_state()


async def open_line(site, page, key, locale="de"):
    await page.goto(f"/projects/{site.project}{path_of(await site.line(key, locale))}")


async def test_a_reviewer_works_through_the_queue_from_the_keyboard(site, sign_in, standin):
    await site.engine.start_worker()
    standin.translate = lambda line, task: "So ziehe ich weiter."
    page = await sign_in("rita", Role.REVIEWER, ("de",))
    keyboard = page.keyboard
    await page.get_by_role("link", name="Review", exact=True).click()
    await page.wait_for_url("**/queue?undecided=true&locale=de")
    await press(page, "Enter", "toll")

    # A failing check stops the approval, and clears while typing.
    await keyboard.press("a")
    await expect(page.locator("#toast")).to_contain_text("fails a check")
    await expect(page.locator(".source mark.error")).to_have_text("{coins}")
    await keyboard.press("e")
    await keyboard.press("ControlOrMeta+a")
    await keyboard.type("Das macht {coins} Taler.")
    await expect(page.locator("#findings")).to_contain_text("find nothing")
    await expect(page.locator(".editor mark.markup")).to_have_text("{coins}")
    await press(page, "Control+Enter", "lamp")

    await expect(page.locator(".editor mark.quote")).to_have_text("ausgegangen")
    await expect(page.locator("mark.term")).to_have_text(["Lantern", "Leuchtfeuer"])
    await expect(page.locator(".neighbour .speaker")).to_have_text(["Ada", "Ada", "Bo"])
    await expect(page.locator("#candidates mark.removed")).to_have_text(["Die", "aus"])
    await expect(page.locator("#candidates")).to_contain_text("✗ language")
    await expect(page.locator("#guidance")).to_contain_text("Sie")
    await press(page, "a", "leave")
    await press(page, "u", "lamp")
    assert (await site.line("lamp"))["state"] == "needs_review"
    await press(page, "j", "leave")
    await press(page, "k", "lamp")
    await press(page, "a", "leave")

    # A text that is too long is approved with a waiver, and the draft outlives the dialog.
    await keyboard.press("e")
    await keyboard.insert_text(" Und ich komme ganz bestimmt nie wieder.")
    await expect(page.locator("#findings")).to_contain_text("max_length")
    for key in ("Escape", "w"):
        await keyboard.press(key)
    await keyboard.type("The box scrolls\n")
    await expect(page.locator("#findings")).to_contain_text("find nothing")
    await press(page, "a", "greet")

    # A draft is not dropped unasked, and the review goes on from where the approved line used to be.
    await press(page, "k", "leave")
    await keyboard.press("e")
    await keyboard.type("!")
    for key in ("Escape", "s"):
        await keyboard.press(key)
    await keyboard.type("Shorter, please")
    async with page.expect_event("dialog") as asked:
        await keyboard.press("Control+Enter")
    async with page.expect_navigation():
        await (await asked.value).accept()
    assert (await page.title()).startswith("greet")
    await eventually_async(lambda: site.names(key="leave", undecided=True, locale="de"))
    await open_line(site, page, "leave")
    await expect(page.locator(".offer.proposal")).to_contain_text("weiter")
    await expect(page.locator(".offer.proposal .tag")).to_have_text("passed 9.00")
    await press(page, "p", "")

    await page.get_by_role("link", name="Queue", exact=True).click()
    await page.wait_for_url("**/queue?*")
    for key in ("x", "j", "j", "x"):
        await keyboard.press(key)
    await press(page, "a", "Queue")
    await expect(page.locator(".queue .name a")).to_have_text(["sign"])

    approved = (await site.get("/lines", state="approved", order="script"))["lines"]
    assert [(line["key"], line["origin"], line["approved_by"]) for line in approved] == [
        (key, "human" if key == "toll" else "machine", "rita")
        for key in ("greet", "lamp", "toll", "leave", "bye")
    ]
    assert approved[3]["translation"] == "So ziehe ich weiter."
    assert approved[3]["waivers"] == {"max_length": "The box scrolls"}


async def test_a_waiver_is_withdrawn_without_losing_a_draft(site, sign_in):
    await site.decide(await site.line("toll"), "waive", waive={"placeholders": "Shown elsewhere"})
    page = await sign_in("rita", Role.REVIEWER)
    await open_line(site, page, "toll")
    await expect(page.locator(".waiver")).to_contain_text("{coins}")
    await page.locator("#translation").fill("Das kostet etwas.")

    await page.get_by_role("button", name="Withdraw").click()

    await expect(page.locator(".waiver")).to_have_count(0)
    await expect(page.locator("#findings")).to_contain_text("placeholders")
    await expect(page.locator("#translation")).to_have_value("Das kostet etwas.")
    assert (await site.line("toll"))["waived"] == []


async def test_input_methods_conflicts_and_line_breaks_lose_nothing(site, sign_in):
    page = await sign_in("rita", Role.REVIEWER)
    devtools = await page.context.new_cdp_session(page)
    editor = page.locator("#translation")

    # Enter and Escape belong to the input method while it composes.
    await open_line(site, page, "leave", "ja")
    await editor.fill("")
    await devtools.send("Input.imeSetComposition", {"text": "いく", "selectionStart": 2, "selectionEnd": 2})
    for key, modifiers in (("Enter", 2), ("Escape", 0)):
        pressed = {"type": "rawKeyDown", "key": key, "code": key, "windowsVirtualKeyCode": 229}
        await devtools.send("Input.dispatchKeyEvent", pressed | {"modifiers": modifiers})
    await devtools.send("Input.insertText", {"text": "では行こう。"})
    await expect(editor).to_be_focused()
    await expect(editor).to_have_value("では行こう。")

    await site.decide(await site.line("leave", "ja"), "approve", text="では失礼する。")
    await press(page, "Control+Enter", "leave")
    await expect(editor).to_have_value("では失礼する。")
    await page.locator(".offer.conflict").get_by_role("button").click()
    await expect(editor).to_have_value("では行こう。")
    await page.keyboard.press("Escape")
    # The key of A, with a Korean layout.
    async with page.expect_navigation():
        await devtools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "ㅁ", "code": "KeyA"})
    decisions = (await site.story("leave", "ja"))["decisions"]
    assert [(one["actor"], one["action"], one["text_after"]) for one in decisions] == [
        ("olga", "edit", "では失礼する。"),
        ("rita", "conflict", "では行こう。"),
        ("rita", "edit", "では行こう。"),
    ]

    exact = "\nGute Reise.\r\nKomm bald wieder."
    await site.engine.execute("UPDATE lines SET text = :text WHERE text LIKE 'Gute Reise%'", text=exact)
    await open_line(site, page, "bye")
    await press(page, "a", "")
    line = await site.line("bye")
    assert (line["state"], line["origin"], line["translation"]) == ("approved", "machine", exact)


async def test_a_comment_outlives_a_conflict(site, keyed, sign_in):
    page = await sign_in("rita", Role.REVIEWER)
    await open_line(site, page, "lamp")
    await page.keyboard.press("s")
    await page.keyboard.type("Too casual")
    await site.decide(await site.line("lamp"), "approve")
    await press(page, "Control+Enter", "lamp")

    await page.keyboard.press("s")
    await expect(page.locator("#send-back textarea")).to_have_value("Too casual")
    await press(page, "Control+Enter", "")
    last = (await site.story("lamp"))["decisions"][-1]
    assert (last["action"], last["comment"]) == ("send_back", "Too casual")


async def test_text_stays_text_in_any_direction_and_theme(site, sign_in):
    await site.decide(await site.line("sign"), "approve", comment=MARKUP)
    page = await sign_in("vera", Role.VIEWER, color_scheme="dark")
    pages = [path_of(await site.line(key)) for key in ("sign", "lamp")]
    for path in (*pages, "/glossary", "/queue?locale=de"):
        await page.goto(f"/projects/{site.project}{path}")
        await expect(page.locator("main")).to_contain_text(MARKUP)
        await expect(
            page.locator("main :is(img, script, #approve, [type=checkbox][data-line])")
        ).to_have_count(0)

    def style(selector, name):
        return page.locator(selector).first.evaluate("(node, name) => getComputedStyle(node)[name]", name)

    assert await style(".state.approved", "backgroundColor") != await style(
        ".state.translated", "backgroundColor"
    )
    dark = await style("body", "backgroundColor")
    await page.emulate_media(color_scheme="light")
    assert await style("body", "backgroundColor") != dark

    await page.keyboard.press("/")
    await page.keyboard.type("gone out")
    await press(page, "Enter", "Queue")
    await page.get_by_label("Locale").select_option("ar")
    await page.wait_for_url("**/queue?q=gone+out&locale=ar")
    await press(page, "Enter", "lamp · ar")
    assert (await style("#translation", "direction"), await style(".source .text", "direction")) == (
        "rtl",
        "ltr",
    )

    await page.get_by_role("link", name="Guidance").click()
    await page.get_by_role("link", name="1 segment").click()
    await expect(page.locator(".queue .name a")).to_have_text(["lamp"])
    await page.get_by_role("link", name="Random sample").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("No sample yet")
    # A button does nothing until the page's scripts have loaded.
    await page.wait_for_load_state()
    await page.get_by_role("button", name="Sign out").click()
    await page.wait_for_url("/sign-in")
    assert (await page.goto(f"/projects/{site.project}")).status == 401


async def test_an_operator_uploads_resumes_and_exports(site, sign_in, standin):
    await site.engine.start_worker()
    page = await sign_in("otto", Role.OPERATOR)
    await page.get_by_role("link", name="New batch").click()
    await page.wait_for_url("/new-batch?*")
    start = page.get_by_role("button", name="Start the batch")

    async def estimate(script):
        upload = {"name": "script.csv", "mimeType": "text/csv", "buffer": script.encode()}
        await page.locator("[name=script]").set_input_files(upload)
        await page.get_by_role("button", name="Estimate").click()

    for name in ("Arabic", "Japanese"):
        await page.get_by_role("checkbox", name=name).uncheck()
    await estimate(SCRIPT + "greet,Twice.,,,,,\n")
    await expect(page.locator("#problem")).to_contain_text("greet")
    await expect(start).to_be_disabled()
    await estimate(SCRIPT + "dawn,It is dawn.,Ada,Bo,market,,\n")
    await expect(page.locator("#estimate")).to_contain_text("1 added")
    assert standin.requests == []

    standin.translate = lambda line, task: "Es dämmert."
    standin.fail_next("no_credit")
    await page.get_by_label("Budget").fill("0.0001")
    await start.click()
    await page.wait_for_url(f"/projects/{site.project}")
    banner = page.locator(".banner")
    await expect(banner).to_contain_text("paused: budget")
    await banner.get_by_label("New total").fill("5")
    await banner.get_by_role("button", name="Resume").click()
    await expect(banner).to_contain_text("out of credit")
    await expect(banner).not_to_contain_text("signal")
    await banner.get_by_role("button", name="Resume").click()
    newest = page.locator("#batches tbody tr").first
    await expect(newest).to_contain_text("finished")
    await expect(newest).to_contain_text("of $5.00")
    await expect(banner).to_have_count(0)

    await page.goto(f"/projects/{site.project}/download?locale=de&file=script.csv")
    async with page.expect_download() as download:
        await page.get_by_role("link", name="Download the file alone").click()
    assert "Es dämmert." in (await (await download.value).path()).read_text(encoding="utf-8")
