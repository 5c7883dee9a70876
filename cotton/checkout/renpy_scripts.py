"""Adds to the sources in a Ren'Py game's tl/ folder what the scripts beside it tell."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from cotton.checkout.renpy_folder import Language, RenPyFolder, language_of
from cotton.checkout.sources import Source
from cotton.entries import Entry
from cotton.errors import InputError
from cotton.formats.notices import Notice
from cotton.formats.quotes import grouped
from cotton.formats.renpy.comparison import Comparison, Cue, Mention, compare, translation_path
from cotton.formats.renpy.document import RenPy


def with_scripts(root: Path, sources: Sequence[Source]) -> list[Source]:
    """Any other source, and one in a folder that has no scripts, is returned as it is."""
    informed = {source.path: source for source in sources}
    games: dict[str, RenPyFolder] = {}
    for language, own in grouped(
        filter(follows_scripts, sources), lambda source: language_of(source.path)
    ).items():
        if language:
            game = games.setdefault(language.game, RenPyFolder(root, language.game))
            informed |= {source.path: source for source in _inform(game, language, own)}
    return list(informed.values())


def follows_scripts(source: Source) -> bool:
    return isinstance(source.document, RenPy) and language_of(source.path) is not None


def as_registered(source: Source, entries: Sequence[Entry]) -> Source:
    """A stored file has no scripts beside it. Its segments, in their order, have what those told."""
    cues = {one.key: Cue(one.speaker, one.scene, one.note, order) for order, one in enumerate(entries)}
    return _with(source, cues, {one.key for one in source.entries} - cues.keys()) if cues else source


def check_no_pair_repeats(root: Path, targets: Iterable[tuple[Source, str]]) -> None:
    """Ren'Py does not start if two files of a language have one `old`. A target is a source and a path."""
    exports = {path: source for source, path in targets if isinstance(source.document, RenPy)}
    for language, paths in grouped(exports, language_of).items():
        if not language:
            continue
        # A source that is filled in place gains no pair.
        written = {
            entry.text: path
            for path in paths
            for entry in exports[path].entries
            if entry.key == entry.text and path != exports[path].path
        }
        others = RenPyFolder(root, language.game).translations(language.name, but=paths) if written else {}
        for file in others.values():
            for unit in file.units.values():
                if not unit.id and unit.source in written:
                    raise InputError(
                        f"{unit.source[:60]!r} is also written to {written[unit.source]}, "
                        "and Ren'Py does not start with one `old` string twice",
                        "Move the pair into that file.",
                        file=file.file.name,
                        place=f"line {file.file.line(unit.lines[0].start)}",
                    )


def _inform(game: RenPyFolder, language: Language, sources: Sequence[Source]) -> Iterator[Source]:
    if not game.script_paths:
        return
    given = {language.within(one.path): one for one in sources}
    files = game.translations(language.name, but=[one.path for one in sources])
    files |= {name: one.document.blocks for name, one in given.items() if isinstance(one.document, RenPy)}
    found = compare(game.scripts, dict(sorted(files.items())))
    cues, orphans = (grouped(homes, lambda home: home[0]) for homes in (found.cues, found.orphans))
    # What concerns no one file of the folder is told with the first.
    notices: dict[str, list[Notice]] = {name: [] for name in given}
    first = next(iter(given))
    for script, notice in _notices(game, language, found, sources[0].options.skip):
        name = translation_path(script)
        if name in given or name not in files or not notice.blocks_release:
            notices[name if name in given else first].append(notice)
    for name, source in given.items():
        # A line that seems gone may be in a script that could not be read.
        gone = set() if game.unreadable else {key for _, key in orphans.get(name, ())}
        yield _with(source, {home[1]: found.cues[home] for home in cues.get(name, ())}, gone, notices[name])


def _with(source: Source, cues: dict[str, Cue], orphans: set[str], notices: Sequence[Notice] = ()) -> Source:
    assert isinstance(source.document, RenPy)
    document = source.document.informed(cues, orphans, notices)
    return replace(source, document=document, entries=document.entries)


def _notices(
    game: RenPyFolder, language: Language, found: Comparison, skip: Sequence[str]
) -> Iterator[tuple[str, Notice]]:
    """Each with the script that it is about."""

    def notice(at: Mention, kind: str, message: str, *, blocks: bool = True) -> tuple[str, Notice]:
        return at.script, Notice(game.place_of(at.script), f"line {at.row}", kind, message, blocks)

    missing = (one for one in found.missing if not any(fnmatchcase(one.text, pattern) for pattern in skip))
    for first, *more in grouped(missing, lambda one: one.script).values():
        lacks = f"tl/{language.name} lacks {first.text[:40]!r}" + (f" and {len(more):,} more" if more else "")
        yield notice(first, "changed_script", f"{lacks}. {language.how_to_generate}")
    for one in found.changed_under_id:
        message = f"the line changed under its `id`. Copy it into its block's comment in tl/{language.name}."
        yield notice(one, "changed_script", message)
    for one in found.untranslatable_names:
        message = f'the name cannot be translated. Write it as _("{one.text}"), and generate tl/ again.'
        yield notice(one, "unmarked_name", message, blocks=False)
    for error in game.unreadable.values():
        yield "", Notice("", "", "unread_script", str(error))
