"""What goes to the model and what comes back, apart from how it is worded or sent."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal

from cotton.engine.allowance import Reading
from cotton.engine.settings import Effort, Timing, VerdictForm
from cotton.engine.verdict import Report
from cotton.entries import Entry
from cotton.guidance.brief import Brief, Guide

# The name of one of `cotton_model.tasks.TASKS`.
Task = str

# The prompt version of a call that tests whether the provider takes a request at all.
CONTROL = "control"
MOST_OUTPUT_TOKENS = 64_000
# What `call_timeout` is for. By default that asks 33 tokens a second of the model.
_TOKENS_PER_TIMEOUT = 10_000


def timeout_for(max_tokens: int, timing: Timing) -> float:
    """A call that is given up is billed all the same, so a long reply gets more time."""
    return timing.call_timeout * max(1, max_tokens / _TOKENS_PER_TIMEOUT)


@dataclass(frozen=True, slots=True)
class Neighbour:
    """A line that is shown only to be read, with its text in the target locale if it has one."""

    entry: Entry
    translation: str = ""
    approved: bool = False


@dataclass(frozen=True, slots=True)
class PromptLine:
    entry: Entry
    brief: Brief = field(default_factory=Brief)
    # Translate from this instead of the entry's text.
    pivot: str | None = None
    # The candidate to judge or, with its critique, the one to improve on.
    candidate: str | None = None
    critique: tuple[str, ...] = ()
    # Lines of the scene just before and after this one that are not in the pack.
    before: tuple[Entry | Neighbour, ...] = ()
    after: tuple[Entry | Neighbour, ...] = ()
    file: str = ""
    # What happens in the line's scene.
    synopsis: str = ""
    # By locale, the approved text of the locales that `reference` names.
    reference: Mapping[str, str] = field(default_factory=dict)
    # Plain JSON values, for a task whose lines are not the script's.
    facts: Mapping[str, Any] = field(default_factory=dict, hash=False)
    # What the checks in code make of the candidate.
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Prompt:
    """A pack's question. A line's id is its place in `lines`, from "1"."""

    task: Task
    model: str
    effort: Effort
    source_locale: str
    target_locale: str
    lines: tuple[PromptLine, ...]
    guide: Guide
    markup: str
    patterns: tuple[str, ...] = ()
    # How often a reply for these lines was cut or unusable; each time doubles the room for the next.
    bad_replies: int = 0
    economy: bool = False
    verdict: VerdictForm = "short"

    @property
    def source_bytes(self) -> int:
        return sum(len((line.pivot or line.entry.text).encode()) for line in self.lines)


@dataclass(frozen=True, slots=True)
class Request:
    task: Task
    params: dict[str, Any]
    prompt_version: str
    # A digest of all that the provider's cache is keyed on.
    prefix: str
    lines: int
    max_input_tokens: int
    max_output_tokens: int
    expected_tokens: int
    # The part of `max_output_tokens` that is meant for thinking.
    thinking_room: int = 0
    # Whether it asks the provider to cache its prefix.
    cached: bool = True


@dataclass(frozen=True, slots=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0
    cache_write_5m_tokens: int = 0
    cache_write_1h_tokens: int = 0
    cache_read_tokens: int = 0
    # A part of the output. It serves estimates, and is billed with the rest.
    thinking_tokens: int = field(default=0, compare=False)


@dataclass(frozen=True, slots=True)
class Reply:
    """A billed answer. The maps are by index into the prompt's lines and hold only usable items."""

    stop: Literal["complete", "refused", "cut", "unusable"]
    usage: Usage
    translations: Mapping[int, str] = field(default_factory=dict)
    reports: Mapping[int, Report] = field(default_factory=dict)
    request_id: str | None = None
    # Of any task that gives neither translations nor reports.
    answers: Mapping[int, Any] = field(default_factory=dict)
    # Of a direct call: the rate limits that came with it, and how long it took.
    limits: Mapping[str, Reading] = field(default_factory=dict, compare=False)
    seconds: float = field(default=0, compare=False)


class Fault(StrEnum):
    QUOTA = "quota"
    AUTH = "auth"
    CONFIG = "config"
    # A rate limit or overload.
    BUSY = "busy"
    REJECTED = "rejected"
    TRANSPORT = "transport"


@dataclass(frozen=True, slots=True)
class Failure:
    """No answer. The message holds neither the key nor script text."""

    fault: Fault
    message: str
    retry_after: float | None = None
    maybe_billed: bool = False
    request_id: str | None = None
    limits: Mapping[str, Reading] = field(default_factory=dict, compare=False)
    # A 429, as against an overload.
    rate_limited: bool = field(default=False, compare=False)
