"""A full disk under a batch that is being followed. The batch holds, with its paid replies in memory."""

import math
import sys
import time
from pathlib import Path

from cli.render.output import note
from cotton import space

# Without a terminal nobody may be there to make room.
PATIENCE_SECONDS = 30
# Work that the disk refused is tried again at least this often.
_FORGOTTEN_SECONDS = 120
HOLDING = "The batch holds until there is space. Ctrl-C stops it, and finished work is kept."


class DiskWatch:
    def __init__(self, folder: Path | None) -> None:
        """`folder` is that of the embedded servers. The user's own can only say that they are full."""
        self._folder = folder
        self._error = space.DiskFull(folder or "PostgreSQL's data")
        self._first = self._last = -math.inf
        self._progress: object = None
        self._told = False

    def refused(self) -> None:
        """A write has failed for want of space."""
        now = time.monotonic()
        if now - self._last > _FORGOTTEN_SECONDS:
            self._first = now
        self._last = now
        if not self._told:
            self._told = True
            note(f"{self._error.problem} {HOLDING}")

    def explains_failure(self) -> bool:
        if low := bool(self._folder and space.is_low(self._folder)):
            self.refused()
        return low

    def saw(self, progress: object) -> None:
        if progress != self._progress:
            self._progress, self._first, self._last = progress, -math.inf, -math.inf

    def check(self) -> None:
        if self._folder and space.is_full(self._folder):
            self.refused()
        if self._last > self._first + PATIENCE_SECONDS and not sys.stderr.isatty():
            raise self._error
