"""How calls wait on a worker for the account's limits."""

import asyncio

import pytest
from temporalio.testing import ActivityEnvironment

from activities.runtime.waiting_room import NoRoom, WaitingRoom
from cotton.engine.settings import Timing
from cotton.payloads import Answer
from tests.support.processes import eventually_async

TIMING = Timing(poll=0.02, lease=600)


class Account:
    def __init__(self):
        self.room, self.env = WaitingRoom(), ActivityEnvironment()
        self.refusal, self.attempts = NoRoom("wait", seconds=TIMING.poll), []

    def call(self, name, queue="bulk", timing=TIMING):
        async def attempt():
            self.attempts.append(name)
            return self.refusal or name

        async def wait():
            return await self.room.in_turn(queue, timing, attempt)

        return asyncio.create_task(self.env.run(wait))


async def test_only_the_first_of_each_queue_asks_and_the_rest_follow_in_order():
    account = Account()
    calls = [account.call("a"), account.call("b"), account.call("c"), account.call("z", queue="other")]
    await eventually_async(lambda: account.attempts.count("a") > 2)
    assert set(account.attempts) == {"a", "z"}

    account.refusal = None
    assert await asyncio.gather(*calls) == ["a", "b", "c", "z"]
    assert [name for name in account.attempts if name in "bc"] == ["b", "c"]


@pytest.mark.parametrize(
    ("refusal", "timing"),
    [
        (NoRoom("wait", seconds=60), TIMING),
        (NoRoom("wait", seconds=TIMING.poll), Timing(poll=TIMING.poll, lease=1e-9)),
        (Answer("wait", seconds=TIMING.poll), TIMING),
        (Answer("interrupted"), TIMING),
    ],
    ids=["a long wait", "past half a lease", "this pack's own wait", "a pause"],
)
async def test_other_answers_go_back_to_the_workflow(refusal, timing):
    account = Account()
    account.refusal = refusal
    assert await account.call("a", timing=timing) is refusal
    assert account.attempts == ["a"]


async def test_a_worker_that_is_stopping_begins_no_call():
    account = Account()
    calls = [account.call("a"), account.call("b")]
    await eventually_async(lambda: account.attempts)
    account.env.worker_shutdown()
    account.refusal = None
    assert await asyncio.gather(*calls) == [Answer("wait", seconds=TIMING.poll)] * 2
    assert "b" not in account.attempts
