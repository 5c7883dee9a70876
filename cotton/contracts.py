"""What services send to Cotton's workflows and get back, as JSON."""

from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, model_validator

from cotton.engine.settings import Budget, Frozen
from cotton.engine.states import BatchState, LineState, Origin
from cotton.text import require_storable

BATCH_WORKFLOW = "TranslateBatch"
INQUIRY_WORKFLOW = "AskQuestions"
SEGMENT_WORKFLOW = "TranslateSegment"
SWEEP_WORKFLOW = "ReconcileDrafts"
MAX_PAYLOAD_BYTES = 1_000_000


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("this cannot be blank")
    return text


_storable = require_storable("a NUL character cannot be stored; remove it")
Text = Annotated[str, StringConstraints(max_length=20_000), AfterValidator(_storable)]
Filled = Annotated[Text, AfterValidator(_not_blank)]
Name = Annotated[str, StringConstraints(pattern=r"^[^\x00-\x1f]{1,200}$"), AfterValidator(_not_blank)]
# As in cotton.toml, so that commands can name the project. It also has to fit a search attribute.
ProjectName = Annotated[str, StringConstraints(pattern=r"^[^\x00-\x1f/]{1,100}$"), AfterValidator(_not_blank)]
Limit = Annotated[int, Field(ge=1, le=1_000_000)]


class Segment(Frozen):
    key: Filled
    text: Filled
    speaker: Text = ""
    listener: Text = ""
    scene: Text = ""
    note: Text = ""
    context: Text = ""
    max_length: Limit | None = None
    max_lines: Limit | None = None


class BatchRequest(Frozen):
    """The input of `TranslateBatch`."""

    project: ProjectName
    source_locale: Name
    target_locales: list[Name] = Field(min_length=1)
    segments: list[Segment] = Field(min_length=1)
    file: Name = "service"
    budget_usd: Budget | None = None

    @model_validator(mode="after")
    def _keys_are_unique(self) -> Self:
        first: dict[str, int] = {}
        for index, segment in enumerate(self.segments):
            if first.setdefault(segment.key, index) != index:
                raise ValueError(f"segments {first[segment.key]} and {index} have the same key")
        return self


class BudgetChange(Frozen):
    """The input of the signal `set_budget`: the batch's new total."""

    budget_usd: Budget


class Result(BaseModel):
    # A later Cotton may add fields.
    model_config = ConfigDict(frozen=True, extra="ignore")


class LineResult(Result):
    """A `stale` line was made from an earlier source or guidance. A `proposal` awaits a person."""

    id: str
    file: str
    key: str
    locale: str
    translation: str | None
    origin: Origin | None
    state: LineState
    reason: str | None
    score: float | None
    stale: bool = False
    proposal: str | None = None


class BatchResult(Result):
    """The result of `TranslateBatch`. `truncated` says that `lines` was cut to fit the payload limit."""

    project: str
    state: BatchState
    total: int
    counts: dict[LineState, int]
    cost_usd: float
    files: list[str] = []
    lines: list[LineResult] = []
    truncated: bool = False


class BatchStatus(Result):
    """The answer to the query `status` on a batch."""

    batch_id: int | None = None
    state: BatchState = BatchState.RUNNING
    reason: str | None = None
    advice: str = ""
    cost_usd: float = 0
    budget_usd: float | None = None


class SegmentStatus(Result):
    """The answer to the query `status` on a line, and its workflow's result."""

    state: str = LineState.PENDING
    reason: str | None = None
    step: str = "lock_and_start"
    attempt: int = 0
    turn: int = 0
    max_turns: int = 0
    cost_usd: float = 0
    line_budget_usd: float = 0


class SweepRequest(Frozen):
    """The optional input of `ReconcileDrafts`."""

    stale_seconds: float = Field(600, ge=0, le=1e10)
    limit: int = Field(200, ge=1, le=10_000)
    dry_run: bool = False


class SweepResult(Result):
    checked: int = 0
    transitioned: int = 0
    to_needs_review: int = 0
    to_needs_credential: int = 0
    requeued: int = 0
    batches_restarted: int = 0
