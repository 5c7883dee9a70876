"""Where a run stands, and the rules for attempts and packs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import compress
from operator import not_

from cotton.engine.specs import RunSpec
from cotton.engine.states import LineState, Reason, Step

MAX_ATTEMPTS = 3
# About 4,000 tokens of source, which keeps a reply well inside its room.
MAX_PACK_BYTES = 16_000
# The most packs that go one after another. A longer scene has several chains, which run side by side.
MAX_CHAIN = 5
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


def split_twins(wanted: Sequence[RunSpec], pivot: str | None) -> tuple[list[RunSpec], list[RunSpec]]:
    """The lines that are paid for, and the later twins of these."""
    first: dict[int, RunSpec] = {}
    follows = [bool(line.twins) and first.setdefault(line.twins, line) is not line for line in wanted]
    if pivot:
        # A line that is paid for waits for its own pivot, which must not wait in turn.
        paid = (line for line, later in zip(wanted, follows, strict=True) if not later)
        needed = {(line.file, line.entry.key) for line in paid if line.locale != pivot}
        follows = [
            later and not (line.locale == pivot and (line.file, line.entry.key) in needed)
            for line, later in zip(wanted, follows, strict=True)
        ]
    return list(compress(wanted, map(not_, follows))), list(compress(wanted, follows))


def plan_packs(wanted: Iterable[RunSpec], pack_size: int) -> list[list[RunSpec]]:
    """Fills packs scene by scene, in the order given. A scene that fits in one pack is never divided."""
    locales: dict[str, dict[tuple[str, bool], dict[tuple[str, str], list[RunSpec]]]] = {}
    for line in wanted:
        # Lines that start with a twin's text go straight to the judge.
        scenes = locales.setdefault(line.locale, {}).setdefault((line.frame, bool(line.brief.twin)), {})
        scenes.setdefault(_scene(line), []).append(line)
    alike = (scenes for frames in locales.values() for scenes in frames.values())
    return [pack for scenes in alike for pack in _fill(scenes.values(), pack_size)]


def _fill(scenes: Iterable[list[RunSpec]], pack_size: int) -> list[list[RunSpec]]:
    def fits(lines: int, size: int) -> bool:
        return lines <= pack_size and size <= MAX_PACK_BYTES

    packs: list[list[RunSpec]] = []
    held = 0
    for scene in scenes:
        weights = [len(line.entry.text.encode()) for line in scene]
        whole = fits(len(scene), sum(weights))
        parts = (
            [(scene, sum(weights))] if whole else [([one], n) for one, n in zip(scene, weights, strict=True)]
        )
        for lines, size in parts:
            if not packs or not fits(len(packs[-1]) + len(lines), held + size):
                packs.append([])
                held = 0
            packs[-1] += lines
            held += size
    return packs


def _scene(line: RunSpec) -> tuple[str, str]:
    return line.file, line.entry.scene


def chain_links(packs: Sequence[Sequence[RunSpec]]) -> list[bool]:
    """For each pack, whether it waits for the translations of the one before, whose scene it continues."""
    links: list[bool] = []
    length, last = 0, None
    for pack in packs:
        first = pack[0]
        continues = last is not None and (last.locale, _scene(last)) == (first.locale, _scene(first))
        links.append(continues and length < MAX_CHAIN)
        length, last = length + 1 if links[-1] else 1, pack[-1]
    return links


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
