"""What a game's scripts add to the files that its engine exported from them."""

from collections.abc import Sequence
from pathlib import Path

from cotton.checkout import godot_scripts, renpy_scripts
from cotton.checkout.sources import Source
from cotton.entries import Entry


def with_scripts(root: Path, sources: Sequence[Source]) -> list[Source]:
    return godot_scripts.with_scripts(root, renpy_scripts.with_scripts(root, sources))


def follows_scripts(source: Source) -> bool:
    return renpy_scripts.follows_scripts(source) or godot_scripts.follows_scripts(source)


def as_registered(source: Source, entries: Sequence[Entry]) -> Source:
    """For a stored file that follows scripts: `entries` are its segments, in their order."""
    engine = godot_scripts if godot_scripts.follows_scripts(source) else renpy_scripts
    informed: Source = engine.as_registered(source, entries)
    return informed
