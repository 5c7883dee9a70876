"""Where a run stands, and the rules for attempts and packs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from cotton.engine.specs import RunSpec
from cotton.engine.states import LineState, Reason, Step

MAX_ATTEMPTS = 3
# About 4,000 tokens of source, which keeps a reply well inside its room.
MAX_PACK_BYTES = 16_000
MONEY_UNIT = Decimal("1e-10")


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
