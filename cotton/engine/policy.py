"""The rules for turns, attempts and packs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from cotton.engine.specs import RunSpec
from cotton.engine.states import LineState, Reason, Step

MAX_ATTEMPTS = 3
MAX_BAD_REPLIES = 3
# About 4,000 tokens of source, which keeps a reply well inside its room.
MAX_PACK_BYTES = 16_000
MONEY_UNIT = Decimal("1e-10")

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
class Progress:
    """Where a run stands. The counts concern its present step."""

    step: Step
    turn: int = 1
    ending: Reason | None = None
    bad_replies: int = 0
    failures: int = 0
    pack_limit: int | None = None

    @property
    def doubted(self) -> bool:
        """Its request was rejected, and a control call has yet to show whether its lines were the cause."""
        return self.ending is Reason.REJECTED and self.step is not Step.FINALIZE


def after_turn(turn: int, passed: bool, spent_usd: Decimal, ceilings: Ceilings) -> Progress:
    if passed:
        return Progress(Step.FINALIZE, turn)
    if ending := ceilings.reached(turn, spent_usd):
        return Progress(Step.FINALIZE, turn, ending)
    return Progress(Step.GENERATE, turn + 1)


def after_miss(progress: Progress, miss: Miss, pack_size: int) -> Progress:
    """Splits a pack until the line at fault stands alone; only then does a line take the blame."""
    half = (pack_size + 1) // 2
    if miss == "transport":
        # One dropped connection says nothing about the lines.
        limit = half if progress.failures and not progress.doubted else progress.pack_limit
        return replace(progress, failures=progress.failures + 1, pack_limit=limit)
    if pack_size > 1 and miss != "unusable":
        return replace(progress, pack_limit=half)
    if miss in ("refused", "rejected"):
        return _end(progress, Reason(miss))
    bad_replies = progress.bad_replies + 1
    if bad_replies >= MAX_BAD_REPLIES:
        return _end(progress, Reason.BAD_REPLY)
    last_try = bad_replies == MAX_BAD_REPLIES - 1
    return replace(progress, bad_replies=bad_replies, pack_limit=1 if last_try else progress.pack_limit)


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


def _end(progress: Progress, reason: Reason) -> Progress:
    ending = Reason.PIVOT_FAILED if progress.step is Step.PIVOT else reason
    return Progress(Step.FINALIZE, progress.turn, ending)


def orphan_destination(attempts: int, step: Step, has_candidate: bool) -> LineState | None:
    """Where a draft goes when its attempt is over. None means another attempt."""
    if attempts < MAX_ATTEMPTS or step is Step.FINALIZE:
        return None
    return LineState.NEEDS_REVIEW if has_candidate else LineState.NEEDS_CREDENTIAL


def plan_packs(wanted: Iterable[RunSpec], pack_size: int) -> list[list[RunSpec]]:
    """Groups the lines of one scene and locale, in the order given."""
    scenes: dict[str, dict[tuple[str, str], list[RunSpec]]] = {}
    for line in wanted:
        scenes.setdefault(line.locale, {}).setdefault((line.file, line.entry.scene), []).append(line)
    packs: list[list[RunSpec]] = []
    for scene in (lines for by_scene in scenes.values() for lines in by_scene.values()):
        pack: list[RunSpec] = []
        size = 0
        for line in scene:
            weight = len(line.entry.text.encode())
            if not pack or len(pack) == pack_size or size + weight > MAX_PACK_BYTES:
                pack, size = [], 0
                packs.append(pack)
            pack.append(line)
            size += weight
    return packs


def fill_call(waiting: Sequence[Progress], size: int) -> list[int]:
    """The indexes of the runs that share the next call: the first, and all others that splits allow."""
    chosen: list[int] = []
    for index, progress in enumerate(waiting):
        limit = min(size, progress.pack_limit or size)
        if len(chosen) < limit and progress.doubted == waiting[0].doubted:
            chosen.append(index)
            size = limit
    return chosen


def split_cost(cost: Decimal, weights: Sequence[int]) -> list[Decimal]:
    """Shares in proportion to the weights that add up to the cost exactly."""
    units, total = int(cost / MONEY_UNIT), sum(weights)
    shares = [units * weight // total for weight in weights]
    shares[0] += units - sum(shares)
    return [share * MONEY_UNIT for share in shares]
