"""A candidate that would pass but for a major finding."""

import psycopg
import pytest

from cotton.engine.settings import Rubric
from cotton_services import summary
from db.reports import events, queue
from db.script import past
from tests.support.engine import script
from tests.workflows.test_turns import marks, numbered

FINDING = {"quote": "Fassung", "explanation": "It says shut.", "category": "accuracy", "severity": "major"}


def major(score=8.2):
    return marks(score) | {"findings": [FINDING]}


async def ending(engine, key="line1"):
    line = (await engine.lines())[key]
    return line.state, line.reason, line.text, line.turns


async def test_it_earns_another_turn_with_the_critique(engine, standin):
    numbered(standin)
    standin.judge = lambda line, task: major(9.5) if line["translation"] == "Fassung 1" else marks(8)

    await engine.run(script(1))

    assert await ending(engine) == ("translated", None, "Fassung 2", 2)
    assert "It says shut." in str(standin.asked("translate")[1].lines[0]["critique"])


async def test_when_turns_run_out_the_best_such_candidate_ships_flagged(engine, standin):
    numbered(standin)
    low_voice = {"scores": {"accuracy": 10, "fluency": 10, "voice": 5, "terminology": 10}}
    verdicts = {"Fassung 1": major(8.5), "Fassung 2": major(8.2), "Fassung 3": low_voice}
    standin.judge = lambda line, task: verdicts[line["translation"]]

    batch = await engine.run(script(1))

    assert await ending(engine) == ("translated", "flagged", "Fassung 1", 3)
    line = (await engine.lines())["line1"]
    async with engine.database.begin() as conn:
        assert (await summary.of_batch(conn, batch.id)).flagged == 1
        [event] = await events.read(conn, batch.project_id, 0, 10)
        # An old export with this text must not pass for a person's edit.
        assert len((await past.of_lines(conn, [line.id]))[line.id]) == 1
    assert (event.translation, event.score, line.score) == ("Fassung 1", 8.5, 8.5)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"line_budget_usd": 0}, ("translated", "flagged", "Fassung 1", 1)),
        ({"rubric": Rubric(on_major="review")}, ("needs_review", "flagged", "Fassung 1", 1)),
        ({"rubric": Rubric(on_major="review"), "economy": True}, ("needs_review", "flagged", "Fassung 1", 1)),
        ({"rubric": Rubric(on_major="pass")}, ("translated", None, "Fassung 1", 1)),
        ({"rubric": Rubric(pass_score=9), "max_turns": 1}, ("needs_review", "max_turns", "Fassung 1", 1)),
    ],
)
async def test_endings(engine, standin, settings, expected):
    numbered(standin)
    standin.judge = lambda line, task: major()

    assert (await engine.run(script(1), **settings)).state == "finished"

    assert await ending(engine) == expected
    workflow = engine.client.get_workflow_handle(await engine.value("SELECT workflow_id FROM runs"))
    result = await workflow.result()
    assert (result["state"], result["reason"]) == expected[:2]


@pytest.mark.parametrize("economy", [False, True])
async def test_a_budget_with_no_room_for_the_retry_does_not_pause_the_batch(engine, standin, economy):
    def judge(line, task):
        url = engine.database.url.set(drivername="postgresql").render_as_string(hide_password=False)
        with psycopg.connect(url) as conn:
            conn.execute("UPDATE batches SET budget_usd = 0")
        return major()

    standin.judge = judge

    batch = await engine.run(script(3), budget=5, economy=economy)

    assert (batch.state, len(standin.requests)) == ("finished", 2)
    assert {(x.state, x.reason) for x in (await engine.lines()).values()} == {("translated", "flagged")}


async def test_a_batch_stored_without_the_setting_lets_it_pass(engine, standin):
    numbered(standin)
    standin.judge = lambda line, task: major()
    batch = await engine.register(script(1))
    await engine.execute("UPDATE batches SET settings = settings #- '{rubric,on_major}'")

    await engine.control.start(batch.id)
    await engine.rest(batch)

    assert await ending(engine) == ("translated", None, "Fassung 1", 1)


async def test_flagged_lines_lead_the_translated_ones_in_the_queue(engine, standin):
    verdicts = {"1": marks(8), "2": major(10), "3": marks(3)}
    standin.judge = lambda line, task: verdicts[line["source"].split()[4]]

    batch = await engine.run(script(3), max_turns=1)

    keys = {line.id: key for key, line in (await engine.lines()).items()}
    async with engine.database.begin() as conn:
        places = await queue.page(conn, batch.project_id, queue.Filter(), None, 10)
    assert [keys[place.line_id] for place in places] == ["line3", "line2", "line1"]
