"""People's decisions, through the API."""

import asyncio
import json

from cotton.entries import Entry
from tests.review.game import path_of, register_script
from tests.support.processes import eventually_async


def pick(mapping, *names):
    return tuple(mapping[name] for name in names)


async def test_approving_keeps_the_origin_and_editing_makes_it_human(site):
    await site.decide(await site.line("greet"), "approve")
    await site.decide(
        await site.line("lamp"), "approve", text="Das Leuchtfeuer ist erloschen.", comment="Tone"
    )

    greet, lamp = await site.story("greet"), await site.story("lamp")
    assert pick(greet["line"], "state", "origin", "score", "approved_by") == (
        "approved",
        "machine",
        9,
        "olga",
    )
    assert pick(lamp["line"], "state", "origin", "score", "reason") == ("approved", "human", None, None)
    assert pick(lamp["decisions"][0], "action", "actor", "text_before", "text_after", "score", "comment") == (
        *("edit", "olga", "Das Leuchtfeuer ist ausgegangen.", "Das Leuchtfeuer ist erloschen.", 8, "Tone"),
    )
    assert pick(lamp["log"][-1], "from_state", "to_state", "actor") == ("needs_review", "approved", "olga")


async def test_an_earlier_candidate_stays_machine_text(site):
    story = await site.story("lamp")
    await site.decide(story["line"], "approve", text=story["runs"][0]["turns"][0]["text"])

    assert pick(await site.line("lamp"), "translation", "origin") == ("Die Leuchtfeuer ist aus.", "machine")


async def test_a_failing_text_is_refused_until_its_check_is_waived(site):
    toll = await site.line("toll")
    refusal = await site.decide(toll, "approve", 422)
    assert [finding["check"] for finding in refusal["findings"]] == ["placeholders"]
    await site.decide(toll, "approve", 422, waive={"placeholders": " "})
    await site.decide(toll, "approve", 422, waive={"no_such_check": "Why not"})
    assert await site.line("toll") == toll

    await site.decide(toll, "waive", waive={"placeholders": "The price is shown elsewhere"})
    assert (await site.line("toll"))["state"] == "needs_review"
    await site.decide(await site.line("toll"), "approve")
    assert pick(await site.line("toll"), "state", "findings", "waivers") == (
        *("approved", [], {"placeholders": "The price is shown elsewhere"}),
    )


async def test_of_two_edits_at_once_one_wins_and_both_texts_are_kept(site):
    line, texts = await site.line("leave"), ["Dann breche ich auf.", "So gehe ich denn."]
    bodies = [{"action": "approve", "version": line["version"], "text": text} for text in texts]
    answers = await asyncio.gather(
        *(site.api.post(f"{path_of(line)}/decisions", json=body) for body in bodies)
    )

    won, lost = (text for _, text in sorted(zip((a.status_code for a in answers), texts, strict=True)))
    assert sorted(answer.status_code for answer in answers) == [201, 409]
    story = await site.story("leave")
    assert story["line"]["translation"] == won
    assert [pick(one, "action", "text_after") for one in story["decisions"]] == [
        ("edit", won),
        ("conflict", lost),
    ]


async def test_a_source_that_changed_after_reading_is_a_conflict(site):
    await site.decide(await site.line("leave"), "approve")
    seen = await site.line("leave")
    await site.patch("Then I shall go.", "Then I shall stay.")

    await site.decide(seen, "approve", 409)
    assert pick(await site.line("leave"), "stale", "stale_causes") == (True, ["source"])
    await site.decide(await site.line("leave"), "approve")
    assert pick(await site.line("leave"), "stale", "made_from_source") == (False, "Then I shall stay.")


async def test_undo_puts_the_line_back_once_and_never_over_later_work(site):
    before = await site.line("toll")
    edit = await site.decide(before, "approve", text="Das macht {coins} Münzen.", waive={"numbers": "None"})
    await site.decide(before, "undo", decision=edit["id"])
    assert await site.line("toll") == before | {"version": before["version"] + 2}
    await site.decide(before, "undo", 422, decision=edit["id"])

    first = await site.decide(await site.line("toll"), "approve", text="Macht {coins} Münzen.")
    await site.decide(await site.line("toll"), "approve", text="Bitte {coins} Münzen.")
    await site.decide(before, "undo", 422, decision=first["id"])
    assert (await site.line("toll"))["translation"] == "Bitte {coins} Münzen."


async def test_approving_closes_the_run_that_was_under_way(site):
    await site.patch("Then I shall go.", "Then I shall stay.")
    await site.decide(await site.line("leave"), "approve", text="Dann bleibe ich.")

    assert [run["state"] for run in (await site.story("leave"))["runs"]] == ["translated", "superseded"]


async def test_a_send_back_gives_a_new_text_or_for_a_persons_text_a_proposal(site, standin):
    await site.engine.start_worker()
    standin.translate = lambda line, task: (
        "Neu: das Leuchtfeuer." if "Lantern" in line["source"] else "Ich gehe."
    )
    await site.decide(await site.line("leave"), "approve", text="Dann breche ich auf.")
    for key in ("lamp", "leave"):
        await site.decide(await site.line(key), "send_back", comment=f"Make {key} more solemn")

    async def answered():
        return (await site.line("lamp"))["state"] == "translated" and (await site.line("leave"))["proposal"]

    await eventually_async(answered)
    asked = json.dumps([request.task for request in standin.asked("translate")])
    assert all(part in asked for part in ("Make lamp more solemn", "ist ausgegangen", "Dann breche ich auf."))
    assert [len(request.lines) for request in standin.asked("translate")] == [1, 1]
    assert (await site.line("lamp"))["translation"] == "Neu: das Leuchtfeuer."
    leave = await site.line("leave")
    assert pick(leave, "state", "translation", "proposal") == (
        "approved",
        "Dann breche ich auf.",
        "Ich gehe.",
    )
    await site.decide(leave, "accept")
    assert pick(await site.line("leave"), "translation", "origin", "proposal") == (
        "Ich gehe.",
        "machine",
        None,
    )


