"""What a batch is likely to cost and how long it may take, worked out without calling anything."""

import json
import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import ROUND_UP, Decimal
from typing import Any

from cotton.engine.experience import RETRIED as RETRIED
from cotton.engine.experience import THINKING_TOKENS as THINKING_TOKENS
from cotton.engine.experience import Experience
from cotton.engine.policy import plan_packs, split_twins
from cotton.engine.settings import BatchSettings
from cotton.engine.specs import RunSpec
from cotton.guidance.brief import Guide
from cotton_model.exchange import Prompt, PromptLine, Usage
from cotton_model.prices import cache_minimum, prices_for
from cotton_model.pricing import cost
from cotton_model.prompts import BYTES_PER_TOKEN, build_request, expected_reply_bytes
from cotton_model.tasks.base import ModelTask
from cotton_model.tasks.judge import JUDGE
from cotton_model.tasks.translate import TRANSLATE

# Given a prompt and its lines, adds what only the script can tell: neighbours, synopses, markup.
InContext = Callable[[Prompt, Sequence[RunSpec]], Prompt]

_SAMPLED_PACKS = 200
# For lines that come without their script.
_MARKUP = "plain"
_CONTEXT_TOKENS = 80
# A verdict with one finding, and the critique that is made of it.
_FAULT_TOKENS, _CRITIQUE_TOKENS = 70, 45
# The provider reports 30 to 98% for a message batch.
_ECONOMY_CACHE_HITS = 0.65
_ECONOMY_ROUND_SECONDS = 3_600
_OUTPUT_TOKENS_A_SECOND = 60
_LINES_A_SECOND = 20


@dataclass(frozen=True, slots=True)
class Estimate:
    lines: int
    calls: int
    cost_usd: Decimal
    seconds: float
    # The part of the cost that comes with each call, however little it asks.
    per_call_share: float = field(default=0, compare=False)


@dataclass(slots=True)
class _Load:
    """The calls of one task, and their tokens."""

    calls: float = 0
    prefix: float = 0
    asked: float = 0
    answered: float = 0
    # The part of `answered` that is thinking.
    thought: float = 0


def estimate(
    wanted: Sequence[RunSpec],
    settings: BatchSettings,
    guides: Mapping[str, Guide],
    tasks: Sequence[ModelTask[Any]] = (TRANSLATE, JUDGE),
    *,
    experience: Experience | None = None,
    in_context: InContext | None = None,
) -> Estimate:
    """For putting each of the lines through each of the tasks."""
    if settings.pseudo or not wanted:
        return Estimate(len(wanted), 0, Decimal(0), len(wanted) / _LINES_A_SECOND)
    paid, _ = split_twins(wanted, settings.pivot)
    packs = plan_packs(paid, settings.pack_size)
    work = [(task, its) for task in tasks if (its := _packs_for(task, packs))]
    if pivots := _pivot_packs(paid, settings):
        work += [(task, pivots) for task in tasks if task.reads_pivot]
    sizer = _Sizer(settings, guides, experience or Experience(), in_context)
    loads = [(sizer.load(task, its_packs), task.model(settings)) for task, its_packs in work]
    prefixes = len({repr(guides.get(locale, Guide())) for locale in {pack[0].locale for pack in packs}})
    total = sum((_cost(load, model, prefixes, settings) for load, model in loads), Decimal(0))
    empty = sum(_cost(_of_empty_calls(load), model, prefixes, settings) for load, model in loads)
    return Estimate(
        lines=len(wanted),
        calls=round(sum(load.calls for load, _ in loads)),
        cost_usd=total.quantize(Decimal("0.0001"), ROUND_UP),
        seconds=_seconds(len(wanted), [load for load, _ in loads], settings),
        per_call_share=float(empty / total) if total else 0,
    )


def estimate_prompts(
    prompts: Sequence[Prompt], settings: BatchSettings, experience: Experience | None = None
) -> Estimate:
    """For putting each of these prompts once."""
    lines = sum(len(prompt.lines) for prompt in prompts)
    if not lines:
        return Estimate(0, 0, Decimal(0), 0)
    groups: defaultdict[tuple[str, str, str], list[Prompt]] = defaultdict(list)
    for prompt in prompts:
        groups[prompt.model, prompt.task, prompt.target_locale].append(prompt)
    loads = [
        (_load_of_prompts(group, experience or Experience()), model) for (model, *_), group in groups.items()
    ]
    total = sum((_cost(load, model, 1, settings) for load, model in loads), Decimal(0))
    seconds = _seconds(0, [load for load, _ in loads], settings)
    return Estimate(lines, len(prompts), total.quantize(Decimal("0.0001"), ROUND_UP), seconds)


