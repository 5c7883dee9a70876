"""What the provider allows an account on one model, as its replies have shown, and the pace that suits it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

# Of a limit. The rest is for calls that are longer than usual.
SHARE = 0.95
# With less than this much of a limit left, somebody else is using it too, and the pace drops.
LOW = 0.5
LEAST_SHARE = 0.1
# The weight of the latest call in a mean, once there have been enough.
_WEIGHT = 0.05


@dataclass(frozen=True, slots=True)
class Reading:
    """One limit, as a response's headers give it."""

    per_minute: int
    left: int


@dataclass(frozen=True, slots=True)
class Rate:
    per_minute: int
    left: int
    # The most that was ever left. It is less than a minute's worth if a shorter period is enforced.
    most: int

    @property
    def usable(self) -> float:
        """A second."""
        fullness = self.left / self.most if self.most else 1
        return self.per_minute / 60 * max(SHARE * min(fullness / LOW, 1), LEAST_SHARE)


@dataclass(frozen=True, slots=True)
class Allowance:
    heard_at: datetime
    # When the calls sent so far will have been paid for at the allowed pace.
    paid_at: datetime
    replies: int = 0
    # Means for one call: its duration, and what it uses of each kind of limit.
    seconds: float = 0
    usual: Mapping[str, float] = field(default_factory=dict)
    rates: Mapping[str, Rate] = field(default_factory=dict)

    @property
    def interval(self) -> float:
        """Seconds between two calls, by the tightest limit; 0 if none is known."""
        return max((self.usual.get(kind, 0) / rate.usable for kind, rate in self.rates.items()), default=0)

    def after_sending(self, now: datetime) -> "Allowance":
        return replace(self, paid_at=max(self.paid_at, now) + timedelta(seconds=self.interval))

    def after_reading(self, now: datetime, readings: Mapping[str, Reading]) -> "Allowance":
        rates = dict(self.rates)
        for kind, read in readings.items():
            was = rates.get(kind)
            most = was.most if was and was.per_minute == read.per_minute else 0
            rates[kind] = Rate(read.per_minute, read.left, max(most, read.left))
        return replace(self, heard_at=now, rates=rates)

    def after_reply(self, seconds: float, input_tokens: int, output_tokens: int) -> "Allowance":
        """`input_tokens` leaves out those read from the cache, as the provider's limits do."""
        weight = max(1 / (self.replies + 1), _WEIGHT)
        used = {
            "requests": 1,
            "input-tokens": input_tokens,
            "output-tokens": output_tokens,
            "tokens": input_tokens + output_tokens,
        }
        return replace(
            self,
            replies=self.replies + 1,
            seconds=(1 - weight) * self.seconds + weight * seconds,
            usual={kind: (1 - weight) * self.usual.get(kind, 0) + weight * n for kind, n in used.items()},
        )
