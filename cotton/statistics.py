"""Exact bounds on a rate, from a count in a random sample (Clopper and Pearson's method).

The usual normal approximation gives a bound of zero when no fault was seen, which is the commonest case here.
"""

from __future__ import annotations

import math
from bisect import bisect_left

CONFIDENCE = 0.95

_HALVINGS = 50
_NEGLIGIBLE = 1e-17


def upper_bound(count: int, size: int, confidence: float = CONFIDENCE) -> float:
    """The highest rate that seeing `count` in `size` leaves open, one-sided."""
    if not 0 <= count <= size:
        raise ValueError(f"a count of {count} does not fit a sample of {size}")
    if not 0.5 <= confidence < 1:
        raise ValueError(f"a confidence must be at least 0.5 and below 1, not {confidence}")
    if count == size:
        return 1.0
    low, high = count / size, 1.0
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        if middle < 1 and _chance_of_at_most(count, size, middle) > 1 - confidence:
            low = middle
        else:
            high = middle
    return high


def interval(count: int, size: int, confidence: float = CONFIDENCE) -> tuple[float, float]:
    """The lowest and highest rate that seeing `count` in `size` leaves open, two-sided."""
    each_side = (1 + confidence) / 2
    high = upper_bound(count, size, each_side)
    return 1 - upper_bound(size - count, size, each_side), high


def size_needed(bound: float, count: int = 0, confidence: float = CONFIDENCE) -> int:
    """The smallest sample in which seeing `count` gives an upper bound of `bound` or less."""
    if not 0 < bound < 1:
        raise ValueError(f"a bound must lie between 0 and 1, not {bound}")

    def is_enough(size: int) -> bool:
        return upper_bound(count, size, confidence) <= bound

    enough = count + 1
    while not is_enough(enough):
        enough *= 2
    return bisect_left(range(enough), True, lo=count + 1, key=is_enough)


def _chance_of_at_most(count: int, size: int, rate: float) -> float:
    """The binomial lower tail. For a rate above `count / size`, its terms shrink from `count` down."""
    ways = math.lgamma(size + 1) - math.lgamma(count + 1) - math.lgamma(size - count + 1)
    term = total = math.exp(ways + count * math.log(rate) + (size - count) * math.log1p(-rate))
    for seen in range(count, 0, -1):
        term *= seen * (1 - rate) / ((size - seen + 1) * rate)
        total += term
        if term <= total * _NEGLIGIBLE:
            break
    return total
