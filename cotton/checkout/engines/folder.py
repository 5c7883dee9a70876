"""What a detector is given: a game's folder, listed once, and the locales that are asked for."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from cotton.checkout import disk
from cotton.formats import SUFFIXES

# Never a game's own text, and often most of its files.
_NOT_SEARCHED = {"node_modules", "__pycache__", "__MACOSX"}
# By a name that marks an engine's project, the caches beside it.
_CACHES = {"ProjectSettings": ("Library", "Temp", "Logs"), "Content": ("Intermediate", "DerivedDataCache")}
# A fresh clone or an unpacked archive writes its files moments apart, in any order.
_SAME_MOMENT_SECONDS = 120


@dataclass(frozen=True, slots=True)
class GameFolder:
    root: Path
    # Sorted, relative to the root, with forward slashes, and without hidden ones.
    files: tuple[str, ...]
    # The target locales, normalized. There may be none yet.
    to: tuple[str, ...] = ()
    # The source's language, if the user named it.
    source_locale: str | None = None

    @classmethod
    def scan(cls, root: Path, to: Iterable[str] = (), source_locale: str | None = None) -> "GameFolder":
        return cls(root, tuple(sorted(_walk(root))), tuple(to), source_locale)

    def matching(self, *patterns: str) -> list[str]:
        """The files that match a pattern in any letter case. `*` crosses folders, and `**/` may be none."""
        wanted = {one.lower().replace("**/", folders) for one in patterns for folders in ("", "*/")}
        return [path for path in self.files if any(fnmatchcase(path.lower(), one) for one in wanted)]

    def readable(self) -> list[str]:
        """The files with a suffix that Cotton reads."""
        return [path for path in self.files if path.lower().endswith(SUFFIXES)]

    def without(self, paths: Iterable[str]) -> "GameFolder":
        """Less these files and folders."""
        gone = {path.rstrip("/") for path in paths}
        kept = (path for path in self.files if path not in gone and not disk.is_within(path, gone))
        return replace(self, files=tuple(kept))

    def size(self, path: str) -> int:
        return (self.root / path).stat().st_size

    def read(self, path: str) -> bytes:
        return disk.read(self.root / path, path)

    def text(self, path: str) -> str:
        """For a look at a project file or a script: bytes that are not UTF-8 are no error here."""
        return self.read(path).decode("utf-8-sig", errors="replace")

    def newer_than(self, scripts: Iterable[str], exports: Iterable[str]) -> tuple[str, ...]:
        """The scripts saved after the latest export. Where contents can be compared, compare those."""
        made = max(map(self._modified, exports), default=0) + _SAME_MOMENT_SECONDS
        return tuple(path for path in scripts if self._modified(path) > made)

    def _modified(self, path: str) -> float:
        return (self.root / path).stat().st_mtime


def _walk(root: Path) -> Iterator[str]:
    for folder, folders, names in os.walk(root):
        passed = _NOT_SEARCHED.union(*(caches for mark, caches in _CACHES.items() if mark in folders))
        folders[:] = [name for name in folders if not name.startswith(".") and name not in passed]
        if "pyvenv.cfg" in names:
            folders.clear()
        for name in names:
            # Excel keeps ~$name.xlsx beside an open workbook.
            if not name.startswith((".", "~$")) and (path := Path(folder, name)).is_file():
                yield path.relative_to(root).as_posix()
