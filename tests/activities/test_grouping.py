"""Lines share a transaction, but never a fault or a wait."""

import asyncio

import pytest

from activities.runtime.grouping import BUSY_LINES, HELD_TRIES, Company, Grouped
from db.engine import runs
from db.locks import lock_project
from tests.support.engine import script


async def test_questions_that_arrive_together_share_a_call_and_one_left_out_goes_alone(database):
    calls = []

    async def double(conn, numbers, *, wait):
        calls.append((numbers, wait))
        return {n: 2 * n for n in numbers if wait or n != 2}

    assert await asyncio.gather(*map(Grouped(database, double), (1, 2, 3))) == [2, 4, 6]
    assert calls == [([1, 2, 3], False), *[([2], False)] * HELD_TRIES, ([2], True)]


async def test_questions_that_are_left_out_try_again_together(database):
    calls = []

    async def locked_at_first(conn, numbers, *, wait):
        calls.append((numbers, wait))
        return {n: 2 * n for n in numbers if n == 1 or len(calls) > 1}

    assert await asyncio.gather(*map(Grouped(database, locked_at_first), (1, 2, 3))) == [2, 4, 6]
    assert calls == [([1, 2, 3], False), ([2, 3], False)]


async def test_an_idle_worker_does_not_wait_out_a_busy_spell():
    async def double(numbers):
        return {n: 2 * n for n in numbers}

    company = Company(double, 0.01, busy_seconds=3600)
    await asyncio.gather(*map(company.join, range(BUSY_LINES)))
    assert await asyncio.wait_for(company.join(7), 60) == {7: 14}


async def test_a_fault_stays_with_its_own_question(database):
    async def invert(conn, numbers, *, wait):
        return {n: 1 / n for n in numbers}

    half, fault = await asyncio.gather(*map(Grouped(database, invert), (2, 0)), return_exceptions=True)
    assert half == 0.5 and isinstance(fault, ZeroDivisionError)


@pytest.mark.parametrize("whole_project", [False, True])
async def test_a_group_skips_what_is_locked(idle_engine, whole_project):
    batch = await idle_engine.register(script(2))
    first, second = [row[0] for row in await idle_engine.rows("SELECT id FROM runs ORDER BY id")]
    async with idle_engine.database.begin() as holder, idle_engine.database.begin() as conn:
        if whole_project:
            await lock_project(holder, batch.project_id, shared=False)
        else:
            await runs.get(holder, first, lock=True)
        locked = await runs.lock_all(conn, [first, second], wait=False)
    assert [run.id for run in locked] == ([] if whole_project else [second])