def _load_of_prompts(prompts: list[Prompt], experience: Experience) -> _Load:
    sample = random.Random(0).sample(prompts, min(len(prompts), _SAMPLED_PACKS))
    sizes = zip(*map(_tokens, sample), strict=True)
    prefix, asked, answered = (sum(tokens) * len(prompts) / len(sample) for tokens in sizes)
    first = prompts[0]
    thought = len(prompts) * experience.thinking_of(first.task, first.model, first.effort)
    return _Load(len(prompts), prefix, asked, answered + thought, thought)


def shares_by_file(wanted: Sequence[RunSpec], settings: BatchSettings, whole: Estimate) -> dict[str, float]:
    """Each file's part of the cost. Short lines share more of the calls' overhead for each word."""
    packs = plan_packs(split_twins(wanted, settings.pivot)[0], settings.pack_size)
    calls = [sum(_calls(task, len(pack), settings) for task in (TRANSLATE, JUDGE)) for pack in packs]
    all_calls, size = sum(calls), _size(packs)
    shares: defaultdict[str, float] = defaultdict(float)
    for pack, its_calls in zip(packs, calls, strict=True):
        for line in pack:
            shares[line.file] += whole.per_call_share * its_calls / all_calls / len(pack)
            shares[line.file] += (1 - whole.per_call_share) * _size([[line]]) / size
    return shares


def _packs_for(task: ModelTask[Any], packs: list[list[RunSpec]]) -> list[list[RunSpec]]:
    """An approved twin's text is only judged."""
    return [pack for pack in packs if task is JUDGE or not pack[0].brief.twin]


def _of_empty_calls(load: _Load) -> _Load:
    return _Load(load.calls, load.prefix, load.calls * _CONTEXT_TOKENS, load.thought)


def _calls(task: ModelTask[Any], lines: int, settings: BatchSettings) -> int:
    """For one pack's first turn."""
    return math.ceil(lines / task.pack_size(settings))


def _retry_calls(task: ModelTask[Any], lines: int, retried: float, settings: BatchSettings) -> float:
    """For one locale. Its failed lines gather in full packs, and the last of these is half empty."""
    some_fail = 1 - (1 - min(retried, 1)) ** lines
    return max(some_fail, lines * retried / task.pack_size(settings) + some_fail / 2)


def _pivot_packs(wanted: Sequence[RunSpec], settings: BatchSettings) -> list[list[RunSpec]]:
    """A segment's pivot is made once for all locales, so the locale with the most lines stands for them."""
    if settings.pivot is None:
        return []
    locales = Counter(line.locale for line in wanted if line.locale != settings.pivot)
    largest = max(locales, key=locales.__getitem__, default=None)
    return plan_packs([line for line in wanted if line.locale == largest], settings.pack_size)


