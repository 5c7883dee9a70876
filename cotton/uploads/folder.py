"""An upload as registration sees it."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from cotton.checkout.existing import Files
from cotton.checkout.sources import Source
from cotton.checkout.workspace import Workspace


class Loose(Files):
    """An upload is seldom the whole game, so a file is gone only if another was said to replace it."""

    def __init__(self, replaced: Collection[str] = ()) -> None:
        self._replaced = replaced

    def is_gone(self, path: str) -> bool:
        return path in self._replaced

    def covers(self, path: str) -> bool:
        return path in self._replaced


class Unpacked(Workspace):
    """A zipped folder, with the translations that the game already has. Nothing outside it is read."""

    def __init__(
        self, root: Path, sources: Sequence[Source], files: Mapping[str, bytes], replaced: Collection[str]
    ) -> None:
        super().__init__(root, sources)
        self._files, self._replaced = files, replaced

    def content(self, path: str) -> bytes | None:
        return self._contents.setdefault(path, self._files.get(path))

    def is_gone(self, path: str) -> bool:
        return path in self._replaced

    def covers(self, path: str) -> bool:
        return path in self._replaced
