"""How fast one account may be called. The state is a row, so the limits hold for the whole cluster."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from cotton.engine.settings import Limits, Timing

GENTLE_START = 8
MAX_BACKOFF_SECONDS = 60
BURST = timedelta(seconds=0.5)
# The provider's ramp limit forgets a peak after a quiet spell.
QUIET = timedelta(minutes=5)


def backoff(failures: int, timing: Timing) -> float:
    return min(timing.retry * 2.0 ** min(failures, 16), MAX_BACKOFF_SECONDS)


@dataclass(frozen=True, slots=True)
class Throttle:
    # 0 until the first call.
    concurrency: int
    refusals: int
    not_before: datetime
    # When the requests and tokens sent so far will have been paid for at the allowed rate.
    requests_at: datetime
    tokens_at: datetime
    # While a small batch is waiting, bulk work leaves it the next slot.
    urgent_until: datetime

    def slots(self, limits: Limits, now: datetime) -> int:
        slots = self.concurrency or GENTLE_START
        if now - self.requests_at > QUIET:
            slots = min(slots, GENTLE_START)
        return min(slots, limits.concurrency)

    def delay(self, limits: Limits, now: datetime, in_flight: int, poll: float, *, urgent: bool) -> float:
        """Seconds until the next call may go; 0 for now."""
        ready = max(self.not_before, self.requests_at - BURST, self.tokens_at - BURST)
        if ready > now:
            return (ready - now).total_seconds()
        crowded = in_flight >= self.slots(limits, now) or (not urgent and self.urgent_until > now)
        return poll if crowded else 0

    def reserved_for_urgent(self, now: datetime, seconds: float) -> "Throttle":
        return replace(self, urgent_until=now + timedelta(seconds=seconds))

    def after_sending(self, limits: Limits, now: datetime, tokens: int, *, urgent: bool) -> "Throttle":
        return replace(
            self,
            concurrency=self.slots(limits, now),
            requests_at=max(self.requests_at, now) + timedelta(minutes=1 / limits.requests_per_minute),
            tokens_at=max(self.tokens_at, now) + timedelta(minutes=tokens / limits.tokens_per_minute),
            urgent_until=now if urgent else self.urgent_until,
        )

    def after_reply(self, limits: Limits) -> "Throttle":
        return replace(self, concurrency=min(self.concurrency + 1, limits.concurrency), refusals=0)

    def after_refusal(self, now: datetime, retry_after: float | None, timing: Timing) -> "Throttle":
        """A 429 or 529. Those that arrive during one wait are one event."""
        seconds = backoff(self.refusals, timing) if retry_after is None else retry_after
        waiting = replace(self, not_before=max(self.not_before, now + timedelta(seconds=seconds)))
        if self.not_before > now:
            return waiting
        return replace(waiting, concurrency=max(1, self.concurrency // 2), refusals=self.refusals + 1)
