"""What follows a turn. `next_step` is the table in docs/workflows.md.

A pack's settling asks it for every line of a call, since most of those have no workflow yet. A line's
workflow asks it about the same stored verdict and cost, and runs the activity that it names.
"""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal, assert_never

from cotton.engine.policy import Progress
from cotton.engine.states import Reason, Step

MAX_BAD_REPLIES = 3

# Why a call gave a line nothing.
Miss = Literal["refused", "rejected", "cut", "unusable", "transport"]


@dataclass(frozen=True, slots=True)
class Ceilings:
    max_turns: int
    line_budget_usd: Decimal

    def reached(self, turn: int, spent_usd: Decimal) -> Reason | None:
        """Why a failed turn is the last, if it is."""
        if turn >= self.max_turns:
            return Reason.MAX_TURNS
        return Reason.COST_CEILING if spent_usd >= self.line_budget_usd else None


@dataclass(frozen=True, slots=True)
class NewCandidate:
    """The turn has a candidate, and no verdict yet."""


@dataclass(frozen=True, slots=True)
class Decided:
    """The turn has its verdict, from the judge or from a check in code."""

    passed: bool
    spent_usd: Decimal
    ceilings: Ceilings


@dataclass(frozen=True, slots=True)
class Missed:
    """A call for `pack_size` lines gave this one nothing."""

    miss: Miss
    pack_size: int


@dataclass(frozen=True, slots=True)
class Ended:
    """No result will come for the turn."""

    reason: Reason | None


Outcome = NewCandidate | Decided | Missed | Ended


def next_step(progress: Progress, outcome: Outcome) -> Progress:
    """Where a run stands after this outcome. The first row that fits applies."""
    turn = progress.turn
    match outcome:
        case NewCandidate():
            return Progress(Step.JUDGE, turn)
        case Decided(passed=True):
            return Progress(Step.FINALIZE, turn)
        case Decided(_, spent_usd, ceilings) if ceiling := ceilings.reached(turn, spent_usd):
            return Progress(Step.FINALIZE, turn, ceiling)
        case Decided():
            return Progress(Step.GENERATE, turn + 1)
        case Missed("transport", pack_size):
            return _count_failure(progress, pack_size)
        case Missed("refused" | "rejected" | "cut", pack_size) if pack_size > 1:
            # A line takes the blame only once it stands alone.
            return replace(progress, pack_limit=_half(pack_size))
        case Missed("refused" | "rejected" as miss):
            return _blame(progress, Reason(miss))
        case Missed() if progress.bad_replies + 1 >= MAX_BAD_REPLIES:
            return _blame(progress, Reason.BAD_REPLY)
        case Missed():
            return _count_bad_reply(progress)
        case Ended(reason):
            return Progress(Step.FINALIZE, turn, reason)
        case _:
            assert_never(outcome)


def _half(pack_size: int) -> int:
    return (pack_size + 1) // 2


def _count_failure(progress: Progress, pack_size: int) -> Progress:
    # One dropped connection says nothing about the lines.
    limit = _half(pack_size) if progress.failures and not progress.doubted else progress.pack_limit
    return replace(progress, failures=progress.failures + 1, pack_limit=limit)


def _count_bad_reply(progress: Progress) -> Progress:
    bad_replies = progress.bad_replies + 1
    last_try = bad_replies == MAX_BAD_REPLIES - 1
    return replace(progress, bad_replies=bad_replies, pack_limit=1 if last_try else progress.pack_limit)


def _blame(progress: Progress, reason: Reason) -> Progress:
    ending = Reason.PIVOT_FAILED if progress.step is Step.PIVOT else reason
    return Progress(Step.FINALIZE, progress.turn, ending)


def after_miss(progress: Progress, miss: Miss, pack_size: int) -> Progress:
    return next_step(progress, Missed(miss, pack_size))


def after_rejection(progress: Progress, pack_size: int) -> Progress:
    """A whole pack is not split, nor a line blamed, until the provider has taken a control call."""
    if pack_size == 1:
        return replace(progress, ending=Reason.REJECTED, pack_limit=1)
    if progress.pack_limit is None:
        return replace(progress, ending=Reason.REJECTED)
    return after_miss(progress, "rejected", pack_size)


def after_control(progress: Progress, pack_size: int) -> Progress:
    """The provider took the request without its lines, so the fault lies among them."""
    rejected_alone = progress.pack_limit == 1
    return after_miss(replace(progress, ending=None), "rejected", 1 if rejected_alone else max(pack_size, 2))


def after_turn(turn: int, passed: bool, spent_usd: Decimal, ceilings: Ceilings) -> Progress:
    """For programs that import it."""
    return next_step(Progress(Step.JUDGE, turn), Decided(passed, spent_usd, ceilings))
