"""Adds to a Godot project's tables and templates the speakers, scenes and notes of its dialogue scripts."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path, PurePosixPath

from cotton.checkout.engines.folder import GameFolder
from cotton.checkout.sources import Source
from cotton.entries import Entry
from cotton.formats.godot.scripts import Spoken, names_of, read_script
from cotton.formats.po.document import Po


def follows_scripts(source: Source) -> bool:
    document = source.document
    return (
        document.of_godot if isinstance(document, Po) else bool(document and document.format == "csv-godot")
    )


def with_scripts(root: Path, sources: Sequence[Source]) -> list[Source]:
    """Any other source, and one outside a Godot project, is returned as it is."""
    lines_of = cache(_lines)
    informed = []
    for source in sources:
        folders = (root / one for one in PurePosixPath(source.path).parents if follows_scripts(source))
        project = next((one for one in folders if (one / "project.godot").is_file()), None)
        lines = lines_of(project) if project else {}
        informed.append(_told(source, lines) if lines else source)
    return informed


def as_registered(source: Source, entries: Sequence[Entry]) -> Source:
    """A stored file has no scripts beside it. Its segments have what those told."""
    stored = {entry.key: entry for entry in entries}

    def describe(entry: Entry) -> Entry:
        old = stored.get(entry.key, entry)
        if (old.speaker, old.scene, old.note) == (entry.speaker, entry.scene, entry.note):
            return entry
        return entry.derive(speaker=old.speaker, scene=old.scene, note=old.note)

    return _with(source, describe)


def _lines(project: Path) -> dict[str, Spoken]:
    """By name. A text that several characters say has one translation, and so no speaker."""
    game = GameFolder.scan(project).without(["addons"])
    lines: dict[str, Spoken] = {}
    for path in game.matching("*.dialogue", "*.dtl"):
        for line in read_script(game.text(path), path):
            if lines.setdefault(line.name, line).speaker != line.speaker:
                lines[line.name] = replace(lines[line.name], speaker="")
    return lines


def _told(source: Source, lines: Mapping[str, Spoken]) -> Source:
    def describe(entry: Entry) -> Entry:
        line = next((lines[name] for name in names_of(entry) if name in lines), None)
        if line is None:
            return entry
        return entry.derive(
            speaker=entry.speaker or line.speaker, scene=line.scene, note=entry.note or line.note
        )

    return _with(source, describe)


def _with(source: Source, describe: Callable[[Entry], Entry]) -> Source:
    document = copy.copy(source.document)
    assert document is not None
    document.entries, document.reads_scripts = list(map(describe, source.entries)), True
    return replace(source, document=document, entries=document.entries)
