"""Downloads that are uploaded again, and uploads that take a file's segments away."""

import json

from playwright.async_api import expect

from cotton.engine.reviewing import Role
from tests.review.game import GERMAN, SCRIPT
from tests.review.test_batches import upload
from tests.review.test_browser import sign_in  # noqa: F401
from tests.support.processes import eventually_async

HEADER = SCRIPT.partition("\n")[0] + "\n"


async def download(site, locale="de", file="script.csv"):
    return (await site.api.get("/export", params={"file": file, "locale": locale})).raise_for_status().text


async def intake(site, script, name="script.csv", **fields):
    return (await upload(site, script, name, **fields)).raise_for_status().json()["intake"]


async def facts(site, key, **query):
    [line] = (await site.get("/lines", key=key, locale="de", **query))["lines"]
    return line["state"], line["origin"], line["translation"]


async def test_no_download_undoes_a_correction_or_approves_the_machine(site, keyed):
    downloads = []
    for text in ("Dann gehe ich eben.", "So gehe ich."):
        downloads.append(await download(site))
        await site.decide(await site.line("leave"), "approve", text=text)
    await site.decide(await site.line("bye"), "send_back", comment="Warmer.")

    for old in downloads:
        taken = await intake(site, old + "dawn,It is dawn.,,,,,,\n")
        assert [line["key"] for line in taken["outdated"]] == ["leave"]
        assert await facts(site, "leave") == ("approved", "human", "So gehe ich.")
        assert await site.names(state="approved") == ["leave/de"]
    # The stored table has an old German column, which no download may pass on.
    assert "So gehe ich." in await download(site, "ja")

    edited = downloads[0].replace("Dann gehe ich.", "Ich gehe.").replace("Willkommen daheim", "Grüß dich")
    taken = await intake(site, edited)
    assert [line["key"] for line in taken["conflicts"]] == ["leave"]
    assert await facts(site, "greet") == ("approved", "human", "Grüß dich, {player}.")


async def test_a_download_under_another_name_is_still_the_machines(site, keyed):
    old = await download(site)
    await site.decide(await site.line("leave"), "approve", text="So gehe ich.")
    taken = await intake(site, old + "dawn,It is dawn.,,,,,,Es dämmert.\n", "copy.csv")
    assert {kind: n for kind, n in taken["found"].items() if n} == {
        "recognized": 3,
        "outdated": 1,
        "imported": 1,
    }
    assert await facts(site, "greet", file="copy.csv") == (
        "translated",
        "machine",
        GERMAN["Welcome home, {player}."],
    )
    assert sorted(await site.names(state="approved")) == ["dawn/de", "leave/de"]


async def test_a_downloaded_translation_is_refused_as_a_script(site, standin):
    await site.engine.start_worker()
    await intake(site, json.dumps({"door": "Then I shall go."}), "en.json", target_locales=["de"])
    await eventually_async(lambda: site.names(key="door", state="translated"))
    german = await download(site, file="en.json")
    for fields in ({"file": "en.json"}, {}):
        answer = await upload(site, german, "strings.json", **fields)
        assert answer.status_code == 422 and "cotton import en.json" in answer.json()["detail"]


async def test_an_upload_empties_a_file_only_when_confirmed(site, keyed):
    taken = await intake(site, HEADER, dry_run=True)
    assert taken["removals"] == [{"file": "script.csv", "removed": 6, "total": 6, "emptied": True}]
    refusal = await upload(site, HEADER)
    assert refusal.status_code == 422 and "allow_empty=true" in refusal.json()["detail"]
    assert len(await site.names(locale="de")) == 6
    await intake(site, HEADER, allow_empty=True)
    assert await site.names() == []


async def test_the_page_names_old_texts_and_asks_before_most_of_a_file_goes(site, keyed, sign_in):  # noqa: F811
    old = await download(site)
    await site.decide(await site.line("leave"), "approve", text="So gehe ich.")
    page = await sign_in("otto", Role.OPERATOR)
    await page.goto(f"/new-batch?project={site.project}")
    for name in ("Arabic", "Japanese"):
        await page.get_by_role("checkbox", name=name).uncheck()

    async def estimate(script):
        chosen = {"name": "script (1).csv", "mimeType": "text/csv", "buffer": script.encode()}
        await page.locator("[name=script]").set_input_files(chosen)
        await page.get_by_role("button", name="Estimate").click()

    await estimate(old)
    await expect(page.locator("#found")).to_contain_text("edit its line: leave (de)")
    await expect(page.locator("#removal")).to_be_hidden()
    for script, removed, answer in (("".join(SCRIPT.splitlines(True)[:3]), 4, "Keep"), (HEADER, 6, "Remove")):
        await estimate(script)
        await page.get_by_role("button", name="Start the batch").click()
        await expect(page.get_by_role("dialog")).to_contain_text(f"{removed} of the 6 segments of script.csv")
        assert len(await site.names(locale="de")) == 6
        await page.get_by_role("button", name=f"{answer} them").click()
    await page.wait_for_url(f"/projects/{site.project}")
    assert await site.names() == []
