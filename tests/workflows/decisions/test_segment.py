"""What `TranslateSegment` decides, given what its activities answer."""

from dataclasses import replace
from decimal import Decimal

import pytest
from temporalio.client import WorkflowFailureError
from temporalio.exceptions import ApplicationError

from cotton.engine.settings import Timing
from cotton.payloads import INVALID, TRANSPORT, Answer, Due, Finished, SegmentInput, Start
from tests.support.fake_activities import BUG, QUEUE

HOUR = 3600
DRAFT = Start("draft", None, "", 1, 1, 3, Decimal("0.25"), Timing(parked_poll=HOUR))
PARKED = replace(DRAFT, state="needs_credential", reason="quota")
DONE, PASS, CALL = Answer("done"), Answer("done", passed=True), Answer("call", task_queue=QUEUE)
ONE_TURN = ["lock_and_start", "generate", "judge", "finalize"]


def fail(spent="0"):
    return Answer("done", spent_usd=Decimal(spent))


async def run(fakes, **script):
    usual = {
        "lock_and_start": [DRAFT],
        "generate": [DONE],
        "judge": [PASS],
        "finalize": [Finished("translated", None)],
    }
    return await fakes.run("TranslateSegment", SegmentInput(7), **usual | script)


def reasons(fakes):
    return [finish["reason"] for [finish] in fakes.arguments("finalize")]


@pytest.mark.parametrize(
    ("verdicts", "turns", "reason"),
    [
        ([PASS], 1, None),
        ([fail(), fail(), PASS], 3, None),
        ([fail()], 3, "max_turns"),
        ([fail("0.24"), fail("0.25")], 2, "cost_ceiling"),
    ],
)
async def test_the_workflow_itself_ends_the_turns(fakes, verdicts, turns, reason):
    """These activities would go on answering for ever."""
    await run(fakes, judge=verdicts)

    assert fakes.names() == ["lock_and_start", *["generate", "judge"] * turns, "finalize"]
    assert [asked["turn"] for [asked] in fakes.arguments("judge")] == list(range(1, turns + 1))
    assert reasons(fakes) == [reason]


@pytest.mark.parametrize(("step", "judged"), [("generate", False), ("judge", True)])
async def test_a_step_that_ends_the_run_gives_its_reason(fakes, step, judged):
    await run(fakes, **{step: [Answer("ended", reason="refused")]})

    assert reasons(fakes) == ["refused"] and ("judge" in fakes.names()) is judged


async def test_only_a_missing_result_goes_to_a_model_queue(fakes):
    await run(fakes, generate=[CALL, DONE])

    assert [info.is_local for info in fakes.infos("generate")] == [True, False]
    assert [info.is_local for info in fakes.infos("judge")] == [True]


async def test_a_step_that_is_known_to_be_due_goes_to_its_queue_without_a_look(fakes):
    started = replace(DRAFT, due=Due("generate", 1, QUEUE))
    await run(fakes, lock_and_start=[started], generate=[replace(DONE, due=Due("judge", 1, QUEUE))])

    assert fakes.names() == ONE_TURN
    assert [info.is_local for info in fakes.infos("generate") + fakes.infos("judge")] == [False, False]


async def test_only_the_due_step_of_the_due_turn_goes_there_and_only_once(fakes):
    started = replace(DRAFT, due=Due("judge", 2, QUEUE))
    await run(fakes, lock_and_start=[started], judge=[fail(), Answer("wait"), PASS])

    assert [info.is_local for info in fakes.infos("generate")] == [True, True]
    assert [info.is_local for info in fakes.infos("judge")] == [True, False, True]


async def test_a_line_that_began_with_a_look_goes_on_looking(fakes):
    """So does an earlier Cotton's worker, whose history must replay."""
    await run(fakes, generate=[CALL, replace(DONE, due=Due("judge", 1, QUEUE))])

    assert [info.is_local for info in fakes.infos("judge")] == [True]


async def test_waiting_uses_no_try_attempt_or_turn(fakes):
    await run(fakes, generate=[*[CALL, Answer("wait", seconds=10)] * 4, DONE])

    assert fakes.names().count("lock_and_start") == 1 and fakes.seconds >= 40
    assert {asked["turn"] for [asked] in fakes.arguments("generate")} == {1}
    assert reasons(fakes) == [None]


async def test_three_failed_tries_begin_another_attempt_and_an_interruption_does_not(fakes):
    dropped = ApplicationError("connection lost", type=TRANSPORT)
    await run(fakes, generate=[Answer("interrupted"), CALL, dropped, dropped, dropped, DONE])

    first, second, third = (attempt["token"] for [attempt] in fakes.arguments("lock_and_start"))
    assert first == second != third
    assert [info.attempt for info in fakes.infos("generate") if not info.is_local] == [1, 2, 3]


async def test_a_parked_line_looks_again_in_case_its_signal_was_lost(fakes):
    await run(fakes, lock_and_start=[PARKED, PARKED, DRAFT])

    assert fakes.names() == ["lock_and_start"] * 2 + ONE_TURN and fakes.seconds >= 2 * HOUR


async def test_resume_is_committed_and_ends_the_wait(fakes):
    await run(fakes, lock_and_start=[fakes.after_signal(PARKED, "resume"), DRAFT], resume_line=[None])

    assert fakes.names() == ["lock_and_start", "resume_line", *ONE_TURN] and fakes.seconds < HOUR


async def test_a_line_that_is_no_draft_is_left_alone(fakes):
    status = await run(fakes, lock_and_start=[replace(DRAFT, state="approved")])

    assert status["state"] == "approved" and fakes.names() == ["lock_and_start"]


async def test_a_programming_error_pauses_and_finalizes_nothing(fakes):
    status = await run(fakes, judge=[BUG], halt_line=[None])

    assert (status["state"], status["reason"]) == ("pending", "error")
    assert fakes.arguments("halt_line") == [[7, BUG.message]] and reasons(fakes) == []


async def test_an_input_that_names_no_run_fails(fakes):
    with pytest.raises(WorkflowFailureError) as raised:
        await fakes.run("TranslateSegment", {"line": 7})

    assert raised.value.cause.type == INVALID
