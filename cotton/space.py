"""Telling that a disk is full, and what to say about it."""

import errno
import shutil
from pathlib import Path

from cotton.errors import CottonError

_FULL_BYTES = 2**20
# A write that fails gives its space back: 16 MB for a piece of PostgreSQL's log, and 40 for a new cluster.
_LOW_BYTES = 64 * 2**20


class DiskFull(CottonError):
    def __init__(self, holding: Path | str) -> None:
        self.problem = f"The disk that holds {holding} is full."
        remedy = "Free some space on it, then run the command again. Finished work is kept."
        super().__init__(f"{self.problem} {remedy}")


def ran_out(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def is_full(path: Path) -> bool:
    return _free(path) < _FULL_BYTES


def is_low(path: Path) -> bool:
    """Whether want of space explains a failure that has just happened there."""
    return _free(path) < _LOW_BYTES


def _free(path: Path) -> float:
    try:
        usage = shutil.disk_usage(next(one for one in (path, *path.parents) if one.exists()))
    except OSError:
        return float("inf")
    # Some network and virtual file systems report no size at all.
    return usage.free if usage.total else float("inf")
