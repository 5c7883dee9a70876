"""The engines that `cotton init` recognises."""

from collections.abc import Container
from importlib import import_module

from cotton.checkout.engines.detection import Detection, Detector
from cotton.checkout.engines.folder import GameFolder

# Modules of this package, each with `detect`. All are asked, since a Unity game may hold Ink or Yarn. The
# first to find sources names the engine, and a file that two claim belongs to the earlier.
_MODULES: tuple[str, ...] = (
    # Engines whose scripts are the game.
    "rpgmaker",
    "renpy",
    # Dialogue tools that run inside another engine.
    "ink",
    "yarn",
    # General engines.
    "godot",
    "unreal",
    "unity",
)
# Those whose text reaches Cotton through an export of their own, which can fall behind the scripts.
OWN_EXPORT = ("renpy", "yarn", "godot", "unreal", "unity")


def detect_engines(game: GameFolder, among: Container[str] = _MODULES) -> list[Detection]:
    names = [name for name in _MODULES if name in among]
    detectors: list[Detector] = [import_module(f"{__package__}.{name}").detect for name in names]
    return [found for detect in detectors if (found := detect(game))]
