"""What registration asks of a batch."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from cotton.engine.settings import BatchSettings
from cotton.entries import Entry
from cotton.guidance.brief import Brief, Guide


@dataclass(frozen=True, slots=True)
class RunSpec:
    """A line that needs a run. The ids are 0 in an estimate."""

    line_id: int
    segment_id: int
    file: str
    entry: Entry
    locale: str
    inputs: str
    brief: Brief = field(default_factory=Brief)
    # The line holds a person's text, so the result goes beside it.
    proposal: bool = False
    # Open a new run even if one with the same inputs is under way.
    redo: bool = False
    # Its file's source locale and markup. Only lines that agree in these can share a request.
    frame: str = ""
    # A number that it has in common with its twins, or 0.
    twins: int = 0


@dataclass(frozen=True, slots=True)
class BatchSpec:
    """A request for lines: those of the files, or only of the segments if any are named, in the locales."""

    project_id: int
    file_ids: tuple[int, ...]
    locales: tuple[str, ...]
    settings: BatchSettings
    # None for pseudo-localization.
    account: str | None
    actor: str
    segment_ids: tuple[int, ...] | None = None
    guides: Mapping[str, Guide] = field(default_factory=dict)
    budget_usd: Decimal | None = None
    # A repeated key finds the first batch. A service's key is its workflow's run.
    idempotency_key: str | None = None
    workflow_id: str | None = None
