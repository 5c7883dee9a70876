"""Lines that failed in different packs go again together."""

import pytest

from tests.support.engine import script


def fail_once(standin, keys):
    standin.translate = lambda line, task: f"Fassung {1 + ('critique' in line)} von {line['source']}"
    standin.judge = lambda line, task: (
        {"gates": {"meaning": False}} if line["key"] in keys and "Fassung 1" in line["translation"] else {}
    )


@pytest.mark.parametrize("economy", [False, True])
async def test_retries_of_different_packs_share_a_request_and_keep_their_context(engine, standin, economy):
    keys = ["line1", "line7", "line12"]
    fail_once(standin, keys)

    batch = await engine.run(script(12, scene_size=4), pack_size=4, economy=economy)

    [retry] = [request for request in standin.asked("translate") if "critique" in request.lines[0]]
    assert [(line["key"], line["scene"]) for line in retry.lines] == list(
        zip(keys, ["s0", "s1", "s2"], strict=True)
    )
    lines = await engine.lines()
    assert [one["translation"] for one in retry.lines[1]["before"]] == [
        lines["line5"].text,
        lines["line6"].text,
    ]
    assert len(standin.requests) == 8 and batch.spent_usd == standin.billed_usd
    assert {key: line.turns for key, line in lines.items() if line.turns > 1} == dict.fromkeys(keys, 2)
    assert await engine.states() == {"translated": 12}


async def test_gathered_retries_outlast_a_pause(engine, standin):
    fail_once(standin, ["line1", "line3"])
    standin.intercept = lambda r: "no_credit" if (r.kind, r.lines[0]["key"]) == ("judge", "line3") else None
    batch = await engine.start(script(4), pack_size=2)
    await engine.until(batch, "paused", "quota")

    standin.intercept = lambda request: None
    await engine.workflow(batch).signal("resume")

    await engine.until(batch, "finished")
    assert await engine.states() == {"translated": 4}
