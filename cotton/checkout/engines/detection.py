"""What a detector returns. Paths are relative to the game's folder; sentences are shown as they are."""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass, field

from cotton.checkout.config import FileOptions
from cotton.checkout.engines.folder import GameFolder
from cotton.errors import InputError


@dataclass(frozen=True, slots=True)
class LeftOut:
    # Files or folders. Where `sources` would find them, cotton.toml lists them under `exclude`.
    paths: tuple[str, ...]
    # Follows the paths and a colon: "the add-on's own interface".
    reason: str

    @classmethod
    def because_of(cls, path: str, error: InputError) -> "LeftOut":
        place = f"{error.place}: " if error.place else ""
        return cls((path,), f"{place}{error.problem}. {error.remedy}".rstrip("."))

    @classmethod
    def grouped(cls, found: Iterable["LeftOut"], but: Container[str] = ()) -> list["LeftOut"]:
        """One for each reason. A path keeps the first reason that was given for it."""
        reasons: dict[str, str] = {}
        for one in found:
            reasons |= {path: one.reason for path in one.paths if path not in reasons and path not in but}
        paths: dict[str, list[str]] = {}
        for path, reason in reasons.items():
            paths.setdefault(reason, []).append(path)
        return [cls(tuple(its), reason) for reason, its in paths.items()]


@dataclass(frozen=True, slots=True)
class ExportNeeded:
    """The engine's own export of its text is missing, or older than the scripts."""

    # "game/tl/german is missing."
    problem: str
    # "Run `renpy . translate german`."
    remedy: str
    # The scripts whose lines it lacks.
    scripts: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Detection:
    """One engine's text in a game.

    The destination is stated with the keys that any cotton.toml has, so nothing after `init` depends on
    the engine:

    - `in_place=True` where the engine loads a locale from the source itself or from its neighbour, which is
      the format's `Document.beside`. Prefer this.
    - `out="game/tl/{locale}/{name}"` for any other place. A template has {locale}, {dir}, {name} and {stem}.
    - `locale_names` with either, for the target locales that the engine spells in its own way.
    """

    # As `--json` gives it: "rpgmaker". None for files that belong to no one engine.
    engine: str | None
    # As people call it: "RPG Maker MZ".
    title: str
    # Files, folders or globs. A glob also finds next week's files. One that finds nothing yet is allowed
    # while `exports_needed` says how to make its files.
    sources: tuple[str, ...] = ()
    # For all these sources: markup, source_locale, locale_names, destination. Only what is set is written.
    options: FileOptions = field(default_factory=FileOptions)
    # Further options for the sources that a pattern matches, as in cotton.toml's [files."pattern"].
    files: Mapping[str, FileOptions] = field(default_factory=dict)
    # A sentence for the comment above the destination: "Ren'Py loads a language from game/tl/<name>."
    loads_from: str = ""
    left_out: tuple[LeftOut, ...] = ()
    # What to do in the game so that it shows the translations, a sentence for each step.
    switch_on: tuple[str, ...] = ()
    exports_needed: tuple[ExportNeeded, ...] = ()
    # Whatever else was noticed: "14 plugin commands hold text, which stays as it is."
    notes: tuple[str, ...] = ()


# Returns None unless the folder holds its engine. It writes nothing and runs nothing. It need not count or
# check its sources: `init` reads each one, and leaves out and names any that cannot be read.
Detector = Callable[[GameFolder], Detection | None]
