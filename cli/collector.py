"""Python's garbage collector, which would search a large script's millions of objects again and again."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

# The last search, as the command exits, frees nothing that matters.
atexit.register(gc.freeze)


@contextmanager
def paused() -> Iterator[None]:
    gc.disable()
    try:
        yield
    finally:
        _resume()


@contextmanager
def resumed() -> Iterator[None]:
    """Within a pause, for work that may go on for hours."""
    _resume()
    try:
        yield
    finally:
        gc.disable()


def _resume() -> None:
    # This has all that was made meanwhile count as old, so that it is not searched at once.
    gc.freeze()
    gc.unfreeze()
    gc.enable()
