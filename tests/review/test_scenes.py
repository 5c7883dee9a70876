"""Scenes, a line's company, and what becomes of a send-back, in the API."""

import pytest

from cotton_services import scenes
from tests.review.game import SCRIPT, path_of, register_script
from tests.support.processes import eventually_async


def keys(scene):
    return [one["line"]["key"] for one in scene["lines"]]


async def page_text(site, path):
    return (await site.api.get(f"http://127.0.0.1/projects/{site.project}{path}")).raise_for_status().text


async def test_scenes_are_listed_and_read_in_script_order(site, monkeypatch):
    for key in ("sign", "bye"):
        await site.decide(await site.line(key), "approve")
    listed = (await site.get("/scenes", locale="de"))["scenes"]
    assert [(one["scene"], one["lines"], one["approved"]) for one in listed] == [
        ("gate", 4, 0),
        ("market", 2, 2),
    ]
    for wanted in ({"unfinished": True}, {"q": "GAT"}):
        assert [one["scene"] for one in (await site.get("/scenes", locale="de", **wanted))["scenes"]] == [
            "gate"
        ]

    gate = {"locale": "de", "file": "script.csv", "scene": "gate"}
    scene = await site.get("/scene", **gate)
    assert keys(scene) == ["greet", "lamp", "toll", "leave"]
    assert [[one["quote"] for one in line["citations"]] for line in scene["lines"]][:2] == [
        [],
        ["ausgegangen"],
    ]
    assert scene["following"] == {"file": "script.csv", "scene": "market"}
    assert (await site.get("/scene", **gate | {"scene": "market"}))["following"] is None
    assert (await site.api.get("/scene", params=gate | {"scene": "moon"})).status_code == 404

    monkeypatch.setattr(scenes, "PART", 3)
    part = await site.get("/scene", **gate, at=(await site.line("leave"))["id"])
    assert (keys(part), part["offset"], part["total"]) == (["leave"], 3, 4)


async def test_a_lines_other_locales_and_a_phrase_elsewhere(site):
    others = await site.get(f"{path_of(await site.line('lamp'))}/locales")
    assert [(line["key"], line["locale"]) for line in others] == [("lamp", "ar"), ("lamp", "ja")]

    await site.decide(await site.line("bye"), "approve")
    found = await site.get("/phrases", locale="de", q="COME")
    assert [use["line"]["key"] for use in found["uses"]] == ["bye", "greet"]
    found = await site.get("/phrases", locale="de", q="das ", side="translation", limit=1)
    assert (found["total"], len(found["uses"])) == (2, 1)


async def test_the_scene_filter_takes_any_letter_case(site):
    assert await site.names(scene="MARKET", locale="de", order="script") == ["sign/de", "bye/de"]


async def test_an_empty_queue_says_that_the_work_is_done_only_if_it_is(site):
    for hiding in ("scene=moon", "speaker=Zed", "stale=true", "reason=fuzzy", "locale=fr", "q=zzz"):
        assert "No line matches" in await page_text(site, f"/queue?undecided=true&{hiding}"), hiding
    await site.engine.execute("UPDATE lines SET state = 'approved', approved_by = 'x' WHERE locale = 'de'")
    assert "Nothing is left" in await page_text(site, "/queue?undecided=true&locale=de")
    await register_script(site.engine, SCRIPT + "dawn,It is dawn.,,,,,\n")
    assert "yet to be translated" in await page_text(site, "/queue?undecided=true&locale=de")


async def sent_back(site, status):
    async def reached():
        progress = await site.get(f"{path_of(await site.line('leave'))}/progress")
        return progress["status"] == status and progress

    await site.decide(await site.line("leave"), "approve")
    await site.decide(await site.line("leave"), "send_back", comment="Warmer")
    return await eventually_async(reached)


async def test_a_rejected_proposal_goes_and_an_undo_brings_it_back(site, standin):
    await site.engine.start_worker()
    standin.translate = lambda line, task: "So ziehe ich weiter."
    await site.decide(await site.line("leave"), "reject", expect=422)
    await sent_back(site, "done")

    rejected = await site.decide(await site.line("leave"), "reject", comment="Too grand")

    line = await site.line("leave")
    assert (line["state"], line["translation"], line["proposal"]) == ("approved", "Dann gehe ich.", None)
    assert await site.get(f"{path_of(line)}/progress") is None
    assert "leave/de" not in await site.names(undecided=True)
    await site.decide(line, "undo", decision=rejected["id"])
    assert (await site.line("leave"))["proposal"] == "So ziehe ich weiter."


@pytest.mark.parametrize(
    ("fault", "status", "told"),
    [
        ("no_credit", "held", "out of credit. An operator can resume"),
        ("refusal", "failed", "No proposal came"),
    ],
)
async def test_a_send_back_that_gets_nowhere_says_why(site, standin, fault, status, told):
    await site.engine.start_worker()
    standin.fail_next(fault)
    assert told in (await sent_back(site, status))["detail"]
