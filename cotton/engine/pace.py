"""How fast a batch is going, and how long it has left."""

from collections.abc import Sequence
from dataclasses import dataclass

SAMPLE_SECONDS = 10
# Long enough to even out the waves in which slow calls end.
SPAN_SECONDS = 120


@dataclass(frozen=True, slots=True)
class Pace:
    lines_per_second: float
    seconds_left: float

    def __str__(self) -> str:
        rate, unit = self.lines_per_second, "second"
        if rate < 1:
            rate, unit = 60 * rate, "minute"
        return f"{rate:,.1f} lines a {unit}, {_time(self.seconds_left)} left"


def _time(seconds: float) -> str:
    minutes = round(seconds / 60)
    if seconds < 60:
        return "under a minute"
    if minutes > 90:
        return f"about {minutes / 60:,.1f} hours"
    return "about a minute" if minutes == 1 else f"about {minutes} minutes"


def pace_of(samples: Sequence[tuple[float, int]], now: float) -> Pace | None:
    """From (seconds, lines left), oldest first. None unless lines have ended lately."""
    recent = [sample for sample in samples if now - sample[0] <= SPAN_SECONDS]
    # Lines that were added, and the wait for the first results, say nothing of the rate.
    for index in range(len(recent) - 1, 0, -1):
        if recent[index][1] > recent[index - 1][1]:
            recent = recent[index:]
            break
    while len(recent) > 2 and recent[0][1] == recent[1][1] == samples[0][1]:
        del recent[0]
    if len(recent) < 2:
        return None
    (began, then), (ended, left) = recent[0], recent[-1]
    if not left or left == then or now - ended > 3 * SAMPLE_SECONDS:
        return None
    rate = (then - left) / (ended - began)
    return Pace(rate, left / rate)


def together(paces: Sequence[Pace]) -> Pace | None:
    """Batches share the workers, so one that ends leaves its rate to the others."""
    if not paces:
        return None
    rate = sum(pace.lines_per_second for pace in paces)
    return Pace(rate, sum(pace.lines_per_second * pace.seconds_left for pace in paces) / rate)
