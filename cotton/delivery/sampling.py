"""What a random sample of the machine's unreviewed lines shows, and whether that is enough for a release."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from cotton.statistics import size_needed, upper_bound

# The smallest sample that can show 5%.
DEFAULT_SIZE = 59
MAX_SIZE = 10_000
_ROUND_BOUNDS = (0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.001)


class Outcome(StrEnum):
    """What became of a drawn line."""

    WAITING = "waiting"
    APPROVED = "approved"
    MINOR = "minor"
    MAJOR = "major"
    # Changed by someone who did not say why. It counts as a major fault, so that silence never helps.
    UNMARKED = "unmarked"
    # It is no longer the line that was drawn, and no reviewer's word on it holds.
    REDONE = "redone"


def outcome_of(*, redone: bool, approved: bool, marks: Sequence[bool | None]) -> Outcome:
    """`marks` has, for each edit or send-back since the draw, whether it was for a major fault."""
    if redone:
        return Outcome.REDONE
    if any(marks):
        return Outcome.MAJOR
    if marks:
        return Outcome.UNMARKED if None in marks else Outcome.MINOR
    return Outcome.APPROVED if approved else Outcome.WAITING


@dataclass(frozen=True, slots=True)
class Population:
    # The lines that the sample was drawn from.
    drawn_from: int
    # The machine's unreviewed lines that were not among them, or were not as they are now.
    uncovered: int
    # Both kinds together, less those that have left the script.
    present: int
    # Those of the uncovered lines that no sample can take.
    stale: int = 0


@dataclass(frozen=True, slots=True)
class Tighter:
    """A bound that `more` lines would give, if none of them had a major fault."""

    bound: float
    more: int


@dataclass(frozen=True, slots=True)
class Standing:
    """`upper_bound` is one-sided at 95%. It is null until all lines are reviewed, and once one is redone."""

    size: int
    reviewed: int
    faults: int
    population: int
    upper_bound: float | None
    unmarked: int
    redone: int
    uncovered: int
    tighter: Tighter | None
    # Lines were added after review had begun.
    enlarged: bool
    # Only a new draw can speak for the lines as they are now.
    used_up: bool


def standing(outcomes: Sequence[Outcome], population: Population, *, enlarged: bool = False) -> Standing:
    counts, size = Counter(outcomes), len(outcomes)
    reviewed = size - counts[Outcome.WAITING] - counts[Outcome.REDONE]
    faults = counts[Outcome.MAJOR] + counts[Outcome.UNMARKED]
    bound = _bound(faults, size, population) if reviewed == size else None
    return Standing(
        size=size,
        reviewed=reviewed,
        faults=faults,
        population=population.drawn_from,
        upper_bound=bound,
        unmarked=counts[Outcome.UNMARKED],
        redone=counts[Outcome.REDONE],
        uncovered=population.uncovered,
        tighter=None if bound is None else _tighter(faults, size, population),
        enlarged=enlarged,
        used_up=Outcome.REDONE in counts or (bound is not None and _is_outgrown(faults, size, population)),
    )


def _bound(faults: int, size: int, population: Population) -> float:
    """It assumes the worst: that lines which came since the draw are faulty, and those that went sound."""
    most = upper_bound(faults, size) * population.drawn_from + population.uncovered
    return min(1.0, most / max(population.present, 1))


def _is_outgrown(faults: int, size: int, population: Population) -> bool:
    """A finished sample is somebody's work, so it is kept unless later lines show in its figure."""
    without_later = replace(population, uncovered=population.stale)
    return percent(_bound(faults, size, population)) != percent(_bound(faults, size, without_later))


def _tighter(faults: int, size: int, population: Population) -> Tighter | None:
    if population.uncovered:
        return None
    now = _bound(faults, size, population)
    # Below the rate that was seen, the next lines are unlikely to be as clean as the bound needs.
    target = next((bound for bound in _ROUND_BOUNDS if faults / size < bound < now), None)
    if target is None or not population.present:
        return None
    needed = size_needed(target * population.present / population.drawn_from, faults)
    return Tighter(target, needed - size) if needed <= min(population.present, MAX_SIZE) else None


def percent(bound: float) -> str:
    """Rounded up, so that the words never claim more than the number."""
    return f"{math.ceil(round(bound * 1000, 6)) / 10:g}%"


def describe(sample: Standing) -> str:
    if sample.redone:
        return (
            f"The sample no longer counts: {sample.redone:,} of its {sample.size:,} lines "
            "changed or left the script after the draw."
        )
    if sample.upper_bound is None:
        return f"{sample.reviewed:,} of {sample.size:,} reviewed. There is no bound until all are."
    lines = f"the {sample.population:,} unreviewed lines"
    if sample.uncovered:
        lines = f"{lines} and the {sample.uncovered:,} that the sample does not cover"
    told = [
        f"{sample.faults:,} of {sample.size:,} had a major fault: "
        f"at most {percent(sample.upper_bound)} of {lines} do, with 95% confidence."
    ]
    if sample.enlarged and sample.faults:
        told.append("The sample grew after review began, so the true confidence is somewhat lower.")
    if sample.unmarked:
        told.append(f"That counts {sample.unmarked:,} that nobody marked as major or minor.")
    if sample.uncovered:
        told.append("Lines that are new, redone or stale since the draw all count as faulty.")
    if tighter := sample.tighter:
        told.append(f"{tighter.more:,} more without one would show {percent(tighter.bound)}.")
    return " ".join(told)


def objection(sample: Standing | None, unreviewed: int, max_rate: float) -> str | None:
    """Why a locale with so many unreviewed machine lines does not meet the rate, if it does not."""
    if not unreviewed:
        return None
    if sample is None:
        return f"No sample was drawn of the machine's unreviewed lines ({unreviewed:,})."
    if sample.upper_bound is None:
        return describe(sample)
    return f"The limit is {max_rate * 100:g}%. {describe(sample)}" if sample.upper_bound > max_rate else None
