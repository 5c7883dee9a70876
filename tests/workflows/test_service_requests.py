"""What a service's request is told, and what it leaves alone."""

from dataclasses import replace

import pytest
from temporalio.client import WorkflowFailureError

from cotton_services import decisions
from db.reports import reading
from tests.support.engine import script
from tests.workflows.test_service import request, translate


async def test_an_approved_line_of_an_older_source_comes_back_stale_with_a_proposal(engine):
    [first] = (await translate(engine, request(engine)))["lines"]
    assert (first["stale"], first["proposal"]) == (False, None)
    await decisions.approve(engine.database, (await engine.lines())["a"].id, actor="Ada", text="Mach auf.")

    result = await translate(engine, request(engine, segments=[{"key": "a", "text": "Shut the gate."}]))

    [line] = result["lines"]
    assert (line["state"], line["translation"], line["stale"]) == ("approved", "Mach auf.", True)
    assert line["proposal"] and line["proposal"] == (await engine.lines())["a"].proposal


async def test_a_request_takes_no_economy_and_relabels_no_earlier_segment(engine, standin):
    overnight = await engine.register(script(1), economy=True, max_turns=2)
    await engine.control.cancel(overnight.id, actor="test")
    await translate(engine, request(engine, segments=[{"key": "a", "text": "You owe %d coins."}]))
    japanese = request(engine, source_locale="ja", segments=[{"key": "b", "text": "{name}、早く来て！"}])
    await translate(engine, japanese)

    settings = await engine.value("SELECT settings FROM batches ORDER BY id DESC")
    assert (settings["economy"], settings["max_turns"]) == (False, 2)
    assert [one.task["source_locale"] for one in standin.asked("translate")] == ["en", "ja"]
    ids = [(await engine.lines())[key].id for key in "ab"]
    async with engine.database.connect() as conn:
        a, b = await reading.get_lines(conn, ids)
    assert (a.source_locale, b.source_locale) == ("en", "ja") and a.markup != b.markup
    for line in (a, b):
        with pytest.raises(decisions.ChecksFailed, match="is missing"):
            await decisions.approve(engine.database, line.line_id, actor="Ada", text="Ohne alles.")

    account = engine.environment().account
    for line in (a, b):
        sent = await decisions.send_back(
            engine.database, line.line_id, actor="Ada", comment="Warmer", account=account
        )
        await engine.control.start(sent.batch_id)
        await engine.rest(await engine.batch(replace(overnight, id=sent.batch_id)))
    assert [one.task["source_locale"] for one in standin.asked("translate")] == ["en", "ja"] * 2


async def test_bad_names_are_refused_when_new_and_open_when_stored(engine):
    for names in ({"project": ".."}, {"project": "game "}, {"file": "../x.csv"}):
        with pytest.raises(WorkflowFailureError) as failure:
            await translate(engine, request(engine, **names))
        assert failure.value.cause.type == "InvalidRequest"
        assert f"cannot name a new {next(iter(names))}" in failure.value.cause.message
    assert await engine.value("SELECT count(*) FROM projects") == 0

    await translate(engine, request(engine))
    await engine.execute("UPDATE projects SET name = 'game '")
    await engine.execute("UPDATE files SET path = '../x.csv'")
    again = await translate(engine, request(engine, project="game ", file="../x.csv"))
    assert (again["counts"]["translated"], again["cost_usd"]) == (1, 0)
