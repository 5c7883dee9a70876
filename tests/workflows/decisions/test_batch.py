"""What `TranslateBatch` decides, given what its activities answer."""

from dataclasses import replace

import pytest
from temporalio.client import WorkflowFailureError
from temporalio.exceptions import ApplicationError

from cotton.contracts import BatchResult, BatchStatus
from cotton.engine.settings import Timing
from cotton.payloads import INVALID, BatchInput, Dispatched
from tests.support.fake_activities import BUG, QUEUE

HOUR = 3600
BUSY = Dispatched(
    BatchStatus(batch_id=7), "game", ["de"], False, False, HOUR, Timing(economy_poll=1.5 * HOUR)
)
DONE = replace(BUSY, done=True)
REGISTERED = BatchInput(7)
RESULT = BatchResult(project="game", state="finished", total=2, counts={"translated": 2}, cost_usd=0.5)


async def run(fakes, payload=REGISTERED, **script):
    return await fakes.run("TranslateBatch", payload, **{"dispatch": [DONE], "summarize": [RESULT]} | script)


async def test_it_rests_between_cycles_and_only_the_very_first_restarts_lines(fakes):
    result = await run(fakes, BatchInput(7, cycles=2), dispatch=[BUSY, BUSY, BUSY, DONE])

    assert BatchResult(**result) == RESULT and fakes.arguments("summarize") == [[7, False]]
    assert [cycle["restart"] for [cycle] in fakes.arguments("dispatch")] == [True, False, False, False]
    first, second, third, fourth = (info.workflow_run_id for info in fakes.infos("dispatch"))
    assert first == second != third == fourth
    assert fakes.seconds >= 3 * HOUR


async def test_a_service_s_request_is_registered_and_gets_its_lines_back(fakes):
    request = {"project": "game", "segments": []}
    await run(fakes, request, register_request=[9])

    assert fakes.arguments("register_request") == [[request]]
    assert fakes.arguments("summarize") == [[9, True]]


async def test_a_refused_request_fails_with_its_cause(fakes):
    refusal = ApplicationError("no locales", type=INVALID, non_retryable=True)
    with pytest.raises(WorkflowFailureError) as raised:
        await run(fakes, {"segments": []}, register_request=[refusal])

    assert raised.value.cause.message == "no locales" and fakes.names() == ["register_request"]


@pytest.mark.parametrize(
    ("signal", "commands"),
    [
        (["wake"], []),
        (["pause"], [("pause", False)]),
        (["resume"], [("resume", False)]),
        (["resume", {"budget_usd": 5}], [("resume", True)]),
        (["resume", {"budget_usd": "lots"}], [("refuse", False)]),
        (["set_budget", {"budget_usd": 5}], [("set_budget", True)]),
    ],
)
async def test_a_signal_ends_the_rest_and_is_committed_before_the_next_cycle(fakes, signal, commands):
    await run(fakes, dispatch=[fakes.after_signal(BUSY, *signal), DONE], command_batch=[""])

    assert fakes.names() == ["dispatch", *["command_batch"] * len(commands), "dispatch", "summarize"]
    sent = [command for _, command in fakes.arguments("command_batch")]
    assert [(command["name"], bool(command["payload"])) for command in sent] == commands
    assert fakes.seconds < HOUR


async def test_a_programming_error_pauses_the_batch_and_the_workflow_lives_on(fakes):
    await run(fakes, dispatch=[BUG, DONE], halt_batch=[BUSY])

    assert fakes.names() == ["dispatch", "halt_batch", "dispatch", "summarize"]
    assert fakes.arguments("halt_batch") == [[7, BUG.message]] and fakes.seconds >= Timing().parked_poll


async def test_an_exchange_is_repeated_at_once_only_if_it_moved_something(fakes):
    economy = replace(BUSY, economy_queue=QUEUE)
    await run(fakes, dispatch=[economy] * 4 + [DONE], exchange=[True, False])

    assert fakes.names() == [
        *("dispatch", "exchange", "dispatch", "exchange"),
        # An hour later it is not yet due, and after two it is.
        *("dispatch", "dispatch", "exchange"),
        *("dispatch", "summarize"),
    ]
