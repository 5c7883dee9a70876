"""Forcing one interleaving of two pieces of work."""

import itertools


def before_call(monkeypatch, module, name, change, nth=1):
    """Awaits `change` just before the `nth` call from now of the async function `module.name`."""
    real, calls = getattr(module, name), itertools.count(1)

    async def interrupted(*args, **values):
        if next(calls) == nth:
            await change()
        return await real(*args, **values)

    monkeypatch.setattr(module, name, interrupted)
