"""What a project's own calls say about its next ones."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

# Assumed until the project has made enough calls.
THINKING_TOKENS = 500
RETRIED = 0.1
_FEWEST_CALLS, _FEWEST_LINES = 3, 50


class PastCall(NamedTuple):
    task: str
    model: str
    effort: str
    # None if it was not recorded.
    thinking_tokens: int | None
    # The lines that it carried in their first turn, and in a later one.
    first: int = 0
    again: int = 0


@dataclass(frozen=True, slots=True)
class Experience:
    # Tokens a call, by task, model and effort.
    thinking: Mapping[tuple[str, str, str], float] = field(default_factory=dict)
    # Further turns for each line, by the model that translates.
    retried: Mapping[str, float] = field(default_factory=dict)

    def thinking_of(self, task: str, model: str, effort: str) -> float:
        return self.thinking.get((task, model, effort), THINKING_TOKENS)

    def retries_of(self, model: str, max_turns: int) -> float:
        return min(self.retried.get(model, RETRIED), max_turns - 1)


def learn(calls: Iterable[PastCall]) -> Experience:
    thought: defaultdict[tuple[str, str, str], list[int]] = defaultdict(list)
    first: defaultdict[str, int] = defaultdict(int)
    again: defaultdict[str, int] = defaultdict(int)
    for call in calls:
        if call.thinking_tokens is not None:
            thought[call.task, call.model, call.effort].append(call.thinking_tokens)
        first[call.model] += call.first
        again[call.model] += call.again
    return Experience(
        {kind: fmean(tokens) for kind, tokens in thought.items() if len(tokens) >= _FEWEST_CALLS},
        {model: again[model] / lines for model, lines in first.items() if lines >= _FEWEST_LINES},
    )
