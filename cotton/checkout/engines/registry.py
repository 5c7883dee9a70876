"""The engines that `cotton init` recognises."""

from importlib import import_module

from cotton.checkout.engines.detection import Detection, Detector
from cotton.checkout.engines.folder import GameFolder

# Modules of this package, each with `detect`. All are asked, since a Unity game may hold Ink or Yarn. The
# first to find sources names the engine, and a file that two claim belongs to the earlier.
_MODULES: tuple[str, ...] = (
    # Engines whose scripts are the game.
    "rpgmaker",
    # Dialogue tools that run inside another engine.
    # General engines.
)


def detect_engines(game: GameFolder) -> list[Detection]:
    detectors: list[Detector] = [import_module(f"{__package__}.{name}").detect for name in _MODULES]
    return [found for detect in detectors if (found := detect(game))]
