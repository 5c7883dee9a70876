"""A 400 is blamed on a line only once the provider has taken the same request without it."""

import pytest

from cotton.engine.policy import Progress, fill_call
from cotton.engine.states import Reason, Step
from cotton.engine.turn import after_control, after_miss, after_rejection
from tests.support.engine import script
from tests.support.standin_faults import invalid

NO_WORKSPACE = invalid("anthropic-workspace-id is required when authenticating with this API key.")
FRESH = Progress(Step.GENERATE)


def test_a_pack_is_split_and_a_line_is_blamed_only_after_a_control():
    doubted = after_rejection(FRESH, 4)
    assert doubted.doubted and fill_call([doubted, FRESH, doubted], 20) == [0, 2]
    assert fill_call([FRESH, doubted, FRESH], 20) == [0, 2]

    alone = after_rejection(after_rejection(after_control(doubted, 4), 2), 1)

    assert alone.doubted and after_control(alone, 1) == Progress(Step.FINALIZE, ending=Reason.REJECTED)


def test_a_line_rejected_in_company_is_not_blamed_whatever_befalls_the_control():
    doubted = after_rejection(FRESH, 2)
    for _ in range(3):
        doubted = after_miss(doubted, "transport", 2)

    assert doubted.doubted and after_control(doubted, 1).ending is None


@pytest.mark.parametrize(
    ("lines", "kind", "economy"),
    [(1, "translate", False), (2, "judge", False), (12, "translate", False), (12, "translate", True)],
)
async def test_a_400_for_every_request_pauses_and_resumes_in_whole_packs(
    engine, standin, lines, kind, economy
):
    standin.intercept = lambda request: NO_WORKSPACE if request.kind == kind else None

    batch = await engine.run(script(lines, scene_size=4), pack_size=4, economy=economy)

    assert (batch.state, batch.reason) == ("paused", "config") and "anthropic-workspace-id" in batch.error
    assert await engine.value("SELECT count(*) FROM runs WHERE step = 'finalize'") == 0
    standin.intercept = lambda request: None
    await engine.control.resume(batch.id, actor="test")
    batch = await engine.until(batch, "finished")

    assert await engine.states() == {"translated": lines}
    assert [len(r.lines) for r in standin.requests if r.usage] == [min(lines, 4)] * 2 * max(lines // 4, 1)
    assert (batch.spent_usd, batch.reserved_usd, batch.uncertain_usd) == (standin.billed_usd, 0, 0)


@pytest.mark.parametrize(("lines", "economy"), [(1, False), (3, True)])
async def test_a_400_for_one_line_ends_that_line_alone(engine, standin, lines, economy):
    standin.intercept = lambda r: "bad_request" if any(x["key"] == "line1" for x in r.lines) else None

    batch = await engine.run(script(lines), economy=economy)

    ended = [(line.state, line.reason) for line in (await engine.lines()).values()]
    assert ended == [("needs_review", "rejected"), *[("translated", None)] * (lines - 1)]
    assert (batch.state, batch.spent_usd) == ("finished", standin.billed_usd)
