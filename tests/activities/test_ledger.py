"""The order in which a worker claims and settles calls."""

import asyncio

from activities.runtime.ledger import Ledger
from tests.support.processes import eventually_async


async def test_a_project_whose_calls_are_held_up_leaves_room_for_another(database):
    ledger, go_on, entered = Ledger(database), asyncio.Event(), []

    async def settle(project_id):
        async with ledger.transaction(project_id):
            entered.append(project_id)
            await go_on.wait()

    tasks = [asyncio.create_task(settle(project_id)) for project_id in (*[1] * 10, 2, 3)]
    await eventually_async(lambda: len(entered) >= 3)
    assert sorted(entered) == [1, 1, 2]

    go_on.set()
    await asyncio.gather(*tasks)
    await ledger.close()
    assert len(entered) == 12
