"""The provider's rate-limit headers."""

from collections.abc import Mapping
from contextlib import suppress

from cotton.engine.allowance import Reading

_KINDS = ("requests", "input-tokens", "output-tokens", "tokens")
_MOST = 10**12


def read_limits(headers: Mapping[str, str]) -> dict[str, Reading]:
    """By kind. A limit that is missing or makes no sense is left out."""
    readings = {}
    for kind in _KINDS:
        with suppress(KeyError, ValueError):
            limit, left = (int(headers[f"anthropic-ratelimit-{kind}-{of}"]) for of in ("limit", "remaining"))
            if 0 < limit <= _MOST:
                readings[kind] = Reading(limit, min(max(left, 0), limit))
    # It repeats whichever limit on tokens is the tightest, unless a workspace has a total of its own.
    if (both := readings.get("tokens")) and any(
        readings[kind].per_minute == both.per_minute for kind in readings.keys() & _KINDS[1:3]
    ):
        del readings["tokens"]
    return readings
