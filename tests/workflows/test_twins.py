"""Identical lines are paid for once, and each keeps its own record."""

import pytest

from cotton.entries import Entry
from cotton_services.story import story
from db.engine import runs

BARKS = [Entry(key, "Halt!", speaker="Guard") for key in "abc"]
APPROVE = (
    "UPDATE lines SET state = 'approved', approved_by = 'Ines', origin = 'human', text = 'Stehen bleiben!'"
)
FAULT = {"quote": "Fassung", "explanation": "Too mild.", "category": "voice", "severity": "critical"}


@pytest.mark.parametrize("economy", [False, True])
async def test_twins_share_the_turns_of_the_first(engine, standin, economy):
    standin.translate = lambda line, task: f"Fassung {1 + ('critique' in line)}!"
    standin.judge = lambda line, task: {"findings": [FAULT]} if "1" in line["translation"] else {}

    batch = await engine.run(BARKS, economy=economy)

    assert [request.sources for request in standin.requests] == [["Halt!"]] * 4
    lines = await engine.lines()
    assert {(x.state, x.text, x.score, x.turns) for x in lines.values()} == {
        ("translated", "Fassung 2!", 9, 2)
    }
    assert await engine.rows("SELECT cost_usd FROM runs ORDER BY id") == [(batch.spent_usd,), (0,), (0,)]
    assert await engine.value("SELECT count(DISTINCT workflow_id) FROM runs") == 3
    assert await engine.value("SELECT count(*) FROM events WHERE type = 'translation.completed'") == 3
    async with engine.database.begin() as conn:
        [run] = (await story(conn, lines["c"].id)).runs
    assert (run.twin_of, [len(turn.citations) for turn in run.turns]) == ("a", [1, 0])


async def test_twins_share_a_refusal(engine, standin):
    standin.intercept = lambda request: "refusal"

    await engine.run(BARKS)

    assert await engine.rows("SELECT state, reason FROM lines") == [("needs_review", "refused")] * 3
    assert len(standin.requests) == 1


async def test_the_next_twin_takes_the_place_of_one_that_is_superseded(engine, standin):
    batch = await engine.register(BARKS)
    async with engine.database.begin() as conn:
        await runs.supersede(conn, [(await engine.lines())["a"].id], reason="edited", actor="test")

    await engine.control.start(batch.id)

    await engine.until(batch, "finished")
    assert [request.lines[0]["key"] for request in standin.requests] == ["b", "b"]
    assert await engine.states() == {"pending": 1, "translated": 2}


async def test_twins_wait_in_a_paused_batch_for_one_that_is_out_of_attempts(engine, standin):
    standin.intercept = lambda request: "server_error"
    batch = await engine.start(BARKS)
    await engine.until(batch, "paused", "attempts_exhausted")

    standin.intercept = lambda request: None
    await engine.workflow(batch).signal("resume")

    await engine.until(batch, "finished")
    assert await engine.states() == {"translated": 3}
    assert {line["key"] for request in standin.requests for line in request.lines} == {"a"}


@pytest.mark.parametrize(("fits", "economy"), [(True, False), (False, False), (True, True)])
async def test_an_approved_twin_in_another_file_is_judged_first(engine, standin, fits, economy):
    await engine.run(BARKS[:1], file="gate")
    await engine.execute(APPROVE)
    standin.requests.clear()
    standin.translate = lambda line, task: "Anhalten!"
    standin.judge = lambda line, task: {"gates": {"meaning": fits or line["translation"] == "Anhalten!"}}

    await engine.run(BARKS[1:], file="tower", economy=economy)

    assert [request.kind for request in standin.requests] == ["judge", *["translate", "judge"] * (not fits)]
    text = "Stehen bleiben!" if fits else "Anhalten!"
    assert [(x.state, x.origin, x.text) for x in (await engine.lines()).values()] == [
        ("approved", "human", "Stehen bleiben!"),
        *[("translated", "machine", text)] * 2,
    ]


async def test_twins_go_through_a_pivot_and_are_not_stale(engine, standin):
    standin.translate = lambda line, task: "Stop!" if task["target_locale"] == "en-US" else "Halt!"

    await engine.run([Entry(key, "止まれ！") for key in "ab"], ("de", "en-US"), source="ja", pivot="en-US")

    assert [len(request.lines) for request in standin.requests] == [1] * 4
    assert {(x.pivot_locale, x.made_from == x.inputs) for x in (await engine.lines()).values()} == {
        ("en-US", True)
    }
