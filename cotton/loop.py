"""The event loop for commands that run a worker, whose speed is mostly the loop's."""

import asyncio
import gc
import sys
from collections.abc import Coroutine
from typing import Any, TypeVar

from cotton.scheduling import batch_scheduling

T = TypeVar("T")


def run(main: Coroutine[Any, Any, T]) -> T:
    # By default the collector runs every 700 objects, which is several times for each line.
    gc.set_threshold(20_000, 5, 5)
    if sys.platform == "win32":
        return asyncio.run(main)
    import uvloop

    with batch_scheduling():
        return uvloop.run(main)
