from dataclasses import replace

from cotton.engine.retries import Retry, regroup
from cotton.engine.states import LineState, Step
from cotton.engine.window import OpenRun, leaders

FIVE = [Retry(n, "de", "", 10) for n in range(5)]


def test_full_packs_go_and_the_rest_waits_only_while_more_may_come():
    assert regroup(FIVE, 2, {"de"}) == [[0, 1], [2, 3]]
    assert regroup(FIVE, 2, {"fr"}) == [[0, 1], [2, 3], [4]]
    assert regroup(FIVE, 5, {"de"}) == [[0, 1, 2, 3, 4]]


def test_they_go_once_no_other_has_joined_for_long():
    old = [replace(one, overdue=True) for one in FIVE[:2]]
    assert regroup(old, 20, {"de"}) == [[0, 1]]
    assert regroup([*old, FIVE[2]], 20, {"de"}) == []


def test_locales_and_frames_stay_apart_and_long_lines_fill_a_pack():
    mixed = [Retry(1, "de", "a", 9), Retry(2, "fr", "a", 9), Retry(3, "de", "b", 9), Retry(4, "de", "a", 9)]
    assert regroup(mixed, 20, ()) == [[1, 4], [2], [3]]
    assert regroup([Retry(n, "de", "", 7_000) for n in range(3)], 20, {"de"}) == [[0, 1]]


def test_a_gathering_run_leads_no_pack():
    gathering = OpenRun(1, 1, Step.GENERATE, LineState.DRAFT, True, True, gathering=True)
    assert leaders([gathering, OpenRun(2, 1, Step.JUDGE, LineState.PENDING, False, False)]) == [2]
    assert leaders([replace(gathering, started=False, advancing=False)]) == []
