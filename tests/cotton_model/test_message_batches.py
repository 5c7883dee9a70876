"""The client's side of the Message Batches API."""

from datetime import UTC, datetime, timedelta

from cotton.engine.settings import DEFAULT_MODEL
from cotton_model.exchange import Fault
from cotton_model.prices import prices_for
from cotton_model.pricing import cost, worst_case
from tests.cotton_model.packs import request
from tests.support.standin_faults import Raw

PRICE = prices_for([DEFAULT_MODEL], {})[DEFAULT_MODEL]
ASK = request(economy=True)


async def test_each_item_has_its_own_outcome_at_half_price(standin, claude):
    standin.fail_next(None, None, "expired", "no_credit", "bad_request", "server_error")
    batch_id = await claude.submit(dict.fromkeys("abcdef", ASK), 10)
    items = await claude.results(await claude.look_up(batch_id, 10), 10)
    outcomes = [items[name].outcome("translate", 3) for name in "abdef"]
    assert [name for name, item in items.items() if item.unanswered] == ["c"]
    replies, failures = outcomes[:2], outcomes[2:]
    assert [failure.fault for failure in failures] == [
        Fault.QUOTA,
        Fault.REJECTED,
        Fault.TRANSPORT,
    ]
    assert not any(failure.maybe_billed for failure in failures)
    assert replies[0].usage.cache_write_1h_tokens > 0
    costs = [cost(reply.usage, PRICE, economy=True) for reply in replies]
    assert sum(costs) == standin.billed_usd and max(costs) < worst_case(ASK, PRICE, economy=True)


async def test_only_a_clear_refusal_rules_out_that_a_batch_was_created(standin, claude):
    doubtful = {"no_credit": False, "rate_limit": False, "bad_gateway": True, "reset": True, "html": True}
    standin.batches.create_faults.extend(doubtful)
    assert {name: (await claude.submit({"a": ASK}, 10)).maybe_billed for name in doubtful} == doubtful
    assert len(standin.batches.created) == 2


async def test_a_listing_follows_its_pages_back_to_the_moment_asked_for(standin, claude):
    standin.batches.hold = True
    await claude.submit({"old": ASK}, 10)
    (old,) = standin.batches.created
    old.created_at -= timedelta(days=2)
    for _ in range(120):
        standin.batches.add(old.key, [{"custom_id": "new", "params": ASK.params}])
    yesterday = datetime.now(UTC) - timedelta(days=1)
    assert len(await claude.created_since(yesterday, 10)) == 120
    standin.batches.read_faults.extend([None, "empty_object"])
    assert (await claude.created_since(yesterday, 10)).fault is Fault.TRANSPORT


async def test_results_that_stop_short_are_not_taken_for_all_of_them(standin, claude):
    batch = await claude.look_up(await claude.submit({"a": ASK, "b": ASK}, 10), 10)
    half = Raw(200, b'{"custom_id": "a", "result": {"type": "expired"}}\n')
    for fault in (half, "cut_connection", "html"):
        standin.batches.read_faults.append(fault)
        assert (await claude.results(batch, 10)).fault is Fault.TRANSPORT
