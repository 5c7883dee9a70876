"""The cores that a worker's threads may use."""

import asyncio
import os
import subprocess
import sys
import threading

import pytest

from cotton import cores
from cotton.cores import every_core, is_crowded, one_core_when_crowded
from tests.support.processes import eventually_async
from tests.support.scheduling import needs_two_cores


@pytest.mark.parametrize(
    ("own", "idle", "crowded"),
    [(0.8, 0.4, True), (0.8, 1.2, False), (0.05, 0, False), (0.99, 0.1, False)],
    ids=["beside the servers", "cores to spare", "little to do", "fills its core"],
)
def test_only_a_busy_worker_on_a_busy_machine_is_crowded(own, idle, crowded):
    assert is_crowded(own, idle) is crowded


class Load:
    """Stands in for the machine's load, and counts the looks at it."""

    def __init__(self):
        self.crowded, self.looks = True, 0

    def __call__(self, own, idle):
        assert own >= 0
        self.looks += 1
        return self.crowded

    async def looked_at_twice(self):
        looks = self.looks
        await eventually_async(lambda: self.looks >= looks + 2)


@pytest.fixture
def load(monkeypatch):
    monkeypatch.setattr(cores, "is_crowded", found := Load())
    monkeypatch.setattr(cores, "LOOK_SECONDS", 0.01)
    monkeypatch.setattr(cores, "HOLD_SECONDS", 600)
    return found


def held():
    return len(os.sched_getaffinity(0)) == 1


@needs_two_cores
async def test_all_threads_share_one_core_and_get_theirs_back(load):
    allowed, done = os.sched_getaffinity(0), threading.Event()
    threads = earlier, later = [threading.Thread(target=done.wait, daemon=True) for _ in range(2)]
    earlier.start()
    async with one_core_when_crowded():
        await eventually_async(held)
        later.start()
        assert [os.sched_getaffinity(one.native_id) for one in threads] == [os.sched_getaffinity(0)] * 2
    assert [os.sched_getaffinity(one.native_id) for one in threads] == [allowed] * 2
    assert os.sched_getaffinity(0) == allowed
    done.set()


@needs_two_cores
async def test_a_worker_is_let_go_once_the_machine_has_room(load, monkeypatch):
    monkeypatch.setattr(cores, "HOLD_SECONDS", 0.2)
    async with one_core_when_crowded():
        await eventually_async(held)
        load.crowded = False
        await load.looked_at_twice()
        assert not held()


@needs_two_cores
async def test_a_program_that_is_started_meanwhile_gets_every_core(load, monkeypatch):
    monkeypatch.setattr(cores, "HOLD_SECONDS", 0.2)
    allowed, command = os.sched_getaffinity(0), "import os; print(len(os.sched_getaffinity(0)))"
    async with one_core_when_crowded():
        await eventually_async(held)
        with every_core():
            assert not held()
            await load.looked_at_twice()
            count = await asyncio.to_thread(subprocess.check_output, [sys.executable, "-c", command])
    assert int(count) == len(allowed)


@needs_two_cores
async def test_a_core_that_the_user_chooses_meanwhile_stays(load):
    allowed = os.sched_getaffinity(0)
    try:
        async with one_core_when_crowded():
            await eventually_async(held)
            chosen = allowed - os.sched_getaffinity(0)
            os.sched_setaffinity(0, chosen)
        assert os.sched_getaffinity(0) == chosen
    finally:
        os.sched_setaffinity(0, allowed)


@needs_two_cores
async def test_a_refusal_stops_neither_the_worker_nor_a_server(load, monkeypatch):
    refused = []

    def refuse(thread, wanted):
        refused.append(wanted)
        raise PermissionError

    monkeypatch.setattr(os, "sched_setaffinity", refuse)
    async with one_core_when_crowded():
        await eventually_async(lambda: refused)
        with every_core():
            assert not held()
