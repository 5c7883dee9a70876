"""Which runs get a workflow, and how long a batch rests between cycles."""

import pytest

from cotton.engine.settings import BatchSettings, Timing
from cotton.engine.states import LineState, Reason, Step
from cotton.engine.window import (
    MAX_FINISHING,
    WAVE,
    OpenRun,
    busy_pause,
    finishers,
    seconds_to_rest,
    to_start,
)

# One pack: two runs that need a call, one that has its results, and one that is parked.
WINDOW = [
    OpenRun(1, 1, Step.GENERATE, LineState.PENDING, started=False, advancing=False),
    OpenRun(2, 1, Step.JUDGE, LineState.PENDING, started=False, advancing=False),
    OpenRun(3, 1, Step.FINALIZE, LineState.PENDING, started=False, advancing=False),
    OpenRun(4, 1, Step.GENERATE, LineState.NEEDS_CREDENTIAL, started=False, advancing=False),
]


@pytest.mark.parametrize(
    ("settings", "reason", "worker_up", "started"),
    [
        ({}, None, True, [2, 3]),
        ({}, None, False, [3]),
        ({}, Reason.BUDGET, True, [3]),
        ({}, Reason.ERROR, True, []),
        ({"economy": True}, None, True, [3]),
        ({"model": "pseudo"}, None, False, [1, 2, 3]),
    ],
)
def test_a_leader_starts_only_if_it_can_make_its_call(settings, reason, worker_up, started):
    due = to_start(WINDOW, BatchSettings(**settings), reason, may_spend=not reason, worker_up=worker_up)
    assert due == started


@pytest.mark.parametrize(
    ("settings", "reason", "facts", "seconds"),
    [
        ({}, None, {}, 0.5),
        ({}, None, {"urgent": True}, 0.25),
        ({}, None, {"started": 9}, 0.5),
        ({}, None, {"started": 10}, 0.1),
        ({}, Reason.OUTAGE, {"started": 10}, 2),
        ({}, None, {"worker_up": False}, 2),
        ({"model": "pseudo"}, None, {"worker_up": False}, 0.5),
        ({}, Reason.OUTAGE, {}, 2),
        ({}, Reason.WAITING, {"quiet": True}, 5),
        ({}, Reason.QUOTA, {"quiet": True}, 60),
        ({"economy": True}, None, {"idle": True}, 10),
    ],
)
def test_a_batch_rests_longer_the_less_it_can_do(settings, reason, facts, seconds):
    facts = {"urgent": False, "worker_up": True, "quiet": False, "idle": False} | facts
    assert seconds_to_rest(BatchSettings(**settings), reason, **facts) == seconds


def ready(count, *, started):
    return [OpenRun(n, 1, Step.FINALIZE, LineState.PENDING, started, started) for n in range(count)]


def test_lines_that_only_finish_start_in_waves():
    assert len(finishers(ready(200, started=False))) == WAVE
    assert len(finishers(ready(MAX_FINISHING - 2, started=True) + ready(200, started=False))) == 2


@pytest.mark.parametrize(
    ("window", "started", "seconds"),
    [
        (WINDOW[:2], 0, None),
        (WINDOW[:2], 1, 0.05),
        (WINDOW, 0, 0.05),
        (ready(1_200, started=True), 0, 0.2),
        (ready(9_000, started=True), 0, 0.5),
    ],
)
def test_a_batch_on_the_move_cycles_as_often_as_its_window_allows(window, started, seconds):
    assert busy_pause(window, started, Timing()) == seconds


def test_a_batch_that_started_lines_lately_does_not_rest_yet():
    assert busy_pause([], 0, Timing()) is None
    assert busy_pause([], 0, Timing(), lately=True) == 0.05
