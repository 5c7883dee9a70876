"""The judge against people's ratings."""

import random

import pytest

from cotton.audit import sentences
from cotton.audit.agreement import measure, pool
from cotton.engine.settings import Rubric
from tests.cotton.audit.reports import report


def rated(label, count, *faults, **how):
    return [(label, report(*faults, **how))] * count


@pytest.mark.parametrize(
    ("said", "flagged"),
    [
        (report(), False),
        (report("minor voice", score=8), False),
        (report("major voice"), True),
        (report("critical voice"), True),
        (report(failing=["meaning"]), True),
        (report(score=7.9), True),
        (report(score=10, accuracy=6), True),
    ],
)
def test_a_line_is_flagged_if_it_fails_or_has_a_major_finding(said, flagged):
    found = measure([("major", said), ("minor", said), ("ok", said)], Rubric())
    assert (found.major_caught, found.minor_flagged, found.false_alarms) == (flagged,) * 3


def test_rates_come_with_exact_intervals_and_minor_lines_are_neither_caught_nor_alarms():
    lines = rated("major", 8, "major accuracy") + rated("major", 2) + rated("minor", 5, "major voice")
    found = measure(lines + rated("ok", 19) + rated("ok", 1, score=6), Rubric())
    assert (found.major_total, found.major_caught, found.ok_total, found.false_alarms) == (10, 8, 20, 1)
    assert list(sentences.against_labels(found))[:3] == [
        "Major faults caught: 8 of 10, 80.0% (95% interval 44.4% to 97.5%).",
        "False alarms: 1 of 20 good lines, 5.0% (95% interval 0.1% to 24.9%).",
        "Major faults among the rated lines that passed: 9.5% (95% interval 1.2% to 30.4%).",
    ]


@pytest.mark.parametrize(
    ("lines", "supported"),
    [
        pytest.param(rated("major", 30, score=8.2) + rated("ok", 60, score=9), 8.6, id="too lenient"),
        pytest.param(rated("major", 30, score=7) + rated("ok", 60, score=7.5), 7.3, id="too strict"),
        pytest.param(rated("major", 30, score=7) + rated("ok", 60, score=9), 8, id="right"),
        pytest.param(
            rated("major", 29, score=7) + rated("major", 1, score=8.2) + rated("ok", 60, score=9),
            8,
            id="one line moves nothing",
        ),
        pytest.param(rated("major", 30) + rated("ok", 60), None, id="passes all"),
        pytest.param(rated("major", 30, score=3) + rated("ok", 60, score=3), None, id="fails all"),
        pytest.param(rated("major", 2, score=7) + rated("ok", 2), None, id="too few"),
        pytest.param(rated("ok", 60), None, id="no bad line"),
    ],
)
def test_the_pass_score_that_the_labels_support(lines, supported):
    found = measure(lines, Rubric())
    assert found.pass_score == supported
    assert ("pass_score = " in sentences.supported_score(found)) == (supported is not None)


def test_a_judge_that_guesses_supports_no_pass_score():
    chance = random.Random(1)

    def guessed():
        lines = [(label, report(score=chance.uniform(7, 10))) for label in ["major"] * 20 + ["ok"] * 60]
        return measure(lines, Rubric()).pass_score

    assert sum(guessed() is not None for _ in range(20)) <= 1


def test_pooling_is_the_same_as_auditing_together():
    rubric = Rubric(pass_score=8.25)
    first = rated("major", 9, score=8.5) + rated("ok", 20) + rated("minor", 3, score=7)
    second = rated("major", 4, "major voice") + rated("major", 9, score=8.4) + rated("ok", 5, score=8)
    assert pool([measure(first, rubric), measure(second, rubric)]) == measure(first + second, rubric)
