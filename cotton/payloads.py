"""What workflows and activities pass each other: ids and numbers, never script text.

These are stored in histories, so a new field needs a default.
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from cotton.contracts import BatchStatus
from cotton.engine.settings import Timing

# The type of the error that counts against a line's retries.
TRANSPORT = "Transport"
# The type of the error with which a workflow turns its input down.
INVALID = "InvalidRequest"
# The type of an error that trying again does not cure. It pauses the batch.
UNEXPECTED = "Unexpected"
# The memo in which a workflow bears its database's mark.
MARK = "CottonDatabase"
# An internal signal: look at Postgres now instead of at the next timer.
WAKE = "wake"


@dataclass(frozen=True)
class SegmentInput:
    run_id: int
    searchable: bool = False
    failed_attempts: int = 0


@dataclass(frozen=True)
class Attempt:
    run_id: int
    # The same for every repeat of one attempt.
    token: str
    workflow_id: str


@dataclass(frozen=True)
class Due:
    """A step that has no result yet, and the queue for its call. It spares the workflow a look."""

    step: str
    turn: int
    task_queue: str


@dataclass(frozen=True)
class Start:
    """Only a draft goes on. A line that needs a credential waits; any other is not this workflow's."""

    state: str
    reason: str | None
    advice: str
    attempt: int
    project_id: int
    max_turns: int
    line_budget_usd: Decimal
    timing: Timing
    due: Due | None = None


@dataclass(frozen=True)
class Turn:
    run_id: int
    turn: int


@dataclass(frozen=True)
class Answer:
    """What `generate` or `judge` found.

    done: the result is stored. call: ask again on `task_queue`, where a worker holds the account.
    wait: ask again in `seconds`. ended: no result will come, for `reason`. interrupted: not a draft any more.
    """

    status: Literal["done", "call", "wait", "ended", "interrupted"]
    passed: bool = False
    spent_usd: Decimal = Decimal(0)
    reason: str | None = None
    seconds: float = 0
    task_queue: str | None = None
    # The tries of this activity that failed before the one that answered.
    failed_tries: int = 0
    due: Due | None = None


@dataclass(frozen=True)
class Finish:
    run_id: int
    project_id: int
    reason: str | None


@dataclass(frozen=True)
class Finished:
    state: str
    reason: str | None


@dataclass(frozen=True)
class Command:
    """A signal, on its way to Postgres. One that is refused changes nothing there."""

    name: Literal["resume", "pause", "set_budget", "cancel", "refuse"]
    payload: Any = None


@dataclass(frozen=True)
class BatchInput:
    """`TranslateBatch`'s input for a batch that is already registered."""

    batch_id: int
    # A service started it, and gets the translations back.
    reply: bool = False
    continued: bool = False
    cycles: int = 200


@dataclass(frozen=True)
class Dispatch:
    batch_id: int
    # A new workflow cannot know whether the lines' workflows outlived the last one.
    restart: bool


@dataclass(frozen=True)
class Dispatched:
    status: BatchStatus
    project: str
    locales: list[str]
    searchable: bool
    done: bool
    seconds: float
    timing: Timing
    # Where to run `exchange`, if the batch has work for the Message Batches API.
    economy_queue: str | None = None
    mark: str = ""
    # For an inquiry: where its calls are made, and how many may be in flight.
    call_queue: str | None = None
    calls: int = 0