async def test_a_proposal_for_an_earlier_source_is_not_accepted_by_page_or_api(site):
    await site.decide(await site.line("leave"), "approve")
    await site.engine.execute(
        "UPDATE lines SET proposal = 'Ich gehe.', proposal_from = inputs WHERE state = 'approved'"
    )
    await site.patch("Then I shall go.", "Then I shall stay.")
    line = await site.line("leave")

    await site.decide(line, "accept", 422)
    page = await site.api.get(f"http://127.0.0.1/projects/{site.project}{path_of(line)}")
    assert "Outdated proposal" in page.text and 'id="accept"' not in page.text


async def test_a_send_back_can_be_undone_while_its_run_is_open(site, keyed):
    before = await site.line("leave")
    await site.decide(before, "send_back", 422, comment=" ")
    sent = await site.decide(before, "send_back", comment="Warmer")
    assert sent["state"] == "pending"
    await site.engine.execute(
        "UPDATE lines SET state = 'draft', version = version + 1 WHERE state = 'pending'"
    )

    await site.decide(before, "undo", decision=sent["id"])
    story = await site.story("leave")
    assert pick(story["line"], "state", "score") == ("translated", before["score"])
    assert story["runs"][-1]["state"] == "superseded"


async def test_a_send_back_without_a_key_changes_nothing(site):
    line = await site.line("leave")

    assert "ANTHROPIC_API_KEY" in (await site.decide(line, "send_back", 422, comment="Warmer"))["detail"]
    assert await site.line("leave") == line


async def test_pseudo_text_is_approved_only_once_a_person_replaces_it(site):
    await site.engine.start_worker()
    batch = await register_script(site.engine, "key,text\nleave,Then I shall go.\n", ["fr"], model="pseudo")
    await site.engine.control.start(batch.id)
    await site.engine.rest(batch)
    line = await site.line("leave", "fr")

    await site.decide(line, "approve", 422)
    await site.decide(line, "approve", 422, text=line["translation"])
    await site.decide(line, "approve", text="Alors je pars.")
    assert pick(await site.line("leave", "fr"), "state", "origin") == ("approved", "human")


async def test_a_corrected_pivot_makes_its_lines_stale_until_it_is_undone(site):
    await site.engine.start_worker()
    await site.engine.run([Entry("mon", "門は開いている。")], ("en-US", "fr"), source="ja", pivot="en-US")
    english = await site.line("mon", "en-US")

    edit = await site.decide(english, "approve", text="The gate stands open.")
    french = await site.line("mon", "fr")
    assert french["stale_causes"] == ["pivot"]
    page = await site.api.get(f"http://127.0.0.1/projects/{site.project}{path_of(french)}")
    assert "The gate stands open." in page.text
    await site.decide(english, "undo", decision=edit["id"])
    assert not (await site.line("mon", "fr"))["stale"]


async def test_bulk_approval_decides_each_line_on_its_own(site):
    greet, toll, leave = [await site.line(key) for key in ("greet", "toll", "leave")]
    lines = [greet, toll, leave | {"version": 99}, greet | {"id": "gone"}]
    named = [{name: line[name] for name in ("id", "locale", "version")} for line in lines]
    outcomes = (await site.api.post("/approvals", json={"lines": named})).json()

    assert [one["outcome"] for one in outcomes] == ["approved", "refused", "conflict", "refused"]
    assert await site.names(state="approved") == ["greet/de"]


async def test_statistics_hold_the_judge_against_people(site, keyed):
    await site.decide(await site.line("greet"), "approve")
    await site.decide(await site.line("greet"), "approve", text="Willkommen zurück, {player}.")
    await site.decide(await site.line("sign"), "approve")
    await site.decide(await site.line("leave"), "send_back", comment="Warmer")
    await site.decide(await site.line("lamp"), "approve")
    mistake = await site.decide(await site.line("bye"), "approve", text="Tschüss.\nBis bald.")
    await site.decide(await site.line("bye"), "undo", decision=mistake["id"])

    [german] = [figures for figures in await site.get("/statistics") if figures["locale"] == "de"]
    assert pick(german, "total", "first_turn_passed", "first_turn_total") == (6, 4, 6)
    assert german["failing_checks"] == {"placeholders": 2, "language": 1}
    assert {name: share["lines"] for name, share in german["provenance"].items()} == {
        "machine": 1,
        "machine_approved": 2,
        "human": 1,
        "pseudo": 0,
    }
    assert [pick(band, "low", "passed", "reviewed", "changed", "rejected") for band in german["bands"]] == [
        (8.0, 1, 1, 0, 1),
        (9.0, 3, 2, 1, 0),
    ]
    assert german["cost_usd"] == float(
        await site.engine.value("SELECT sum(cost_usd) FROM runs WHERE locale = 'de'")
    )