@dataclass(frozen=True)
class _Sizer:
    settings: BatchSettings
    guides: Mapping[str, Guide]
    experience: Experience
    in_context: InContext | None

    def load(self, task: ModelTask[Any], packs: list[list[RunSpec]]) -> _Load:
        """Builds the requests of a sample of the packs, and scales up."""
        settings, size = self.settings, task.pack_size(self.settings)
        retried = self.experience.retries_of(settings.model, settings.max_turns)
        locales = Counter(line.locale for pack in packs for line in pack)
        calls = sum(_calls(task, len(pack), settings) for pack in packs)
        again = sum(_retry_calls(task, lines, retried, settings) for lines in locales.values())
        sample = random.Random(0).sample(packs, min(len(packs), _SAMPLED_PACKS))
        parts = [pack[start : start + size] for pack in sample for start in range(0, len(pack), size)]
        prefix, asked, answered = map(sum, zip(*(self._tokens(task, part) for part in parts), strict=True))
        scale = _size(packs) / _size(sample)
        retry_asked, retry_answered = self._retry(task, sample) if retried else (0, 0)
        retries = retried * locales.total()
        thought = (calls + again) * self.experience.thinking_of(
            task.name, task.model(settings), task.effort(settings)
        )
        return _Load(
            calls=calls + again,
            prefix=(calls + again) * prefix / len(parts),
            asked=scale * asked + retries * retry_asked + (0 if self.in_context else calls * _CONTEXT_TOKENS),
            answered=scale * answered + retries * retry_answered + thought,
            thought=thought,
        )

    def _retry(self, task: ModelTask[Any], sample: list[list[RunSpec]]) -> tuple[float, float]:
        """The tokens in and out that one retry adds. It comes with neighbours of its own."""
        sizes = [self._tokens(task, [pack[len(pack) // 2]]) for pack in sample]
        _, asked, answered = (sum(tokens) / len(sample) for tokens in zip(*sizes, strict=True))
        if task is JUDGE:
            return asked, answered + _FAULT_TOKENS
        # The failed candidate is about as long as the new one.
        return asked + answered + _CRITIQUE_TOKENS, answered

    def _tokens(self, task: ModelTask[Any], wanted: Sequence[RunSpec]) -> tuple[float, ...]:
        settings, locale = self.settings, wanted[0].locale
        lines = tuple(task.example(PromptLine(line.entry, line.brief)) for line in wanted)
        guide = self.guides.get(locale, Guide())
        prompt = Prompt(task.name, settings.model, settings.effort, "en-US", locale, lines, guide, _MARKUP)
        prompt = replace(prompt, verdict=settings.verdict)
        return _tokens(self.in_context(prompt, wanted) if self.in_context else prompt)


def _size(packs: list[list[RunSpec]]) -> int:
    """A weight that follows cost. A line's fields weigh about as much as 100 characters of its text."""
    return sum(100 + len(line.entry.text) for pack in packs for line in pack)


def _tokens(prompt: Prompt) -> tuple[float, ...]:
    """Of the prefix, the question and the answer."""
    params = build_request(prompt).params
    prefix = params["system"][0]["text"] + json.dumps(params["output_config"])
    asked = params["messages"][0]["content"][0]["text"]
    sizes = len(prefix.encode()), len(asked.encode()), expected_reply_bytes(prompt)
    return tuple(size / BYTES_PER_TOKEN for size in sizes)


def _cost(load: _Load, model: str, prefixes: int, settings: BatchSettings) -> Decimal:
    if load.prefix / load.calls < cache_minimum(model):
        load = replace(load, prefix=0, asked=load.asked + load.prefix)
    missed = min(max(prefixes / load.calls, 1 - _ECONOMY_CACHE_HITS if settings.economy else 0), 1)
    written = math.ceil(load.prefix * missed)
    usage = Usage(
        input_tokens=math.ceil(load.asked),
        output_tokens=math.ceil(load.answered),
        cache_write_5m_tokens=0 if settings.economy else written,
        cache_write_1h_tokens=written if settings.economy else 0,
        cache_read_tokens=math.ceil(load.prefix * (1 - missed)),
    )
    price = prices_for([model], settings.prices)[model]
    return cost(usage, price, economy=settings.economy)


def _seconds(lines: int, loads: list[_Load], settings: BatchSettings) -> float:
    """The slowest of this machine, the limits that are set and one pack's calls in a row."""
    own = lines / _LINES_A_SECOND
    if settings.economy:
        # A round to warm the cache, then one for each step of two turns.
        return own + _ECONOMY_ROUND_SECONDS * (1 + len(loads) * min(settings.max_turns, 2))
    limits, answered = settings.limits, sum(load.answered for load in loads)
    by_limit = {
        "concurrency": answered / _OUTPUT_TOKENS_A_SECOND / limits.concurrency,
        "requests_per_minute": 60 * sum(load.calls for load in loads) / limits.requests_per_minute,
        "tokens_per_minute": 60 * (answered + sum(load.asked for load in loads)) / limits.tokens_per_minute,
    }
    return max(
        own,
        *(seconds for name, seconds in by_limit.items() if limits.is_set(name)),
        2 * sum(load.answered / load.calls for load in loads) / _OUTPUT_TOKENS_A_SECOND,
    )
