"""How fast one account may be called. The state is a row, so the limits hold for the whole cluster."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from cotton.engine.allowance import Allowance, Reading
from cotton.engine.settings import MOST_CONCURRENCY, Limits, Timing

GENTLE_START = 8
MAX_BACKOFF_SECONDS = 60
BURST = timedelta(seconds=0.5)
# A small batch may go this far ahead of the provider's pace, and so ahead of bulk work.
URGENT_BURST = timedelta(seconds=0.9)
# The provider's ramp limit forgets a peak after a quiet spell.
QUIET = timedelta(minutes=5)
# More than one worker can finish lines for. Calls beyond it would only pile up results.
MOST_CALLS_A_SECOND = 12
# What a pack spends between two calls.
GAP_SECONDS = 2
# Slots gained with a reply whose headers give the limits.
STRIDE = 4
# After a 429, so many replies gain a slot only at every so many.
WARY_REPLIES, WARY_EVERY = 1_000, 8


def backoff(failures: int, timing: Timing) -> float:
    return min(timing.retry * 2.0 ** min(failures, 16), MAX_BACKOFF_SECONDS)


@dataclass(frozen=True, slots=True)
class Throttle:
    # 0 until the first call.
    concurrency: int
    refusals: int
    not_before: datetime
    # When the requests and tokens sent so far will have been paid for at the rates of `Limits`.
    requests_at: datetime
    tokens_at: datetime
    # While a small batch is waiting, bulk work leaves it the next slot.
    urgent_until: datetime
    # What is left of `WARY_REPLIES`.
    wary: int = 0
    # By model.
    allowances: Mapping[str, Allowance] = field(default_factory=dict)

    def slots(self, limits: Limits, now: datetime) -> int:
        slots = self.concurrency or GENTLE_START
        if now - self.requests_at > QUIET:
            slots = min(slots, GENTLE_START)
        return min(slots, self._ceiling(limits))

    def _ceiling(self, limits: Limits) -> int:
        """Calls in flight are calls a second times their duration. More slots than that would only wait."""
        heard = [one for one in self.allowances.values() if one.replies]
        ceiling = limits.concurrency
        if not limits.is_set("concurrency"):
            longest = max((one.seconds for one in heard), default=0)
            ceiling = min(max(ceiling, int(MOST_CALLS_A_SECOND * longest)), MOST_CONCURRENCY)
        if heard and all(one.interval for one in heard):
            paced = sum((one.seconds + GAP_SECONDS) / one.interval for one in heard)
            ceiling = min(ceiling, math.ceil(paced) + 1)
        return ceiling

    def delay(self, limits: Limits, now: datetime, in_flight: int, poll: float, *, urgent: bool) -> float:
        """Seconds until the next call may go; 0 for now."""
        ready = max(self.not_before, self.requests_at - BURST, self.tokens_at - BURST)
        if ready > now:
            return (ready - now).total_seconds()
        crowded = in_flight >= self.slots(limits, now) or (not urgent and self.urgent_until > now)
        return poll if crowded else 0

    def pace(self, model: str, now: datetime, poll: float, *, urgent: bool) -> float:
        """Seconds until the provider's limits on this model have room for a call; 0 for now."""
        allowance = self.allowances.get(model)
        if allowance is None:
            return 0
        seconds = (allowance.paid_at - (URGENT_BURST if urgent else BURST) - now).total_seconds()
        if seconds <= 0:
            return 0
        # Otherwise all who wait would come back for the same opening.
        return seconds if urgent else max(seconds, poll)

    def reserved_for_urgent(self, now: datetime, seconds: float) -> "Throttle":
        return replace(self, urgent_until=now + timedelta(seconds=seconds))

    def after_sending(
        self, limits: Limits, now: datetime, tokens: int, *, urgent: bool, model: str = ""
    ) -> "Throttle":
        allowances = {name: one for name, one in self.allowances.items() if now - one.heard_at <= QUIET}
        if known := allowances.get(model):
            allowances[model] = known.after_sending(now)

        def paid(at: datetime, amount: int, limit: str) -> datetime:
            # A default holds only until the model has answered.
            holds = limits.is_set(limit) or not known
            return max(at, now) + timedelta(minutes=amount / getattr(limits, limit) if holds else 0)

        return replace(
            self,
            concurrency=self.slots(limits, now),
            requests_at=paid(self.requests_at, 1, "requests_per_minute"),
            tokens_at=paid(self.tokens_at, tokens, "tokens_per_minute"),
            urgent_until=now if urgent else self.urgent_until,
            wary=self.wary if now - self.requests_at <= QUIET else 0,
            allowances=allowances,
        )

    def after_reading(self, model: str, now: datetime, readings: Mapping[str, Reading]) -> "Throttle":
        allowance = self.allowances.get(model, Allowance(now, now)).after_reading(now, readings)
        return replace(self, allowances={**self.allowances, model: allowance})

    def after_using(self, model: str, seconds: float, input_tokens: int, output_tokens: int) -> "Throttle":
        """Follows `after_reading` for the same reply."""
        allowance = self.allowances[model].after_reply(seconds, input_tokens, output_tokens)
        return replace(self, allowances={**self.allowances, model: allowance})

    def after_reply(self, limits: Limits) -> "Throttle":
        if self.wary:
            gain = int(self.wary % WARY_EVERY == 1)
        else:
            gain = STRIDE if any(one.rates for one in self.allowances.values()) else 1
        concurrency = min(self.concurrency + gain, self._ceiling(limits))
        return replace(self, concurrency=concurrency, refusals=0, wary=max(self.wary - 1, 0))

    def after_refusal(
        self, now: datetime, retry_after: float | None, timing: Timing, *, rate_limited: bool = False
    ) -> "Throttle":
        """A 429 or 529. Those that arrive during one wait are one event. Only a 429 marks a limit."""
        seconds = backoff(self.refusals, timing) if retry_after is None else retry_after
        waiting = replace(self, not_before=max(self.not_before, now + timedelta(seconds=seconds)))
        if self.not_before > now:
            return waiting
        wary = WARY_REPLIES if rate_limited else self.wary
        return replace(
            waiting, concurrency=max(1, self.concurrency // 2), refusals=self.refusals + 1, wary=wary
        )
