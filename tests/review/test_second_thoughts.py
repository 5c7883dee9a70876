"""Decisions that meet earlier ones: undoing, waiving and withdrawing, approving again and sending back."""

from dataclasses import replace

from cotton.entries import Entry
from cotton.guidance.terms import Term
from tests.review.game import GUIDANCE, SCRIPT, path_of, register_script
from tests.review.test_decisions import pick

STAY = SCRIPT.replace("Then I shall go.", "Then I shall stay.")


async def approve_and_undo(site, key, between=None):
    approved = await site.decide(await site.line(key), "approve", text="Dann bleibe ich.")
    if between:
        await between
    return await site.decide(await site.line(key), "undo", decision=approved["id"])


async def test_undo_gives_a_waiting_line_back_to_its_batch_unless_that_was_cancelled(site):
    batch = await register_script(site.engine, STAY, ["de"])
    await site.engine.control.pause(batch.id, actor="test")
    open_briefs = "SELECT batch_id, brief FROM runs WHERE closed_at IS NULL"
    waiting = await site.engine.rows(open_briefs)

    assert pick(await approve_and_undo(site, "leave"), "state", "batch_id") == ("pending", batch.id)
    assert await site.engine.rows(open_briefs) == waiting
    assert (await site.engine.batch(batch)).state == "paused"

    waived = await site.decide(
        await site.line("leave"), "waive", waive={"max_length": "Fits"}, text="a " * 30
    )
    await site.decide(await site.line("leave"), "undo", decision=waived["id"])
    assert await site.engine.rows(open_briefs) == waiting

    await site.engine.control.cancel(batch.id, actor="test")
    assert pick(await approve_and_undo(site, "leave"), "state", "batch_id") == ("pending", None)


async def test_undo_has_a_waiting_line_translated_although_its_batch_has_finished(site):
    batch = await register_script(site.engine, STAY, ["de"])
    await site.engine.execute("UPDATE batches SET budget_usd = 3, spent_usd = 1 WHERE id = :id", id=batch.id)

    async def finish():
        await site.engine.start_worker()
        await site.engine.control.start(batch.id)
        await site.engine.until(batch, "finished")

    undone = await approve_and_undo(site, "leave", finish())

    sequel = await site.engine.rest(replace(batch, id=undone["batch_id"]))
    assert (sequel.id != batch.id, sequel.state, sequel.budget_usd) == (True, "finished", 2)
    assert pick(await site.line("leave"), "state", "stale") == ("translated", False)


async def test_a_waiver_covers_one_finding_and_can_be_withdrawn(site):
    await site.patch("That will be {coins} coins.", "{name} pays {count} coins.")
    reason = {"placeholders": "The name is shown above"}
    await site.decide(await site.line("greet"), "waive", 422, waive=reason)
    await site.decide(await site.line("toll"), "approve", text="Macht {count} Münzen.", waive=reason)
    line = await site.line("toll")
    assert line["waivers"] == reason and ["{name}" in one["message"] for one in line["waived"]] == [True]

    refusal = await site.decide(line, "approve", 422, text="Macht viele Münzen.")
    assert ["{count}" in finding["message"] for finding in refusal["findings"]] == [True]

    await site.decide(line, "withdraw", 422, checks=["tags"])
    withdrawn = await site.decide(line, "withdraw", checks=["placeholders"])
    after = await site.line("toll")
    assert pick(after, "state", "waivers", "waived") == ("approved", {}, [])
    assert ["{name}" in finding["message"] for finding in after["findings"]] == [True]
    page = await site.api.get(f"http://127.0.0.1/projects/{site.project}{path_of(line)}")
    assert "withdrew a waiver" in page.text
    await site.decide(after, "undo", decision=withdrawn["id"])
    assert await site.line("toll") == line | {"version": line["version"] + 2}

    await site.engine.execute("""UPDATE lines SET waivers = '{"placeholders": "Whole check"}'""")
    await site.decide(await site.line("toll"), "approve", text="Macht viele Münzen.")
    await site.decide(await site.line("toll"), "withdraw", checks=["placeholders"])
    assert len((await site.line("toll"))["findings"]) == 2


async def test_approving_again_keeps_the_first_approver_until_text_or_source_changes(site):
    async def approver():
        return pick(await site.line("leave"), "approved_by", "approved_at")

    await site.decide(await site.line("leave"), "approve")
    await site.engine.execute("UPDATE lines SET approved_by = 'ada' WHERE state = 'approved'")
    first, line = await approver(), await site.line("leave")

    await site.decide(line, "approve", text=line["translation"])
    named = {name: (await site.line("leave"))[name] for name in ("id", "locale", "version")}
    assert (await site.api.post("/approvals", json={"lines": [named]})).json()[0]["outcome"] == "approved"
    assert await approver() == first

    edit = await site.decide(await site.line("leave"), "approve", text="Dann breche ich auf.")
    assert (await approver())[0] == "olga"
    await site.decide(line, "undo", decision=edit["id"])
    assert await approver() == first
    await site.patch("Then I shall go.", "Then I shall leave.")
    await site.decide(await site.line("leave"), "approve")
    assert (await approver())[0] == "olga"


async def test_a_send_back_is_told_what_the_first_translation_was(site):
    await site.engine.start_worker()
    terms = (Term("Lantern", "de", ("Leuchtfeuer",)), Term("Lantern", "fr", ("Fanal",)))
    guidance = replace(GUIDANCE, terms=terms, styles={"de": "Use du.", "fr": "Tutoyez."})
    await site.decide(await site.line("lamp"), "approve")
    entries = [Entry("dark", "The Lantern has gone dark.", speaker="Ada")]
    await site.engine.run(entries, ["de", "de-AT"], pivot="fr", guidance=guidance)

    for locale in ("de", "de-AT"):
        line = await site.line("dark", locale)
        await site.decide(line, "send_back", comment="Warmer")
        first, again = await site.engine.rows(
            """SELECT r.brief, b.guides FROM runs r JOIN batches b ON b.id = r.batch_id
               JOIN segments s ON s.id = r.segment_id
               WHERE s.key = 'dark' AND r.locale = :locale ORDER BY r.id""",
            locale=locale,
        )
        assert first.brief["pivot_terms"] and bool(first.brief["memory"]) == (locale == "de")
        assert again.brief == first.brief | {"sent_back": line["translation"], "comment": "Warmer"}
        assert again.guides == {one: first.guides[one] for one in (locale, "fr")}
        assert [again.guides[one]["style"] for one in (locale, "fr")] == ["Use du.", "Tutoyez."]
