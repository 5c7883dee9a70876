"""What a random sample of the machine's unreviewed lines shows, and whether that is enough for a release."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from cotton.statistics import CONFIDENCE, size_needed, upper_bound

# The smallest sample that can show 5%.
DEFAULT_SIZE = 59
MAX_SIZE = 10_000
_ROUND_BOUNDS = (0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.001)
# The chance of a wrong bound that all further tries share. The first try has used up the 5%.
_SPARE = 0.0004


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
class Tries:
    """What had been seen when more lines were asked for."""

    # The sample's size before it last grew, if review had begun by then.
    grown_from: int = 0
    # Samples of the same lines that were set aside, from the first one with a fault.
    set_aside: int = 0


FIRST_TRY = Tries()


@dataclass(frozen=True, slots=True)
class Tighter:
    """A bound that `more` lines would give, if none of them had a major fault."""

    bound: float
    more: int


@dataclass(frozen=True, slots=True)
class SampleFigures:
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
    # Lines were drawn after a fault had been found, so the bound is wider.
    retried: bool = False


def figures_of(
    outcomes: Sequence[Outcome], population: Population, tries: Tries = FIRST_TRY
) -> SampleFigures:
    counts, size = Counter(outcomes), len(outcomes)
    reviewed = size - counts[Outcome.WAITING] - counts[Outcome.REDONE]
    faults = _faults(outcomes)
    retried = bool(tries.set_aside or _faults(outcomes[: tries.grown_from]))
    rate = upper_bound(faults, size, _confidence(faults, tries) if retried else CONFIDENCE)
    bound = _bound(rate, population) if reviewed == size else None
    return SampleFigures(
        size=size,
        reviewed=reviewed,
        faults=faults,
        population=population.drawn_from,
        upper_bound=bound,
        unmarked=counts[Outcome.UNMARKED],
        redone=counts[Outcome.REDONE],
        uncovered=population.uncovered,
        tighter=None if bound is None else _tighter(faults, size, bound, population, tries),
        enlarged=tries.grown_from > 0,
        used_up=Outcome.REDONE in counts or (bound is not None and _is_outgrown(rate, population)),
        retried=retried,
    )


def _faults(outcomes: Sequence[Outcome]) -> int:
    return sum(outcome in (Outcome.MAJOR, Outcome.UNMARKED) for outcome in outcomes)


def _confidence(faults: int, tries: Tries) -> float:
    """The level for a sample that grows from here, which holds whenever one chooses to stop.

    A bound for a given number of faults holds at all sizes at once, so growing while there is no fault is
    free. After that, each pair of sample and number of faults gets a share of the spare chance.
    """
    if not faults and not tries.set_aside:
        return CONFIDENCE
    return 1 - _SPARE * _share(tries.set_aside + 1) * _share(faults + 1 if tries.set_aside else faults)


def _share(place: int) -> float:
    """1/2, 1/6, 1/12 and so on, which add up to 1."""
    return 1 / (place * (place + 1))


def _bound(rate: float, population: Population) -> float:
    """It assumes the worst: that lines which came since the draw are faulty, and those that went sound."""
    most = rate * population.drawn_from + population.uncovered
    return min(1.0, most / max(population.present, 1))


def _is_outgrown(rate: float, population: Population) -> bool:
    """A finished sample is somebody's work, so it is kept unless later lines show in its figure."""
    without_later = replace(population, uncovered=population.stale)
    return percent(_bound(rate, population)) != percent(_bound(rate, without_later))


def _tighter(faults: int, size: int, now: float, population: Population, tries: Tries) -> Tighter | None:
    if population.uncovered:
        return None
    # Below the rate that was seen, the next lines are unlikely to be as clean as the bound needs.
    target = next((bound for bound in _ROUND_BOUNDS if faults / size < bound < now), None)
    if target is None or not population.present:
        return None
    rate = target * population.present / population.drawn_from
    needed = size_needed(rate, faults, _confidence(faults, tries))
    return Tighter(target, needed - size) if needed <= min(population.present, MAX_SIZE) else None


def set_aside(sample: SampleFigures, tries: Tries) -> int:
    """`Tries.set_aside` for the sample that replaces this one. Changed lines are a new question."""
    is_retry = not sample.used_up and (sample.faults or tries.set_aside)
    return tries.set_aside + 1 if is_retry else 0


def percent(bound: float) -> str:
    """Rounded up, so that the words never claim more than the number."""
    return f"{math.ceil(round(bound * 1000, 6)) / 10:g}%"


def describe(sample: SampleFigures) -> str:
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
    if sample.retried:
        told.append("The bound is wider because lines were drawn after a fault had been found.")
    if sample.unmarked:
        told.append(f"That counts {sample.unmarked:,} that nobody marked as major or minor.")
    if sample.uncovered:
        told.append("Lines that are new, redone or stale since the draw all count as faulty.")
    if tighter := sample.tighter:
        told.append(f"{tighter.more:,} more without one would show {percent(tighter.bound)}.")
    return " ".join(told)


def objection(sample: SampleFigures | None, unreviewed: int, max_rate: float) -> str | None:
    """Why a locale with so many unreviewed machine lines does not meet the rate, if it does not."""
    if not unreviewed:
        return None
    if sample is None:
        return f"No sample was drawn of the machine's unreviewed lines ({unreviewed:,})."
    if sample.upper_bound is None:
        return describe(sample)
    return f"The limit is {max_rate * 100:g}%. {describe(sample)}" if sample.upper_bound > max_rate else None
