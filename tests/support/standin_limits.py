"""A tier's rate limits, for the stand-in: `standin.limiter = Limiter(TIERS["start"])`.

As at the provider, each model has a bucket for each limit, which holds a minute's worth and fills steadily.
Tokens read from the cache are free, and output counts once it has been made.
"""

import math
import threading
import time
from dataclasses import replace

from tests.support.standin_faults import rate_limit

TIERS = {
    "start": {"requests": 4_000, "input-tokens": 2_000_000, "output-tokens": 400_000},
    "build": {"requests": 10_000, "input-tokens": 5_000_000, "output-tokens": 1_000_000},
    "scale": {"requests": 13_000, "input-tokens": 10_000_000, "output-tokens": 2_000_000},
}


class Limiter:
    """`seconds` is the period that a bucket holds. One that is not `telling` sends no rate-limit headers."""

    def __init__(self, per_minute, *, seconds=60, telling=True, clock=time.monotonic):
        self.per_minute, self.refused = per_minute, 0
        self._full = {kind: limit * seconds / 60 for kind, limit in per_minute.items()}
        self._telling, self._clock = telling, clock
        self._buckets = {}
        self._lock = threading.Lock()

    def admit(self, model, input_tokens):
        """Counts a request, or returns the 429 for it."""
        needs = {"requests": 1, "input-tokens": input_tokens, "output-tokens": 1}
        with self._lock:
            left = self._left(model)
            wait = max(60 * (needs[kind] - left[kind]) / limit for kind, limit in self.per_minute.items())
            if wait > 0:
                self.refused += 1
                refusal = rate_limit(math.ceil(wait))
                return replace(refusal, headers=refusal.headers | self._headers(left))
            for kind in left.keys() - {"output-tokens"}:
                left[kind] -= needs[kind]
        return None

    def produced(self, model, output_tokens):
        """Counts a reply, and returns its headers."""
        with self._lock:
            left = self._left(model)
            if "output-tokens" in left:
                left["output-tokens"] -= output_tokens
            return self._headers(left)

    def _left(self, model):
        now = self._clock()
        then, was = self._buckets.get(model, (now, self._full))
        left = {
            kind: min(was[kind] + (now - then) * limit / 60, self._full[kind])
            for kind, limit in self.per_minute.items()
        }
        self._buckets[model] = now, left
        return left

    def _headers(self, left):
        headers = {}
        for kind, limit in self.per_minute.items() if self._telling else ():
            shown = max(left[kind], 0) if kind == "requests" else round(max(left[kind], 0), -3)
            headers[f"anthropic-ratelimit-{kind}-limit"] = str(limit)
            headers[f"anthropic-ratelimit-{kind}-remaining"] = str(int(shown))
        return headers
