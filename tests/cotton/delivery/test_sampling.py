"""What a sample shows, and how often its bound holds."""

import random
from bisect import bisect_left
from functools import cache

import pytest

from cotton.delivery.sampling import (
    Outcome,
    Population,
    Tighter,
    Tries,
    describe,
    figures_of,
    objection,
    outcome_of,
)

TRIALS = 10_000


@cache
def finished(faults, size, lines=12_400, uncovered=0, present=None, **tries):
    outcomes = [Outcome.MAJOR] * faults + [Outcome.APPROVED] * (size - faults)
    return figures_of(outcomes, Population(lines, uncovered, present or lines + uncovered), Tries(**tries))


@pytest.mark.parametrize(
    ("redone", "approved", "marks", "outcome"),
    [
        (False, False, (), "waiting"),
        (False, True, (), "approved"),
        (False, True, (False,), "minor"),
        (False, True, (True, False), "major"),
        (False, True, (False, None), "unmarked"),
        (True, True, (False,), "redone"),
    ],
)
def test_outcomes(redone, approved, marks, outcome):
    assert outcome_of(redone=redone, approved=approved, marks=marks) == outcome


def test_a_clean_sample_in_words():
    assert describe(finished(0, 59)) == (
        "0 of 59 had a major fault: at most 5% of the 12,400 unreviewed lines do, with 95% confidence. "
        "90 more without one would show 2%."
    )


def test_the_words_round_against_the_translation():
    assert "at most 14% of" in describe(finished(0, 20))
    assert "at most 5.1% of" in describe(finished(0, 58))


@pytest.mark.parametrize(
    ("sample", "tighter"),
    [
        (finished(1, 59), Tighter(0.05, 171)),
        (finished(0, 149), Tighter(0.01, 150)),
        (finished(0, 59, lines=100), None),
        (finished(30, 59), None),
        (finished(0, 59, uncovered=1), None),
    ],
)
def test_what_a_tighter_bound_needs(sample, tighter):
    assert sample.tighter == tighter


@pytest.mark.parametrize("last", [Outcome.WAITING, Outcome.REDONE])
def test_one_line_without_a_verdict_leaves_no_bound(last):
    sample = figures_of([Outcome.APPROVED] * 299 + [last], Population(1_000, 0, 1_000))
    assert (sample.reviewed, sample.upper_bound) == (299, None)
    assert objection(sample, 700, 0.5)


@pytest.mark.parametrize(("uncovered", "used_up"), [(0, False), (3, False), (30, True)])
def test_a_finished_sample_is_kept_until_later_lines_show_in_its_figure(uncovered, used_up):
    assert finished(0, 59, uncovered=uncovered).used_up is used_up


def test_the_gate():
    assert objection(finished(0, 59), 12_341, 0.05) is None
    assert objection(None, 0, 0.05) is None
    assert "No sample" in objection(None, 1, 0.05)
    assert "at most 7.8%" in objection(finished(1, 59), 12_341, 0.05)


def faults_drawn(chance, lines, faulty, size):
    return sum(line < faulty for line in chance.sample(range(lines), size))


def coverage(lines, faulty, size):
    chance = random.Random(13)
    bounds = (finished(faults_drawn(chance, lines, faulty, size), size, lines) for _ in range(TRIALS))
    return sum(sample.upper_bound >= faulty / lines for sample in bounds) / TRIALS


@pytest.mark.parametrize(
    ("lines", "faulty", "size"),
    [(12_400, 621, 59), (12_400, 970, 59), (12_400, 1_730, 20), (12_400, 3_720, 59), (200, 10, 59)],
)
def test_the_bound_holds_in_19_samples_of_20(lines, faulty, size):
    """The first three rates lie just above a possible bound, where it fails most. 0.005 is for the noise."""
    assert 0.95 - 0.005 <= coverage(lines, faulty, size) < 0.99


def test_the_bound_allows_for_the_worst_patch():
    """It removes a fifth of the lines, all of them sound, and adds 300, all of them faulty."""
    chance, present = random.Random(13), 12_400 - 2_480 + 300
    samples = (
        finished(faults_drawn(chance, 12_400, 621, 59), 59, 12_400, 300, present) for _ in range(TRIALS)
    )
    assert sum(sample.upper_bound >= (621 + 300) / present for sample in samples) / TRIALS >= 0.95 - 0.005


def test_a_clean_sample_grows_freely_and_a_further_try_after_a_fault_is_stricter():
    assert finished(0, 149, grown_from=59).upper_bound == finished(0, 149).upper_bound
    late_fault = figures_of([Outcome.APPROVED] * 148 + [Outcome.MAJOR], Population(999, 0, 999), Tries(59))
    assert (late_fault.retried, late_fault.upper_bound) == (False, pytest.approx(0.03144, abs=1e-5))
    assert finished(1, 230, grown_from=59).upper_bound <= 0.05 < finished(1, 229, grown_from=59).upper_bound
    assert finished(0, 201, set_aside=1).upper_bound <= 0.05 < finished(0, 200, set_aside=1).upper_bound
    assert "The bound is wider" in describe(finished(1, 93, grown_from=59))


@pytest.mark.parametrize("afresh", [False, True])
@pytest.mark.parametrize(("limit", "faulty"), [(0.05, 621), (0.02, 249)])
def test_trying_until_the_gate_opens_passes_a_bad_script_once_in_20(limit, faulty, afresh):
    """The script is just over the limit. Each of six tries is the smallest that could pass."""
    chance, passed, trials = random.Random(13), 0, 4_000
    for _ in range(trials):
        size, faults, tries = 0, 0, {}
        for attempt in range(6):
            if attempt and afresh and (faults or "set_aside" in tries):
                size, faults, tries = 0, 0, {"set_aside": tries.get("set_aside", 0) + 1}
            elif faults:
                tries = {"grown_from": size}
            more = enough(limit, faults, bool(tries), tries.get("set_aside", 0)) - size if attempt else 59
            size, faults = size + more, faults + faults_drawn(chance, 12_400, faulty, more)
            sample = finished(faults, size, **tries)
            # It gives up once it sees that the script is bad.
            if sample.upper_bound <= limit or faults > 5:
                passed += sample.upper_bound <= limit
                break
    assert 0.04 < passed / trials <= 0.05 + 0.007


@cache
def enough(limit, faults, retried, set_aside):
    tries = {"grown_from": faults if retried else 0, "set_aside": set_aside}
    sizes = range(faults + 1, 4_000)
    return sizes[
        bisect_left(sizes, True, key=lambda size: finished(faults, size, **tries).upper_bound <= limit)
    ]
