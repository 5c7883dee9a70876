"""The rate and the time left."""

import pytest

from cotton.engine.pace import Pace, pace_of, together


@pytest.mark.parametrize(
    ("samples", "now", "pace"),
    [
        ([], 0, None),
        ([(0, 900), (10, 900)], 10, None),
        ([(0, 900), (10, 800), (20, 700)], 20, Pace(10, 70)),
        # The wait for the first results is left out, and a later standstill is not.
        ([(0, 900), (10, 900), (20, 900), (30, 800)], 30, Pace(10, 80)),
        ([(0, 900), (10, 800), (20, 800)], 20, Pace(5, 160)),
        # Lines were added.
        ([(0, 100), (10, 900), (20, 800)], 20, Pace(10, 80)),
        # Only the last two minutes count.
        ([(0, 9_000), (200, 900), (210, 800)], 210, Pace(10, 80)),
        # The worker has gone.
        ([(0, 900), (10, 800)], 60, None),
        ([(0, 900), (10, 0)], 10, None),
    ],
)
def test_the_rate_is_that_of_late(samples, now, pace):
    assert pace_of(samples, now) == pace


def test_batches_add_up():
    assert together([Pace(10, 10), Pace(10, 90)]) == Pace(20, 50) and together([]) is None


@pytest.mark.parametrize(
    ("pace", "words"),
    [
        (Pace(24.96, 24_000), "25.0 lines a second, about 6.7 hours left"),
        (Pace(0.5, 600), "30.0 lines a minute, about 10 minutes left"),
        (Pace(2, 70), "2.0 lines a second, about a minute left"),
        (Pace(2, 5), "2.0 lines a second, under a minute left"),
    ],
)
def test_it_is_said_in_words(pace, words):
    assert str(pace) == words
