"""The table of what follows a turn."""

from dataclasses import replace
from decimal import Decimal

import pytest

from cotton.engine.policy import Progress
from cotton.engine.states import Reason, Step
from cotton.engine.turn import Ceilings, Decided, Ended, Missed, NewCandidate, after_turn, next_step

CEILINGS = Ceilings(max_turns=3, line_budget_usd=Decimal("0.25"))
GENERATING = Progress(Step.GENERATE, 2)


def finalize(turn, reason=None):
    return Progress(Step.FINALIZE, turn, reason)


@pytest.mark.parametrize(
    ("turn", "passed", "spent", "expected"),
    [
        (1, True, "0", finalize(1)),
        (3, True, "9", finalize(3)),
        (1, False, "0", Progress(Step.GENERATE, 2)),
        (2, False, "0.2499", Progress(Step.GENERATE, 3)),
        (1, False, "0.25", finalize(1, Reason.COST_CEILING)),
        (3, False, "0", finalize(3, Reason.MAX_TURNS)),
        (3, False, "9", finalize(3, Reason.MAX_TURNS)),
    ],
)
def test_after_a_verdict(turn, passed, spent, expected):
    # A pack knows these counts and a workflow does not, so they must not matter.
    counted = Progress(Step.JUDGE, turn, bad_replies=2, failures=1, pack_limit=1)
    assert next_step(counted, Decided(passed, Decimal(spent), CEILINGS)) == expected
    assert after_turn(turn, passed, Decimal(spent), CEILINGS) == expected


def test_a_candidate_goes_to_the_judge_with_fresh_counts():
    assert next_step(replace(GENERATING, bad_replies=2), NewCandidate()) == Progress(Step.JUDGE, 2)


@pytest.mark.parametrize(
    ("before", "miss", "pack_size", "after"),
    [
        ({}, "refused", 5, {"pack_limit": 3}),
        ({}, "rejected", 2, {"pack_limit": 1}),
        ({"bad_replies": 2}, "cut", 20, {"pack_limit": 10}),
        ({}, "cut", 1, {"bad_replies": 1}),
        ({}, "unusable", 20, {"bad_replies": 1}),
        ({"bad_replies": 1}, "unusable", 20, {"bad_replies": 2, "pack_limit": 1}),
        ({}, "transport", 20, {"failures": 1}),
        ({"failures": 1}, "transport", 20, {"failures": 2, "pack_limit": 10}),
        ({"failures": 1, "ending": Reason.REJECTED}, "transport", 20, {"failures": 2}),
    ],
)
def test_a_miss_that_leaves_the_line_at_its_step(before, miss, pack_size, after):
    progress = replace(GENERATING, **before)
    assert next_step(progress, Missed(miss, pack_size)) == replace(progress, **after)


@pytest.mark.parametrize("step", [Step.PIVOT, Step.GENERATE, Step.JUDGE])
@pytest.mark.parametrize(
    ("bad_replies", "miss", "reason"),
    [
        (0, "refused", Reason.REFUSED),
        (0, "rejected", Reason.REJECTED),
        (2, "cut", Reason.BAD_REPLY),
        (2, "unusable", Reason.BAD_REPLY),
    ],
)
def test_a_miss_that_ends_a_line_alone(step, bad_replies, miss, reason):
    expected = finalize(2, Reason.PIVOT_FAILED if step is Step.PIVOT else reason)
    assert next_step(Progress(step, 2, bad_replies=bad_replies), Missed(miss, 1)) == expected


def test_an_ending_keeps_its_turn_and_reason():
    assert next_step(GENERATING, Ended(Reason.ATTEMPTS_EXHAUSTED)) == finalize(2, Reason.ATTEMPTS_EXHAUSTED)
