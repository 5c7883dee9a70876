"""The layouts that `cotton init` recognises."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from cotton.checkout import destinations, record
from cotton.checkout.config import FileOptions
from cotton.checkout.engines.detection import Detection, LeftOut
from cotton.checkout.engines.folder import GameFolder
from cotton.checkout.engines.layouts import gettext, locale_files, platforms
from cotton.entries import ReadOptions

_NOT_THE_GAME = {
    "build": "made by the build", "bin": "made by the build", "obj": "made by the build",
    "dist": "made by the build", "target": "made by the build",
    "vendor": "another project's", "third_party": "another project's", "thirdparty": "another project's",
    "3rdparty": "another project's", "pods": "another project's", "carthage": "another project's",
    "test": "part of the tests", "tests": "part of the tests",
}  # fmt: skip
_OF_AN_ENGINE = dict.fromkeys(("addons", "packages", "plugins"), "part of an add-on")


def detect_layouts(game: GameFolder, options: ReadOptions, *, beside_engine: bool) -> list[Detection]:
    """Beside an engine, a platform's resources are those of a build, and not the game's text."""
    aside = _set_aside(game, _NOT_THE_GAME | (_OF_AN_ENGINE if beside_engine else {}))
    game = game.without(path for one in aside for path in one.paths)
    found = [] if beside_engine else list(platforms.detect(game))
    if any(one.engine == "paradox" for one in found):
        game = game.without(game.matching("**/localisation/*.yml", "**/localization/*.yml"))
    found += [*gettext.detect(game, beside_engine=beside_engine), *locale_files.detect(game, options)]
    return [*found, Detection(None, "", left_out=aside)]


def _set_aside(game: GameFolder, reasons: dict[str, str]) -> tuple[LeftOut, ...]:
    folders: dict[str, str] = {}
    for path in game.readable():
        for folder in reversed(PurePosixPath(path).parents):
            if reason := reasons.get(folder.name.lower()):
                folders[folder.as_posix()] = reason
                break
    folders |= dict.fromkeys(_earlier_exports(game), "Cotton's own exports")
    return tuple(LeftOut((folder,), reason) for folder, reason in folders.items())


def _earlier_exports(game: GameFolder) -> Iterator[str]:
    """What `cotton translate PATH` wrote before there was a cotton.toml."""
    out = FileOptions().out
    if (game.root / out / destinations.PSEUDO_FOLDER).is_dir():
        yield f"{out}/{destinations.PSEUDO_FOLDER}"
    for file in sorted((game.root / out / record.FOLDER).glob("*.tsv")):
        name = f"{out}/{record.FOLDER}/{file.name}"
        yield from (
            f"{out}/{path}" for path in record.Record.parse(game.read(name), name).destinations.values()
        )
