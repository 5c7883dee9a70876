import math

import pytest

from cotton.statistics import interval, size_needed, upper_bound


@pytest.mark.parametrize("size", [1, 20, 59, 600_000])
def test_with_no_fault_the_bound_has_a_closed_form(size):
    assert upper_bound(0, size) == pytest.approx(1 - 0.05 ** (1 / size))


@pytest.mark.parametrize(("count", "size"), [(1, 93), (3, 10), (9, 10), (40, 300)])
def test_at_the_bound_so_few_are_seen_one_time_in_twenty(count, size):
    rate = upper_bound(count, size)
    chance = sum(
        math.comb(size, seen) * rate**seen * (1 - rate) ** (size - seen) for seen in range(count + 1)
    )
    assert chance == pytest.approx(0.05)


@pytest.mark.parametrize(
    ("count", "size", "expected"),
    [
        (0, 0, (0, 1)),
        (0, 10, (0, 0.3085)),
        (5, 10, (0.1871, 0.8129)),
        (10, 10, (0.6915, 1)),
        (300_000, 600_000, (0.4987, 0.5013)),
    ],
)
def test_intervals(count, size, expected):
    assert interval(count, size) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("bound", "count", "size"), [(0.05, 0, 59), (0.05, 1, 93), (0.01, 0, 299), (0.99, 0, 1)]
)
def test_the_size_that_a_bound_needs(bound, count, size):
    assert size_needed(bound, count) == size


def test_impossible_questions_are_refused():
    with pytest.raises(ValueError, match="does not fit"):
        upper_bound(3, 2)
    with pytest.raises(ValueError, match="between 0 and 1"):
        size_needed(0)
