"""`--economy` on real servers: nothing is paid for twice, and budget, pause and cancel hold."""

import asyncio
import threading
from collections import Counter
from decimal import Decimal

import pytest

from activities.economy import submit as economy_submit
from activities.economy.collect import Collector
from cotton_model.claude import Claude
from tests.support.engine import QUICK, script
from tests.support.processes import DUMMY_KEY, eventually_async

ECONOMY = {"economy": True, "timing": QUICK}
NEW_KEY = "another-dummy-key"


def paid(standin):
    """How often each task was billed for each line."""
    return Counter((r.kind, source) for r in standin.requests if r.usage for source in r.sources)


def assert_paid_once(standin, batch, lines):
    assert (batch.state, batch.reserved_usd, batch.uncertain_usd) == ("finished", 0, 0)
    assert list(paid(standin).values()) == [1] * 2 * lines
    assert batch.spent_usd == standin.billed_usd


async def submitted(engine, count=1):
    statement = "SELECT count(provider_id) >= :count FROM submissions"
    await eventually_async(lambda: engine.value(statement, count=count))


class Exchange:
    """The two halves of the activity, for tests that choose what happens between them."""

    def __init__(self, engine, batch, claude):
        self.engine, self.batch, self.claude = engine, batch, claude

    async def submit(self):
        return await economy_submit.submit(
            self.engine.database, self.claude, self.batch.account, self.batch.id
        )

    async def collect(self):
        return await Collector(self.engine.database, self.claude, self.batch.account, self.batch).collect()

    async def let_time_pass(self):
        await self.engine.execute("UPDATE submissions SET created_at = created_at - interval '10 minutes'")
        await self.engine.execute("UPDATE batches SET not_before = NULL")

    async def finish(self):
        while await self.submit() or await self.collect():
            pass
        return await self.engine.batch(self.batch)


@pytest.fixture
async def exchange(idle_engine, standin):
    claude = Claude(DUMMY_KEY, standin.url)
    yield Exchange(idle_engine, await idle_engine.register(script(3), **ECONOMY), claude)
    await claude.close()


async def assert_all_judged_and_paid_once(exchange, standin):
    batch = await exchange.finish()
    assert await exchange.engine.value("SELECT count(*) FROM judgments WHERE passed") == 3
    assert list(paid(standin).values()) == [1] * 6
    assert (batch.spent_usd, batch.reserved_usd, batch.uncertain_usd) == (standin.billed_usd, 0, 0)


async def test_every_turn_goes_through_message_batches_before_a_line_workflow_starts(engine, standin):
    standin.batches.hold = True
    standin.translate = lambda line, task: f"Das Tor {line['source'].split()[-3]}{'!' * ('critique' in line)}"
    standin.judge = lambda line, task: {"gates": {"meaning": line["translation"] != "Das Tor 2"}}

    batch = await engine.start(script(12, scene_size=6), pack_size=6, judge_pack_size=4, **ECONOMY)
    await submitted(engine)
    assert await engine.value("SELECT count(workflow_id) FROM runs") == 0
    standin.batches.hold = False
    batch = await engine.rest(batch)

    lines = await engine.lines()
    assert await engine.states() == {"translated": 12}
    assert (lines["line2"].text, lines["line2"].turns, lines["line7"].text) == ("Das Tor 2!", 2, "Das Tor 7")
    assert [len(held.items) for held in standin.batches.created] == [2, 4, 1, 1]
    assert all(request.batch for request in standin.requests)
    assert batch.spent_usd == standin.billed_usd == await engine.value("SELECT sum(cost_usd) FROM runs")


async def test_one_call_fills_the_cache_before_a_large_batch_fans_out(exchange, standin):
    exchange.batch = await exchange.engine.register(script(120), file="large", **ECONOMY)
    await exchange.finish()

    assert [len(held.items) for held in standin.batches.created] == [1, 6, 11]
    writers = [request.kind for request in standin.requests if not request.usage["cache_read_input_tokens"]]
    assert writers == ["translate", "judge"]


@pytest.mark.parametrize("fault", ["reset", "html"])
async def test_a_lost_reply_is_found_among_other_peoples_batches(exchange, standin, fault):
    standin.batches.hold = True
    standin.batches.create_faults.append(fault)
    assert not await exchange.submit()
    (ours,) = standin.batches.created
    params = next(iter(ours.items.values())).body
    standin.batches.add(DUMMY_KEY, [{"custom_id": "theirs", "params": params}]).results = {
        "theirs": {"type": "expired"}
    }

    await exchange.let_time_pass()
    assert not await exchange.collect() and not await exchange.submit()
    standin.batches.hold = False
    standin.batches.read_faults.extend(["server_error", "empty_object"])
    assert not await exchange.collect() and not await exchange.collect()

    await assert_all_judged_and_paid_once(exchange, standin)


async def test_a_crash_before_the_providers_id_is_stored_pays_once(exchange, standin):
    crashed = threading.Event()
    standin.batches.on_create = lambda held: crashed.wait(60)
    submitting = asyncio.create_task(exchange.submit())
    await eventually_async(lambda: standin.batches.created)
    submitting.cancel()
    await asyncio.wait([submitting])
    crashed.set()

    assert await exchange.engine.value("SELECT provider_id FROM submissions") is None
    await assert_all_judged_and_paid_once(exchange, standin)


async def test_a_submission_that_never_arrived_goes_again_once_that_is_certain(exchange, standin):
    standin.batches.create_faults.append("bad_gateway")
    assert not await exchange.submit() and not await exchange.collect()
    assert (await exchange.engine.batch(exchange.batch)).reserved_usd > 0

    await exchange.let_time_pass()
    await assert_all_judged_and_paid_once(exchange, standin)


