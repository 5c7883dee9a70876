"""Questions that change no line, on the same ledger and pauses as a batch."""

from decimal import Decimal

from cotton.engine.settings import BatchSettings
from cotton.engine.states import BatchKind
from cotton.guidance.brief import Guide
from cotton_model.exchange import Prompt, PromptLine
from cotton_services import inquiries, summary
from cotton_services.inquiries import Inquiry
from db.reports import overview
from db.script import projects
from tests.support.engine import QUICK, script
from tests.workflows.test_replay import replay_and_record

SETTINGS = BatchSettings(timing=QUICK)


def inquiry_of(engine, count, budget=None):
    lines = [PromptLine(entry, candidate=f"Das Tor {entry.key} ist offen.") for entry in script(count)]
    packs = [tuple(lines[start : start + 4]) for start in range(0, count, 4)]
    prompts = [Prompt("judge", SETTINGS.model, "low", "en", "de", pack, Guide(), "plain") for pack in packs]
    return Inquiry(engine.project, BatchKind.AUDIT, "de.po", prompts, SETTINGS, budget and Decimal(budget))


async def run(engine, inquiry):
    async with engine.database.begin() as conn:
        batch = await inquiries.open_inquiry(
            conn, inquiry, account=engine.environment().account, actor="test"
        )
    await engine.control.start(batch.id)
    return await engine.rest(batch, timeout=30)


async def outcomes(engine, inquiry, batch):
    async with engine.database.begin() as conn:
        return [one for pack in (await inquiries.answers(conn, inquiry, batch.id)).packs for one in pack]


async def test_answers_are_stored_and_paid_for_once(engine, standin):
    batch = await run(engine, inquiry_of(engine, 8))
    assert batch.state == "finished"
    assert batch.spent_usd == await engine.value("SELECT sum(cost_usd) FROM calls") > 0
    assert (await engine.workflow(batch).result())["state"] == "finished"

    longer = inquiry_of(engine, 10)
    async with engine.database.begin() as conn:
        estimate = await inquiries.estimate(conn, longer)
    assert (estimate.lines, estimate.calls) == (2, 1)
    found = await outcomes(engine, longer, await run(engine, longer))
    assert [one.answer["gates"]["meaning"] for one in found] == [True] * 10
    assert [len(request.lines) for request in standin.asked("judge")] == [4, 4, 2]
    assert await engine.value("SELECT count(*) FROM lines") == 0


async def test_it_pauses_as_a_batch_does_and_stays_out_of_the_translation_figures(engine, standin):
    batch = await run(engine, inquiry_of(engine, 8, budget="0.001"))
    assert (batch.state, batch.reason, standin.asked("judge")) == ("paused", "budget", [])
    async with engine.database.begin() as conn:
        status = await summary.of_project(conn, await projects.find(conn, engine.project))
        assert (status.state, await overview.batches(conn, batch.project_id)) == ("finished", [])

    standin.fail_next("no_credit")
    again = await run(engine, inquiry_of(engine, 8, budget="5"))
    assert (again.id, again.reason) == (batch.id, "quota")
    await engine.workflow(batch).signal("resume")
    await engine.workflow(batch).result()
    assert (await engine.batch(batch)).state == "finished"
    await replay_and_record("inquiry-pause-resume", engine.workflow(batch))


async def test_a_refused_line_is_found_and_costs_no_other_its_answer(engine, standin):
    inquiry = inquiry_of(engine, 8)
    standin.fail_next("server_error", "max_tokens")
    standin.intercept = lambda request: "refusal" if any(" 3 " in text for text in request.sources) else None
    batch = await run(engine, inquiry)
    found = await outcomes(engine, inquiry, batch)
    assert (batch.state, batch.reserved_usd) == ("finished", 0)
    assert [(at, one.ending) for at, one in enumerate(found) if not one.answer] == [(2, "refused")]


async def test_a_question_that_always_fails_pauses_it_and_a_resume_tries_again(engine, standin):
    inquiry = inquiry_of(engine, 1)
    standin.intercept = lambda request: "server_error"
    batch = await run(engine, inquiry)
    assert (batch.state, batch.reason, len(standin.requests)) == ("paused", "attempts_exhausted", 9)

    standin.intercept = lambda request: None
    await engine.control.resume(batch.id, actor="test")
    await engine.until(batch, "finished")
    assert all(one.answer for one in await outcomes(engine, inquiry, batch))


async def test_it_holds_through_an_outage(engine, standin):
    inquiry = inquiry_of(engine, 8)
    standin.fail_next(*["unavailable"] * 6)
    batch = await run(engine, inquiry)
    assert (batch.state, batch.reserved_usd) == ("finished", 0)
    assert all(one.answer for one in await outcomes(engine, inquiry, batch))
