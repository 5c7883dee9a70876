"""Finding the provider's limits: endless work against the stand-in's limiter, on a simulated clock."""

import heapq
import random
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from cotton.engine.allowance import Reading
from cotton.engine.settings import BatchSettings, Limits, Timing
from cotton.engine.throttle import GENTLE_START, QUIET, Throttle
from cotton_model.rate_limits import read_limits
from db.connection import as_json
from tests.support.standin_limits import Limiter

START = datetime(2030, 1, 1, tzinfo=UTC)
FRESH = Throttle(0, 0, START, START, START, START)
UNSET = Limits()
MINUTES, INPUT, OUTPUT = 15, 2_000, 1_000
# Each allows 240 calls a minute.
TIGHT = {"requests": 240, "input-tokens": 240 * INPUT, "output-tokens": 240 * OUTPUT}
WIDE = {kind: 100 * limit for kind, limit in TIGHT.items()}


def simulate(per_minute, *, latency=20, limits=UNSET, others=0, **limiter_options):
    """Calls a minute, the share that was refused, and the most in flight. `others` is output a minute."""
    clock, chance = SimpleNamespace(now=0.0), random.Random(1)
    limiter = Limiter(per_minute, clock=lambda: clock.now, **limiter_options)
    throttle, flying, sent, peak = FRESH, [], 0, 0
    for tick in range(MINUTES * 240):
        clock.now, now = tick / 4, START + timedelta(seconds=tick / 4)
        limiter.produced("m", others / 240)
        while flying and flying[0] <= clock.now:
            heapq.heappop(flying)
            output = int(OUTPUT * chance.uniform(0.5, 1.5))
            throttle = throttle.after_reading("m", now, read_limits(limiter.produced("m", output)))
            throttle = throttle.after_using("m", latency, INPUT, output).after_reply(limits)
        while not (
            throttle.delay(limits, now, len(flying), 1, urgent=False)
            or throttle.pace("m", now, 1, urgent=False)
        ):
            throttle = throttle.after_sending(limits, now, INPUT + OUTPUT, urgent=False, model="m")
            if refusal := limiter.admit("m", INPUT):
                seconds = int(refusal.headers["retry-after"])
                throttle = throttle.after_reading("m", now, read_limits(refusal.headers))
                throttle = throttle.after_refusal(now, seconds, Timing(), rate_limited=True)
            else:
                heapq.heappush(flying, clock.now + latency * chance.uniform(0.7, 1.3))
                sent, peak = sent + 1, max(peak, len(flying))
    return sent / MINUTES, limiter.refused / (sent + limiter.refused), peak


@pytest.mark.parametrize("kind", TIGHT)
@pytest.mark.parametrize("latency", [2, 20])
def test_the_tightest_limit_is_nearly_used_and_never_met(kind, latency):
    rate, refused, _ = simulate(WIDE | {kind: TIGHT[kind]}, latency=latency)

    assert rate > 0.8 * 240 and refused == 0


@pytest.mark.parametrize(
    ("circumstances", "least"),
    [({"telling": False}, 180), ({"others": 120 * OUTPUT}, 100), ({"seconds": 2}, 120)],
    ids=["no headers", "half is used by others", "enforced by the second"],
)
def test_few_calls_are_refused_where_the_headers_do_not_say_all(circumstances, least):
    rate, refused, _ = simulate(TIGHT, **circumstances)

    assert rate > least and refused < 0.02


@pytest.mark.parametrize("telling", [True, False])
def test_slow_calls_get_more_slots_than_quick_ones(telling):
    assert simulate(WIDE, telling=telling)[2] == 240
    assert simulate(WIDE, telling=telling, latency=2)[2] == 32


def test_a_limit_that_is_set_holds_even_at_its_default():
    assert simulate(WIDE, limits=Limits(concurrency=32))[2] == 32
    assert simulate(WIDE, limits=Limits(requests_per_minute=100))[0] < 101
    assert simulate(WIDE, limits=Limits(tokens_per_minute=100 * (INPUT + OUTPUT)))[0] < 101


def test_stored_settings_remember_which_limits_were_set():
    stored = BatchSettings.model_validate_json(as_json(BatchSettings(limits=Limits(concurrency=32))))

    assert [name for name in Limits.model_fields if stored.limits.is_set(name)] == ["concurrency"]


def test_a_small_batch_goes_before_bulk_work_and_another_model_does_not_wait():
    throttle = FRESH.after_reading("m", START, {"requests": Reading(20, 20)}).after_using("m", 5, 1, 1)
    throttle = throttle.after_sending(UNSET, START, 1, urgent=False, model="m")

    assert 0 < throttle.pace("m", START, 1, urgent=True) < throttle.pace("m", START, 1, urgent=False)
    assert throttle.pace("other", START, 1, urgent=False) == 0


def test_what_was_learned_is_forgotten_after_a_quiet_spell():
    throttle = FRESH.after_reading("m", START, {}).after_using("m", 20, 1, 1)
    throttle = throttle.after_refusal(START, 1, Timing(), rate_limited=True)

    later = throttle.after_sending(UNSET, START + 2 * QUIET, 1, urgent=False, model="m")

    assert (later.wary, later.allowances) == (0, {}) and later.concurrency <= GENTLE_START


@pytest.mark.parametrize(
    ("said", "read"),
    [
        ({"requests": ("50", "49")}, {"requests": Reading(50, 49)}),
        ({"requests": ("50", "-3")}, {"requests": Reading(50, 0)}),
        ({"requests": ("0", "0"), "tokens": ("many", "1"), "input-tokens": ("9" * 400, "1")}, {}),
        ({"tokens": ("900", "800"), "output-tokens": ("900", "800")}, {"output-tokens": Reading(900, 800)}),
        ({"tokens": ("900", "800")}, {"tokens": Reading(900, 800)}),
    ],
)
def test_headers_that_make_no_sense_or_repeat_another_are_left_out(said, read):
    headers = {
        f"anthropic-ratelimit-{kind}-{part}": value
        for kind, values in said.items()
        for part, value in zip(("limit", "remaining"), values, strict=True)
    }

    assert read_limits(headers) == read
