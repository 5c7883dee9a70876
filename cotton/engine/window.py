"""Which of a batch's runs get a workflow next, and when to look again.

One run leads its pack: its calls carry the others along. Those start once their results are stored,
so each finishes in a single workflow task instead of polling for its pack.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from cotton.engine.settings import BatchSettings, Timing
from cotton.engine.states import LineState, Reason, Step

# Workflows that only have results to collect, at one time.
MAX_FINISHING = 100
# Started in one cycle. All at once they would keep step, and Temporal and the worker would take turns idling.
WAVE = 35
# With this many waiting to finish, more calls would only lengthen the queue.
MAX_READY = 400
# That is for up to so many calls in flight.
READY_SLOTS = 32
URGENT_LINES = 100
# After a cycle that started so many workflows, a full rest would leave the worker idle.
BUSY_STARTS = 10
# A cycle reads the whole window, so a wide one gets fewer.
ROWS_A_SECOND = 6_000
# A rough worst case for a pack's calls, used only to pace a batch near the end of its budget.
PACK_INPUT_TOKENS, PACK_OUTPUT_TOKENS = 16_000, 8_000


@dataclass(frozen=True, slots=True)
class OpenRun:
    """An open run in the window."""

    id: int
    pack: int
    step: Step
    state: LineState
    started: bool
    # Started, and heard from lately.
    advancing: bool
    # It has failed a turn, and waits for a new pack.
    gathering: bool = False

    @property
    def ready(self) -> bool:
        return self.step is Step.FINALIZE

    @property
    def parked(self) -> bool:
        return self.state is LineState.NEEDS_CREDENTIAL

    @property
    def needs_call(self) -> bool:
        return not (self.ready or self.parked or self.gathering)


@dataclass(frozen=True, slots=True)
class Window:
    runs: list[OpenRun]
    # Whether more runs wait to enter. Twins that wait for another run do not count.
    backlog: bool

    @property
    def at_rest(self) -> bool:
        return not self.backlog and all(run.parked for run in self.runs)


def room_for_packs(
    window: Sequence[OpenRun], slots: int, settings: BatchSettings, left: Decimal | None
) -> int:
    """How many more packs may enter the window."""
    ready = sum(run.ready or settings.pseudo for run in window)
    # Slow calls bring their results much later, so more may wait before the calls stop.
    if ready >= MAX_READY * max(1, slots / READY_SLOTS):
        return 0
    if settings.pseudo:
        return max(1, (MAX_READY - ready) // settings.pack_size)
    if left is not None:
        # Otherwise the last money buys many candidates and no judgments.
        price = settings.prices[settings.model]
        pack = (PACK_INPUT_TOKENS * price.input + PACK_OUTPUT_TOKENS * price.output) / 1_000_000
        slots = min(slots, max(1, int(left / pack))) if pack else slots
    busy = {run.pack for run in window if run.needs_call}
    return max(0, slots - len(busy))


def finishers(window: Sequence[OpenRun], *, everyone: bool = False) -> list[int]:
    """Runs that need no call."""
    ready = [run for run in window if (run.ready or everyone) and not run.parked]
    room = MAX_FINISHING - sum(run.advancing for run in ready)
    return [run.id for run in ready if not run.started][: max(0, min(room, WAVE))]


def leaders(window: Sequence[OpenRun]) -> list[int]:
    """A waiting run of each pack that nobody is leading."""
    waiting = [run for run in window if run.needs_call]
    # Judging first finishes lines that are half paid for.
    waiting.sort(key=lambda run: run.step is not Step.JUDGE)
    led = {run.pack for run in waiting if run.advancing}
    first: dict[int, int] = {}
    for run in waiting:
        if run.pack not in led and not run.started:
            first.setdefault(run.pack, run.id)
    return list(first.values())


def to_start(
    window: Sequence[OpenRun],
    settings: BatchSettings,
    reason: Reason | None,
    *,
    may_spend: bool,
    worker_up: bool,
) -> list[int]:
    if reason is Reason.ERROR:
        return []
    if settings.pseudo:
        return finishers(window, everyone=may_spend)
    calling = may_spend and worker_up and not settings.economy
    return (leaders(window) if calling else []) + finishers(window)


def busy_pause(
    window: Sequence[OpenRun], started: int, timing: Timing, *, lately: bool = False
) -> float | None:
    """The seconds to the next cycle of a batch whose lines are on the move, or else None.

    Lines that were started `lately` may have results before a rest would be over.
    """
    if not (started or lately or any(run.ready and not run.parked for run in window)):
        return None
    return min(max(len(window) / ROWS_A_SECOND, timing.poll / 20), timing.poll / 2)


def seconds_to_rest(
    settings: BatchSettings,
    reason: Reason | None,
    *,
    urgent: bool,
    worker_up: bool,
    quiet: bool,
    idle: bool,
    started: int = 0,
) -> float:
    """Between two cycles. A quiet batch has stopped with nothing under way; an idle one's window is empty."""
    timing = settings.timing
    if settings.economy and (quiet or idle):
        return timing.economy_poll
    if quiet:
        return timing.lease / 3 if reason is Reason.WAITING else timing.parked_poll
    if reason is Reason.OUTAGE or not (worker_up or settings.pseudo):
        return 2 * timing.poll
    if urgent:
        return timing.poll / 4
    return timing.poll / 10 if started >= BUSY_STARTS else timing.poll / 2
