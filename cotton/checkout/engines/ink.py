"""Ink: scripts joined by INCLUDE, of which each locale gets a copy. It has no project file."""

import glob
import posixpath
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from cotton.checkout import record
from cotton.checkout.config import FileOptions
from cotton.checkout.engines.detection import Detection, LeftOut
from cotton.checkout.engines.folder import GameFolder
from cotton.entries import ReadOptions
from cotton.errors import InputError
from cotton.formats.ink.document import Ink
from cotton.formats.paths import locale_in_path

_OUT, _UNITY_OUT = "translations", "Assets/Translations"
_PLUGINS = ("Library/*", "Packages/*", "**/addons/*", "Assets/Plugins/*", "**/Ink/Demos/*")
_NAMED = 8


def detect(game: GameFolder) -> Detection | None:
    found = game.matching("*.ink")
    is_unity = bool(found) and all(path.startswith(("Assets/", "Library/", "Packages/")) for path in found)
    out = _UNITY_OUT if is_unity else _OUT
    samples = sorted(set(found) & set(game.matching(*_PLUGINS)))
    own = [path for path in found if path not in samples]
    copies = [path for path in own if _is_copy(game, path, own, out)]
    if not (scripts := [path for path in own if path not in copies]):
        return None
    documents = dict(_readable(game, scripts))
    included, missing = _follow_includes(documents, scripts)
    stories = [path for path in scripts if path not in included]
    left_out = (
        LeftOut(tuple(_compiled(game, scripts)), "compiled Ink; the translated scripts are compiled instead"),
        LeftOut(tuple(samples), "a plugin's own samples"),
        LeftOut(tuple(path for path in copies if not path.startswith(f"{out}/")), "translated copies"),
    )
    # Where the scripts stand in a folder such as en/, the other languages belong beside it.
    labelled = bool(documents) and all(one.source_locale for one in documents.values())
    return Detection(
        "ink",
        "Ink",
        _patterns(scripts, out),
        FileOptions(in_place=True) if labelled else FileOptions(out=out),
        loads_from="Ink has one language in a story. Each locale gets a copy of the scripts, to be compiled.",
        left_out=tuple(one for one in left_out if one.paths),
        switch_on=tuple(_steps(stories, is_unity)),
        notes=(*missing, *_notes(documents)),
    )


def _is_copy(game: GameFolder, path: str, scripts: Sequence[str], out: str) -> bool:
    """In another language's folder, with a namesake elsewhere; or in a folder that Cotton exports to."""
    if path.startswith(f"{out}/") and (game.root / out / record.FOLDER).is_dir():
        return True
    language = (game.source_locale or "en").split("-")[0]
    folders, name = PurePosixPath(path).parent.parts, PurePosixPath(path).name
    locales = (locale_in_path(f"{folder}/_", {}) for folder in folders)
    is_foreign = any(locale and locale.split("-")[0] != language for locale in locales)
    return is_foreign and any(other != path and PurePosixPath(other).name == name for other in scripts)


def _readable(game: GameFolder, paths: Sequence[str]) -> Iterator[tuple[str, Ink]]:
    for path in paths:
        with suppress(InputError):
            yield path, Ink(game.read(path), path, ReadOptions(game.source_locale))


def _follow_includes(documents: Mapping[str, Ink], scripts: Sequence[str]) -> tuple[set[str], list[str]]:
    """The scripts that are part of another, and a sentence for each INCLUDE that the copy will lack."""
    included, missing = set[str](), list[str]()
    for path, document in documents.items():
        for name in document.script.includes:
            # A path starts at the story's main file, which is usually in this folder or above it.
            folders = [*PurePosixPath(path).parents, *(PurePosixPath(one).parent for one in scripts)]
            places = (posixpath.normpath(folder / name.replace("\\", "/")) for folder in folders)
            if place := next((one for one in places if one in scripts), None):
                included.add(place)
            else:
                missing.append(f"{path} includes {name}, which is not among the sources. The copy needs it.")
    return included, missing


def _compiled(game: GameFolder, scripts: Sequence[str]) -> Iterator[str]:
    stems = {PurePosixPath(path).stem for path in scripts}
    for path in game.matching("*.json", "*.js"):
        if PurePosixPath(path).stem.removesuffix(".ink") in stems and '"inkVersion"' in game.text(path)[:200]:
            yield path


def _patterns(scripts: Sequence[str], out: str) -> tuple[str, ...]:
    """They find next week's scripts, and none of the copies."""
    patterns: list[str] = []
    deep: list[PurePosixPath] = []
    for folder in sorted({PurePosixPath(path).parent for path in scripts}):
        if folder in PurePosixPath(out).parents:
            patterns.append((folder / "*.ink").as_posix())
        elif not any(one in folder.parents for one in deep):
            deep.append(folder)
            patterns.append(f"{glob.escape(folder.as_posix())}/**/*.ink")
    return (*patterns, *(path for path in scripts if not path.endswith(".ink")))


def _steps(stories: Sequence[str], is_unity: bool) -> Iterator[str]:
    how = "Unity's Ink plugin does so on import" if is_unity else "use Inky, inklecate or inkjs"
    yield f"Compile each locale's copy of {_some(stories)}: {how}."
    yield "Make the game load the compiled JSON of the player's language."
    yield "Change the language only at the start of a story: a save holds positions in one compiled file."


def _notes(documents: Mapping[str, Ink]) -> Iterator[str]:
    left = sum((Counter(one.text_left) for one in documents.values()), Counter[str]())
    if left:
        counts = ", ".join(f"{kind} ({number:,})" for kind, number in left.items())
        yield f"Text that the story may show stays as it is, in {counts}."
    if names := sorted({name for one in documents.values() for name in one.kept_names}):
        yield (
            f"The names before a colon stay as they are: {_some(names)}. "
            "To translate one, list it under `text_fields`."
        )


def _some(names: Sequence[str]) -> str:
    rest = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + rest
