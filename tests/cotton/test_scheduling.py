"""The scheduling policy of a worker's threads."""

import os

from cotton.loop import run
from tests.support.scheduling import in_a_thread, needs_policies

pytestmark = needs_policies


def policies_during_and_after(before):
    async def policy():
        return in_a_thread(lambda: os.sched_getscheduler(0))

    def work():
        if os.sched_getscheduler(0) != before:
            os.sched_setscheduler(0, before, os.sched_param(0))
        return run(policy()), os.sched_getscheduler(0)

    return in_a_thread(work)


def test_a_loop_and_its_threads_run_as_batch_work():
    assert policies_during_and_after(os.SCHED_OTHER) == (os.SCHED_BATCH, os.SCHED_OTHER)


def test_a_policy_that_the_user_chose_stays():
    assert policies_during_and_after(os.SCHED_IDLE) == (os.SCHED_IDLE, os.SCHED_IDLE)


def test_a_refusal_stops_nothing(monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "sched_setscheduler", refuse)
    assert policies_during_and_after(os.SCHED_OTHER) == (os.SCHED_OTHER, os.SCHED_OTHER)
