"""Unreal: the PO files that the Localization Dashboard exports, one for each target and culture."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from cotton.checkout.config import FileOptions
from cotton.checkout.engines.detection import Detection, ExportNeeded, LeftOut
from cotton.checkout.engines.exports import readable
from cotton.checkout.engines.folder import GameFolder
from cotton.formats.quotes import grouped
from cotton.locales import closest, recognize

_EXPORTED = re.compile(r"(?m)^#\. (?:Key|SourceLocation):\t")
_NOT_THE_GAMES = {"Plugins", "Engine", "Saved", "Intermediate"}
_DASHBOARD = "Tools > Localization Dashboard"
_HOW_TO_EXPORT = f"In {_DASHBOARD}, press Gather Text and then Export Text."


def detect(game: GameFolder) -> Detection | None:
    projects = game.matching("*.uproject")
    exported = [path for path in game.matching("*.po") if _EXPORTED.search(game.text(path))]
    if not (projects or exported):
        return None
    own = [path for path in exported if _is_the_games(path)]
    # Content/Localization/Game/de/Game.po is the target Game in the culture de.
    targets = grouped(own, lambda path: (PurePosixPath(path).parent.parent, PurePosixPath(path).stem))
    settings = "\n".join(map(game.text, filter(_is_the_games, game.matching("**/Config/Localization/*.ini"))))
    native = game.source_locale or next(iter(_cultures(settings, "NativeCulture")), None)
    sources = [path for paths in targets.values() if (path := _native_file(game, paths, native))]
    cultures = _cultures(settings, "CulturesToGenerate") or {
        locale: _culture(path) for path in own if (locale := recognize(_culture(path)))
    }
    known = {locale: cultures[match] for locale in game.to if (match := closest(locale, cultures))}
    native = native or next((recognize(_culture(path)) for path in sources), None)
    prefix = posixpath.dirname(min(projects, key=len, default=""))
    awaited = posixpath.join(
        prefix, f"Content/Localization/*/{cultures.get(native or '', native or 'en')}/*.po"
    )
    names = {locale: name for locale, name in known.items() if name != locale}
    options = {"in_place": True, "source_locale": native, "locale_names": names}
    others = tuple(path for path in exported if path not in own)
    return Detection(
        "unreal",
        "Unreal",
        tuple(sources) or (awaited,),
        FileOptions.model_validate({name: value for name, value in options.items() if value}),
        loads_from="The Localization Dashboard imports each culture from its folder beside the native one.",
        left_out=(LeftOut(others, "the text of plugins or the engine, or a build's copy"),) if others else (),
        switch_on=tuple(_steps([locale for locale in game.to if locale not in known])),
        exports_needed=tuple(_exports_needed(game, sources, len(targets))),
    )


def _is_the_games(path: str) -> bool:
    return _NOT_THE_GAMES.isdisjoint(PurePosixPath(path).parts[:2])


def _culture(path: str) -> str:
    return PurePosixPath(path).parent.name


def _cultures(settings: str, key: str) -> Mapping[str, str]:
    names = re.findall(rf"(?m)^\+?{key}=([\w-]+)", settings)
    return {locale: name for name in names if (locale := recognize(name))}


def _native_file(game: GameFolder, paths: Sequence[str], native: str | None) -> str | None:
    by_locale = {locale: path for path in paths if (locale := recognize(_culture(path)))}
    if native:
        return by_locale.get(closest(native, by_locale) or "")
    # The native culture's file repeats each source text, and English passes for a source whatever it holds.
    documents = readable(game, paths)
    repeating = [path for path, one in documents.items() if one.source_locale]
    return min(repeating, key=lambda path: _culture(path).startswith("en"), default=None)


def _exports_needed(game: GameFolder, sources: Sequence[str], targets: int) -> Iterator[ExportNeeded]:
    if len(sources) < max(targets, 1):
        yield ExportNeeded("The native culture's PO file is missing.", _HOW_TO_EXPORT)
        return
    gathered = game.matching("**/Content/*.uasset", "**/Content/*.umap", "**/Source/*.cpp", "*.manifest")
    if newer := game.newer_than(filter(_is_the_games, gathered), sources):
        problem = (
            f"{sources[0]} is older than {len(newer):,} of the project's files, which may have new text."
        )
        yield ExportNeeded(problem, _HOW_TO_EXPORT, newer)


def _steps(new: Sequence[str]) -> Iterator[str]:
    if new:
        yield f"In {_DASHBOARD}, add the cultures {', '.join(new)} to the target."
    yield f"After translating, press Import Text and then Compile Text in {_DASHBOARD}."
    yield "Under Project Settings > Packaging, tick the cultures in Localizations to Package."
