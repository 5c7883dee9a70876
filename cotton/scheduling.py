"""How Linux shares the cores among a worker and the embedded servers."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress


@contextmanager
def batch_scheduling() -> Iterator[None]:
    """Puts this thread, and the threads and processes that it starts meanwhile, under `SCHED_BATCH`.

    Their share of the cores stays the same, but one that wakes no longer interrupts the one that woke it.
    That would happen some forty times for each line. A policy that the user has chosen stays.
    """
    with ExitStack() as restore:
        # A sandbox may refuse, which costs only speed.
        with suppress(OSError):
            if sys.platform == "linux" and os.sched_getscheduler(0) == os.SCHED_OTHER:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
                restore.callback(os.sched_setscheduler, 0, os.SCHED_OTHER, os.sched_param(0))
        yield
