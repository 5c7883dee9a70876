"""The pure rules: verdict, packs, shares and throttle."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cotton.checks.findings import Finding
from cotton.engine.policy import MONEY_UNIT, Progress, fill_call, plan_packs, split_cost
from cotton.engine.settings import Limits, Rubric, Timing
from cotton.engine.specs import RunSpec
from cotton.engine.states import Step
from cotton.engine.throttle import GENTLE_START, Throttle
from cotton.engine.turn import after_miss
from cotton.engine.verdict import GATES, Candidate, Citation, Report, Verdict, best, decide
from cotton.entries import Entry

seeded = settings(derandomize=True, max_examples=100, deadline=None)
OPEN = dict.fromkeys(GATES, True)


def scores(*values):
    return dict(zip(["accuracy", "fluency", "voice", "terminology"], values, strict=False))


@pytest.mark.parametrize(
    ("report", "passed", "score"),
    [
        (Report(OPEN, scores(8, 8, 8, 8)), True, 8),
        (Report(OPEN, scores(8, 8, 8, 7)), False, 7.85),
        (Report(OPEN, scores(6, 10, 10, 10)), False, 8.4),
        (Report(OPEN, scores(10, 10, 5, 10)), False, 9),
        (Report(OPEN | {"language": False}, scores(10, 10, 10, 10)), False, 0),
        (Report({"glossary": True, "meaning": True}, scores(10, 10, 10, 10)), False, 0),
        (Report(OPEN, scores(10, 10, 10)), False, 0),
        (Report(OPEN, scores(100, 6, 6, 6)), False, 0),
        (Report(OPEN, scores(float("nan"), 10, 10, 10)), False, 0),
        (Report(OPEN, scores(10, 10, 10, 10), (Citation("x", "y", "voice", "critical"),)), False, 0),
    ],
)
def test_gates_come_before_the_mean_and_the_floors(report, passed, score):
    verdict = decide(report, Rubric())
    assert (verdict.passed, verdict.score) == (passed, score)


def test_the_best_candidate_is_never_one_that_breaks_the_game_while_another_does_not():
    broken = Candidate(3, "a", (Finding("placeholders", "error", ""),), Verdict(False, 0, ("placeholders",)))
    gated = Candidate(2, "b", (), Verdict(False, 0, ("meaning",), mean=10))
    weak = Candidate(1, "c", (), Verdict(False, 5, mean=5))
    assert best([weak, gated, broken]) is weak
    assert best([gated, broken]) is gated


@seeded
@given(st.integers(0, 10**12), st.lists(st.integers(1, 20_000), min_size=1, max_size=40))
def test_shares_add_up_exactly(units, weights):
    shares = split_cost(units * MONEY_UNIT, weights)
    assert sum(shares) == units * MONEY_UNIT and min(shares) >= Decimal(0)


@seeded
@given(st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from(["de", "fr"]), st.integers(1, 9_000))))
def test_packs_keep_every_line_in_order_within_one_locale(rows):
    wanted = [
        RunSpec(n, n, "f", Entry(str(n), "x" * size, scene=scene), locale, "")
        for n, (scene, locale, size) in enumerate(rows)
    ]
    packs = plan_packs(wanted, 3)
    assert sorted(line.line_id for pack in packs for line in pack) == list(range(len(rows)))
    for pack in packs:
        assert len(pack) <= 3 and len({line.locale for line in pack}) == 1
        assert sum(len(line.entry.text) for line in pack) <= 16_000
    for scene in {(line.entry.scene, line.locale) for line in wanted}:
        ids = [line.line_id for pack in packs for line in pack if (line.entry.scene, line.locale) == scene]
        assert ids == sorted(ids)


@seeded
@given(st.integers(1, 40), st.lists(st.sampled_from(["refused", "rejected", "cut", "unusable"]), min_size=12))
def test_misses_end_a_line_in_a_bounded_number_of_calls_and_only_when_it_is_alone(size, misses):
    progress = Progress(Step.GENERATE)
    for miss in misses:
        size = len(fill_call([progress] * size, size))
        progress = after_miss(progress, miss, size)
        if progress.ending:
            break
    assert progress.ending and size == 1


NOW = datetime(2030, 1, 1, tzinfo=UTC)
FRESH = Throttle(0, 0, NOW, NOW, NOW, NOW)


@pytest.mark.parametrize("limits", [Limits(requests_per_minute=30), Limits(tokens_per_minute=3_000)])
def test_a_minute_of_calls_keeps_to_the_rate(limits):
    throttle, now, sent = FRESH, NOW, 0
    while now < NOW + timedelta(minutes=1):
        if seconds := throttle.delay(limits, now, 0, 1, urgent=False):
            now += timedelta(seconds=seconds)
        else:
            throttle, sent = throttle.after_sending(limits, now, 100, urgent=False), sent + 1
    assert sent in (30, 31)


def test_concurrency_starts_gently_grows_and_halves_once_for_one_wave_of_refusals():
    limits = Limits()
    throttle = FRESH.after_sending(limits, NOW, 1, urgent=False)
    assert throttle.slots(limits, NOW) == GENTLE_START
    for _ in range(100):
        throttle = throttle.after_reply(limits)
    assert throttle.slots(limits, NOW) == limits.concurrency
    throttle = throttle.after_refusal(NOW, 90, Timing()).after_refusal(NOW, None, Timing())
    assert throttle.slots(limits, NOW) == limits.concurrency // 2
    assert throttle.delay(limits, NOW, 0, 1, urgent=True) == 90
