"""A budget that lets a batch finish, and a call that makes do with the end of one."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import ROUND_UP, Decimal

from cotton.engine.policy import plan_packs
from cotton.engine.settings import BatchSettings, Price
from cotton.engine.specs import RunSpec
from cotton.guidance.brief import Guide
from cotton_model.exchange import Prompt, PromptLine, Request
from cotton_model.prices import prices_for
from cotton_model.pricing import worst_case
from cotton_model.prompts import build_request, uncached
from cotton_model.tasks.judge import JUDGE
from cotton_model.tasks.translate import TRANSLATE

# For more retries and longer thinking than the estimate assumes. A budget is only a ceiling.
MARGIN = Decimal("1.5")
_CENT = Decimal("0.01")


def sufficient(cost_usd: Decimal, reservation_usd: Decimal) -> Decimal:
    """Even the last call is made only if its worst case fits."""
    return (cost_usd * MARGIN + reservation_usd).quantize(_CENT, ROUND_UP)


def largest_reservation(
    wanted: Sequence[RunSpec], settings: BatchSettings, guides: Mapping[str, Guide]
) -> Decimal:
    """The worst case of a call for the longest pack."""
    if settings.pseudo or not wanted:
        return Decimal(0)
    packs = plan_packs(wanted, settings.pack_size)
    pack = max(packs, key=lambda lines: sum(100 + len(line.entry.text) for line in lines))
    guide = max(guides.values(), key=lambda one: len(repr(one)), default=Guide())
    worst = []
    for task in (TRANSLATE, JUDGE):
        lines = tuple(
            task.example(PromptLine(one.entry, one.brief)) for one in pack[: task.pack_size(settings)]
        )
        model = task.model(settings)
        prompt = Prompt(
            task.name, model, task.effort(settings), "en-US", pack[0].locale, lines, guide, "plain"
        )
        price = prices_for([model], settings.prices)[model]
        worst.append(worst_case(build_request(prompt), price, economy=settings.economy))
    return max(worst)


def narrowed(request: Request, price: Price, left_usd: Decimal, longest_reply: int) -> Request | None:
    """The request with as much room for its reply as the money left covers. None if that is too little.

    Most of a call's cost is fixed, so this finishes more lines than smaller packs do. The cache is given
    up last, since a cache write raises the worst case but a warm prefix lowers the real cost.
    """
    if not price.output:
        return None
    for asked in (request, uncached(request)):
        for_input = worst_case(replace(asked, max_output_tokens=0), price, economy=False)
        room = min(asked.max_output_tokens, int((left_usd - for_input) * 1_000_000 / price.output))
        if room >= _least_room(request, longest_reply):
            return replace(asked, params={**asked.params, "max_tokens": room}, max_output_tokens=room)
    return None


def _least_room(request: Request, longest_reply: int) -> int:
    """A reply that is cut off is paid for in vain, so the room stays above the longest one so far."""
    answer = request.max_output_tokens - request.thinking_room
    # A judge's room is for two faults in every line, and most lines have none.
    answer //= 8 if request.task == JUDGE.name else 2
    thinking = min(request.thinking_room // 2, longest_reply or request.thinking_room)
    return max(answer + thinking, longest_reply * 5 // 4, 1)
