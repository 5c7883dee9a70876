"""The order in which a worker takes services' requests."""

import asyncio
from types import SimpleNamespace

import pytest

from activities.runtime import lanes
from activities.runtime.cycles import MOST_SLOWED, Cycles
from activities.runtime.lanes import ALONE, AT_ONCE, Lanes
from tests.support.processes import eventually_async


class Burst:
    """While its first request is being registered, twenty more have come."""

    def __init__(self):
        self.busy, self.looks, self.called = ALONE, 0, []
        self.lanes, self.go_on = Lanes(self._busy, self._call), asyncio.Event()

    async def _busy(self, project):
        self.looks += 1
        return self.busy

    async def _call(self, request):
        self.called.append(request)

    async def ask(self, project, request):
        return await self.lanes.enter(project, request, lambda: asyncio.sleep(0, request))


@pytest.fixture
async def burst(monkeypatch):
    monkeypatch.setattr(lanes, "MOST_HELD", 0)
    burst = Burst()
    first = asyncio.create_task(burst.lanes.enter("game", "first", burst.go_on.wait))
    await asyncio.sleep(0)
    assert [await burst.ask("game", str(n)) for n in range(20)] == [None] * 20
    yield burst
    burst.go_on.set()
    await first


async def test_another_project_passes_a_burst(burst):
    assert await burst.ask("other", "lone") == "lone"


async def test_a_burst_narrows_for_a_while_after_another_project_asks(burst, monkeypatch):
    monkeypatch.setattr(lanes, "OTHERS_SECONDS", 3600)
    await burst.ask("other", "lone")
    burst.busy, burst.looks = AT_ONCE - 3, 0
    await eventually_async(lambda: burst.looks >= 3)
    assert burst.called == ["0", "1"]

    monkeypatch.setattr(lanes, "OTHERS_SECONDS", 0)
    await eventually_async(lambda: len(burst.called) == 2 + ALONE - AT_ONCE)


async def test_requests_are_called_in_order_and_only_while_there_is_room(burst):
    burst.busy = ALONE - 3
    burst.looks = 0
    await eventually_async(lambda: burst.looks >= 3)
    assert burst.called == ["0", "1"]
    assert await burst.ask("game", "2") is None

    burst.go_on.set()
    assert await burst.ask("game", "0") == "0"

    await eventually_async(lambda: len(burst.called) == 4)
    assert burst.called == ["0", "1", "2", "3"]


async def test_a_request_that_never_comes_holds_up_no_other(burst, monkeypatch):
    monkeypatch.setattr(lanes, "CALL_SECONDS", 0)
    burst.busy = 0

    await eventually_async(lambda: len(burst.called) == 20)


async def test_nobody_is_called_while_the_burst_is_arriving_but_that_wait_has_an_end(burst, monkeypatch):
    monkeypatch.setattr(lanes, "ARRIVING_SECONDS", 3600)
    monkeypatch.setattr(lanes, "TAKE_IN_SECONDS", 3600)
    burst.busy = 0
    pair = asyncio.gather(burst.ask("pair", "one"), burst.ask("pair", "two"))
    assert await pair == ["one", None]
    await eventually_async(lambda: burst.called)
    assert burst.called == ["two"]

    monkeypatch.setattr(lanes, "TAKE_IN_SECONDS", 0)
    await eventually_async(lambda: "0" in burst.called)


def test_a_steady_stream_is_no_burst(monkeypatch):
    lane, clock = lanes._Lane(opened_at=0), SimpleNamespace(monotonic=lambda: 1)
    monkeypatch.setattr(lanes, "time", clock)

    lane.joined_at.extend([0.6, 0.73, 0.86, 0.99])
    assert not lane.is_taking_in()
    lane.joined_at.append(1)
    assert lane.is_taking_in()


async def test_a_held_request_goes_on_in_its_turn_without_a_signal(burst, monkeypatch):
    monkeypatch.setattr(lanes, "MOST_HELD", 1)
    monkeypatch.setattr(lanes, "HOLD_SECONDS", 3600)
    held = asyncio.create_task(burst.ask("game", "held"))
    burst.go_on.set()
    burst.busy, burst.looks = ALONE - 20, 0
    await eventually_async(lambda: len(burst.called) == 20)
    assert not held.done()

    burst.busy = 0
    assert await held == "held" and "held" not in burst.called


async def test_only_so_many_are_held_and_one_that_is_let_go_keeps_its_place(burst, monkeypatch):
    monkeypatch.setattr(lanes, "HOLD_SECONDS", 3600)
    monkeypatch.setattr(lanes, "MOST_HELD", 1)
    held = asyncio.create_task(burst.ask("game", "held"))
    await asyncio.sleep(0)
    assert await burst.ask("game", "last") is None

    held.cancel()
    await asyncio.wait([held])
    burst.busy = 0
    await eventually_async(lambda: len(burst.called) == 22)
    assert burst.called[-2:] == ["held", "last"]


def test_small_batches_share_their_cycles():
    cycles = Cycles()

    assert [cycles.crowd(n, running=True) for n in (1, 1, 2, 3)] == [1, 1, 2, 3]
    assert (cycles.crowd(3, running=False), cycles.crowd(1, running=True)) == (1, 2)
    assert max(cycles.crowd(n, running=True) for n in range(200)) == MOST_SLOWED
