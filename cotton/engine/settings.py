"""A batch's settings. They are stored with the batch, so a new field needs a default."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    model_serializer,
)

PSEUDO = "pseudo"
DEFAULT_MODEL = "claude-sonnet-5-5"
# The decimal places that Postgres keeps of an amount.
USD_PLACES = 10
MOST_CONCURRENCY = 500


def _rounded(usd: Decimal) -> Decimal:
    """Postgres refuses an exponent far from zero, even on 0 itself."""
    return usd if -USD_PLACES <= int(usd.as_tuple().exponent) <= USD_PLACES else round(usd, USD_PLACES)


def _not_vanishing(usd: Decimal) -> Decimal:
    if usd and not _rounded(usd):
        raise ValueError("so small an amount could not be stored; give one such as 0 or 0.25")
    return usd


_Amount = Annotated[Decimal, Field(ge=0, le=1_000_000_000, allow_inf_nan=False)]
Usd = Annotated[_Amount, AfterValidator(_rounded)]
# A total that somebody asks for. One that would round to nothing is a mistake.
Budget = Annotated[_Amount, AfterValidator(_not_vanishing), AfterValidator(_rounded)]
Score = Literal["accuracy", "fluency", "voice", "terminology"]
Effort = Literal["low", "medium", "high", "xhigh", "max"]
# Whether the judge may answer a clean line with one score.
VerdictForm = Literal["short", "full"]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Price(Frozen):
    """USD per million tokens."""

    input: Usd
    output: Usd
    cache_write_5m: Usd
    cache_write_1h: Usd
    cache_read: Usd


class Rubric(Frozen):
    pass_score: float = Field(8.0, ge=0, le=10)
    weights: dict[Score, Annotated[float, Field(gt=0)]] = Field(
        {"accuracy": 0.40, "fluency": 0.25, "voice": 0.20, "terminology": 0.15}, min_length=4
    )
    floors: dict[Score, float] = {"accuracy": 7, "fluency": 6, "voice": 6, "terminology": 6}
    # For a candidate that passes but for a major finding: another turn, straight to a person, or no matter.
    on_major: Literal["retry", "review", "pass"] = "retry"


class Limits(Frozen):
    """Caps on one account, across all workers. One that is not set only holds until the provider answers."""

    concurrency: int = Field(32, ge=1, le=MOST_CONCURRENCY)
    requests_per_minute: int = Field(1_000, ge=1)
    tokens_per_minute: int = Field(1_000_000, ge=1_000)

    def is_set(self, name: str) -> bool:
        return name in self.model_fields_set

    @model_serializer(mode="wrap")
    def _only_set(self, serialize: SerializerFunctionWrapHandler) -> dict[str, int]:
        """A default that was stored would come back as set."""
        return {name: value for name, value in serialize(self).items() if self.is_set(name)}


class Timing(Frozen):
    """Seconds."""

    call_timeout: float = Field(300, gt=0)
    lease: float = Field(15, gt=0)
    poll: float = Field(1, gt=0)
    retry: float = Field(2, gt=0)
    parked_poll: float = Field(60, gt=0)
    economy_poll: float = Field(10, gt=0)


class BatchSettings(Frozen):
    model: str = DEFAULT_MODEL
    judge_model: str = DEFAULT_MODEL
    effort: Effort = "low"
    judge_effort: Effort = "low"
    pivot: str | None = None
    max_turns: int = Field(3, ge=1, le=20)
    line_budget_usd: Usd = Decimal("0.25")
    pack_size: int = Field(20, ge=1, le=200)
    judge_pack_size: int = Field(10, ge=1, le=200)
    economy: bool = False
    rubric: Rubric = Rubric()
    limits: Limits = Limits()
    timing: Timing = Timing()
    # The prices of this batch's models, fixed when it is registered.
    prices: dict[str, Price] = {}
    # The locales whose approved text is shown beside the source.
    reference: tuple[str, ...] = ()
    verdict: VerdictForm = "short"

    @property
    def pseudo(self) -> bool:
        return self.model == PSEUDO

    def inherited(self) -> "BatchSettings":
        """What a later request takes over. Only whoever starts a run can say that it may wait a day."""
        return self.model_copy(update={"economy": False})
