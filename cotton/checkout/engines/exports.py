"""Looking into the files that an engine's own tools export."""

import glob
from collections.abc import Iterable
from contextlib import suppress

from cotton import formats
from cotton.checkout.engines.folder import GameFolder
from cotton.entries import ReadOptions
from cotton.errors import InputError
from cotton.formats.document import Document


def readable(
    game: GameFolder, paths: Iterable[str], options: ReadOptions | None = None
) -> dict[str, Document]:
    """By path, those of the files that can be read."""
    documents = {}
    for path in paths:
        with suppress(InputError):
            documents[path] = formats.read(game.read(path), path, options or ReadOptions())
    return documents


def escaped(path: str) -> str:
    """The path as a pattern that finds only itself."""
    return glob.escape(path)
