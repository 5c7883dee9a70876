"""Prices, costs and estimates, against the stand-in's own bill."""

from decimal import Decimal

import pytest

from cotton.engine.settings import DEFAULT_MODEL, BatchSettings, Limits, Price
from cotton.engine.specs import RunSpec
from cotton.entries import Entry
from cotton.errors import InputError
from cotton.guidance.brief import Guide
from cotton_model.estimate import THINKING_TOKENS, estimate
from cotton_model.exchange import PromptLine
from cotton_model.prices import prices_for
from cotton_model.pricing import cost, worst_case
from tests.cotton_model.packs import request

PRICE = prices_for([DEFAULT_MODEL], {})[DEFAULT_MODEL]
FREE = Price(input=0, output=0, cache_write_5m=0, cache_write_1h=0, cache_read=0)


def test_the_users_prices_extend_and_override_the_table():
    extra = {"llama": FREE, "claude-opus-5": FREE}
    prices = prices_for(["llama", "claude-opus-5", "claude-haiku-4-5-20251001", "pseudo"], extra)
    assert {model: price.output for model, price in prices.items()} == {
        "llama": 0,
        "claude-opus-5": 0,
        "claude-haiku-4-5-20251001": 5,
    }


def test_an_unpriced_model_is_refused_with_a_remedy():
    with pytest.raises(InputError, match=r"Did you mean claude-sonnet-5-5\?.*cotton.toml"):
        prices_for(["claude-sonet-5-5"], {})


async def test_cost_is_what_was_billed_and_the_second_call_reads_the_cache(standin, claude):
    first, second = [(await claude.send(request(), 10)).usage for _ in range(2)]
    assert first.cache_write_5m_tokens == second.cache_read_tokens > 0
    assert sum(cost(usage, PRICE, economy=False) for usage in (first, second)) == standin.billed_usd


async def test_the_reservation_covers_a_reply_that_fills_its_room(standin, claude):
    standin.thinking_tokens = 100_000
    reply = await claude.send(request(), 10)
    assert reply.stop == "cut"
    assert standin.billed_usd < worst_case(request(), PRICE, economy=False) < 2 * standin.billed_usd


def wanted(count, locales=("de",)):
    entries = [
        Entry(f"k{n}", "We sail at dawn. " * (1 + n % 7), n, scene=f"s{n // 20}") for n in range(count)
    ]
    return [RunSpec(0, 0, "script.csv", entry, locale, "") for locale in locales for entry in entries]


# The prefix is too short for Haiku 4.5 to cache.
@pytest.mark.parametrize("model", [DEFAULT_MODEL, "claude-haiku-4-5"])
async def test_the_estimate_is_close_to_the_bill(standin, claude, model):
    lines, standin.thinking_tokens = wanted(60), THINKING_TOKENS
    for task, size in (("translate", 20), ("judge", 10)):
        for start in range(0, len(lines), size):
            pack = [PromptLine(w.entry, candidate=w.entry.text if task == "judge" else None) for w in lines]
            await claude.send(request(task, pack[start : start + size], model=model), 10)
    expected = estimate(lines, BatchSettings(max_turns=1, model=model, judge_model=model), {})
    assert (expected.lines, expected.calls) == (60, len(standin.requests))
    assert standin.billed_usd <= expected.cost_usd < standin.billed_usd * Decimal("1.1")


def test_sampling_scales_to_the_whole_script():
    one, twelve = (estimate(wanted(2_000, ("de",) * n), BatchSettings(), {}) for n in (1, 12))
    assert twelve.cost_usd / one.cost_usd == pytest.approx(12, rel=Decimal("0.03"))
    assert twelve.seconds > one.seconds


def test_each_setting_moves_the_estimate_its_way():
    def usd(guides=None, **settings):
        return estimate(wanted(200), BatchSettings(**settings), guides or {}).cost_usd

    assert usd(model="pseudo") == 0 == estimate([], BatchSettings(), {}).cost_usd
    for cheaper in ({"economy": True}, {"max_turns": 1}, {"judge_model": "claude-haiku-5-5"}):
        assert usd(**cheaper) < usd()
    for dearer in ({"pivot": "fr"}, {"pack_size": 1}, {"guides": {"de": Guide("Be brief. " * 500)}}):
        assert usd(**dearer) > usd()


def test_only_a_limit_that_is_set_lengthens_the_estimate():
    lines = wanted(2_000)
    found, capped = (
        estimate(lines, BatchSettings(limits=one), {}) for one in (Limits(), Limits(concurrency=32))
    )
    assert found.seconds == 2_000 / 20 < capped.seconds