async def test_two_workers_store_each_result_once(exchange, standin):
    assert sorted(await asyncio.gather(exchange.submit(), exchange.submit())) == [False, True]
    await asyncio.gather(exchange.collect(), exchange.collect())
    await assert_all_judged_and_paid_once(exchange, standin)


async def test_expired_and_errored_items_go_again_for_nothing(exchange, standin):
    standin.fail_next("expired", "server_error", None, "expired")
    await assert_all_judged_and_paid_once(exchange, standin)
    assert len(standin.batches.created) == 5


async def test_a_batch_that_the_provider_has_lost_stays_as_uncertain_spending(exchange, standin):
    assert await exchange.submit()
    standin.batches.created[0].key = "another workspace"
    batch = await exchange.finish()
    assert batch.uncertain_usd == await exchange.engine.value("SELECT reserved_usd FROM calls ORDER BY id")
    assert await exchange.engine.value("SELECT count(*) FROM judgments WHERE passed") == 3


async def test_a_server_without_message_batches_pauses_the_batch(exchange, standin):
    standin.batches.create_faults.append("unknown_model")
    batch = await exchange.finish()
    assert (batch.state, batch.reason, batch.reserved_usd) == ("paused", "config", 0)
    assert "--economy" in batch.error


async def test_a_line_that_always_errors_is_set_aside_until_a_resume(engine, standin):
    entries = script(2)
    standin.intercept = lambda request: "server_error" if entries[0].text in request.sources else None

    batch = await engine.run(entries, **ECONOMY)

    assert (batch.state, batch.reason) == ("paused", "attempts_exhausted")
    assert await engine.states() == {"translated": 1, "needs_credential": 1}
    standin.intercept = lambda request: None
    await engine.control.resume(batch.id, actor="test")
    assert_paid_once(standin, await engine.rest(batch), 2)


async def test_quota_pauses_the_account_whether_a_submission_or_an_item_meets_it(engine, standin):
    standin.batches.create_faults.append("no_credit")
    standin.fail_next("spend_cap")
    batch = await engine.start(script(3), **ECONOMY)

    for created in (0, 1):
        await engine.until(batch, "paused", "quota")
        assert await engine.states() == {"needs_credential": 3} and len(standin.batches.created) == created
        await engine.control.resume(batch.id, actor="test")

    assert_paid_once(standin, await engine.rest(batch), 3)


async def test_a_paused_batch_submits_nothing_when_another_reopens_its_account(exchange, standin):
    await exchange.engine.execute("UPDATE batches SET state = 'paused', reason = 'quota'")

    assert not await exchange.submit() and not standin.batches.created


async def test_a_replaced_key_collects_what_the_old_one_submitted(engine, standin):
    standin.batches.hold = True
    batch = await engine.start(script(3), **ECONOMY)
    await submitted(engine)
    standin.bad_keys.add(DUMMY_KEY)
    await engine.until(batch, "paused", "auth")

    # Keys of one workspace see the same batches.
    (held,) = standin.batches.created
    held.key, standin.batches.hold = NEW_KEY, False
    for request in held.items.values():
        request.key = NEW_KEY
    await engine.stop_workers()
    await engine.start_worker(NEW_KEY)
    await engine.control.resume(batch.id, actor="test", account=engine.environment(NEW_KEY).account)

    assert_paid_once(standin, await engine.rest(batch), 3)


async def test_the_budget_holds(engine, standin):
    standin.thinking_tokens = 1_500

    batch = await engine.run(script(12, scene_size=3), pack_size=3, budget="0.06", **ECONOMY)

    assert (batch.state, batch.reason) == ("paused", "budget")
    assert Decimal("0.03") < standin.billed_usd == batch.spent_usd <= Decimal("0.06")
    await engine.control.resume(batch.id, actor="test", budget_usd=Decimal(5))
    assert_paid_once(standin, await engine.rest(batch), 12)


@pytest.mark.parametrize("stop", ["pause", "cancel"])
async def test_stopping_recalls_what_is_unanswered_and_keeps_the_rest(engine, standin, stop):
    standin.batches.hold, standin.batches.done_before_cancel = True, 1
    batch = await engine.start(script(6, scene_size=2), pack_size=2, **ECONOMY)
    await submitted(engine)

    await getattr(engine.control, stop)(batch.id, actor="test")
    await eventually_async(lambda: engine.value("SELECT count(ended_at) FROM submissions"))

    stopped = await engine.batch(batch)
    assert await engine.value("SELECT count(*) FROM candidates") == 2
    assert (len(standin.batches.created), stopped.reserved_usd) == (1, 0)
    assert stopped.spent_usd == standin.billed_usd > 0
    if stop == "pause":
        standin.batches.hold = False
        await engine.control.resume(batch.id, actor="test")
        assert_paid_once(standin, await engine.rest(batch), 6)


async def test_a_later_batch_collects_for_one_that_was_cancelled_with_no_worker_up(exchange, standin):
    engine = exchange.engine
    standin.batches.hold, standin.batches.done_before_cancel = True, 1
    assert await exchange.submit()
    await engine.control.cancel(exchange.batch.id, actor="test")

    batch = await engine.start(script(3))
    await engine.start_worker(batch_ids=[batch.id])

    assert (await engine.rest(batch, timeout=30)).state == "finished"
    assert await engine.states() == {"translated": 3} and list(paid(standin).values()) == [1] * 6


async def test_a_pivot_is_paid_for_once_for_all_locales(engine, standin):
    await engine.run(script(3), to=("de", "fr"), pivot="es", **ECONOMY)

    assert await engine.states() == {"translated": 6}
    assert sorted(request.task["target_locale"] for request in standin.asked("translate")) == [
        "de",
        "es",
        "fr",
    ]
