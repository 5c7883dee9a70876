"""Finding a game's text in its folder: the detectors propose, and reading each file decides."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from cotton.checkout import disk, unrelated
from cotton.checkout.config import Checkout, Config, FileOptions, validate
from cotton.checkout.engines.detection import Detection, ExportNeeded, LeftOut
from cotton.checkout.engines.folder import GameFolder
from cotton.checkout.engines.layouts.registry import detect_layouts
from cotton.checkout.engines.registry import OWN_EXPORT, detect_engines
from cotton.checkout.engines.settings import settings
from cotton.checkout.scripts import with_scripts
from cotton.checkout.sources import Source
from cotton.checkout.translated_files import translated_files
from cotton.checks.script import WrongScript
from cotton.errors import InputError
from cotton.locales import closest
from cotton_services.checkout import source_files


@dataclass(slots=True)
class Recognition:
    detections: list[Detection] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    # The keys of cotton.toml that give these sources.
    keys: dict[str, Any] = field(default_factory=dict)
    # The locale of each file that translates a source.
    translated: dict[str, str] = field(default_factory=dict)

    @property
    def engine(self) -> str | None:
        """The one whose text was found, before one that only hosts it."""
        named = [one for one in self.detections if one.engine]
        return next((one.engine for one in sorted(named, key=lambda one: not one.sources)), None)


def recognize(
    checkout: Checkout, to: Sequence[str], flags: source_files.Flags, others: Iterable[str] = ()
) -> Recognition:
    """`others` are files that are known to be no script, such as the glossary."""
    asked = validate(FileOptions, flags)
    game = GameFolder.scan(checkout.root, to, asked.source_locale).without(others)
    search = _Search(checkout, game, flags, list(others))
    engines = detect_engines(game)
    for detection in engines:
        search.add(detection, of_engine=True)
    for detection in detect_layouts(search.rest(), asked.read_options, beside_engine=bool(engines)):
        search.add(detection, of_engine=False)
    return search.finish()


def exports_needed(checkout: Checkout) -> list[ExportNeeded]:
    """Which of the engine's own exports are missing, or older than the scripts, as the game is today."""
    config = checkout.config
    if config.engine not in OWN_EXPORT:
        return []
    # Once they exist, Ren'Py's sources are held against the scripts whenever they are read.
    if config.engine == "renpy" and any(disk.expand(checkout.root, one) for one in config.sources):
        return []
    game = GameFolder.scan(checkout.root, config.to, config.source_locale)
    return [needed for one in detect_engines(game, OWN_EXPORT) for needed in one.exports_needed]


class _Search:
    def __init__(
        self, checkout: Checkout, game: GameFolder, flags: source_files.Flags, others: Sequence[str]
    ) -> None:
        self._checkout, self._game, self._flags, self._others = checkout, game, flags, others
        self._files = frozenset(game.files)
        self._found = Recognition()
        self._sources: dict[str, Source] = {}
        self._excluded: list[str] = []
        self._in_a_target: list[Source] = []

    def add(self, detection: Detection, *, of_engine: bool) -> None:
        read, excluded = self._read(detection)
        if guess := _other_language(read.values()):
            options = detection.options.model_copy(update={"source_locale": guess})
            note = f"The text looks like {guess} by its script. If that is wrong, correct `from`."
            detection = replace(detection, options=options, notes=(*detection.notes, note))
            read, excluded = self._read(detection)
        refused = {path: why for path, one in read.items() if (why := self._refusal(path, one, of_engine))}
        kept = {path: one for path, one in read.items() if isinstance(one, Source) and path not in refused}
        self._sources |= kept
        self._found.left_out += [*detection.left_out, *refused.values()]
        if kept or of_engine:
            sources = tuple(
                one for one in detection.sources if self._is_worth_naming(one, detection, refused)
            )
            self._found.detections.append(replace(detection, sources=sources))
            self._excluded += [*excluded, *(path for path in refused if path not in detection.sources)]

    def rest(self) -> GameFolder:
        """The files that nothing has accounted for."""
        named = (path for one in self._found.left_out for path in one.paths)
        rest = self._game.without([*self._sources, *named])
        self._found.translated = translated_files(self._game, list(self._sources.values()))
        return rest.without(self._found.translated)

    def finish(self) -> Recognition:
        if self._in_a_target and not any(source.entries for source in self._sources.values()):
            source = self._in_a_target[0]
            remedy = "Leave it out of the target locales, or name the source's language with --from."
            raise InputError(f"{source.source_locale} is the source locale", remedy, file=source.path)
        found = self._found
        for path in self.rest().readable():
            reason = unrelated.OF_A_TOOL if unrelated.is_of_a_tool(path) else unrelated.NO_SIGN
            found.left_out.append(LeftOut((path,), reason))
        found.sources = with_scripts(self._checkout.root, list(self._sources.values()))
        found.left_out = LeftOut.grouped(found.left_out, but=self._sources)
        found.keys = settings(found.detections, self._files, self._flags)
        if excluded := [path for path in dict.fromkeys(self._excluded) if path not in self._sources]:
            found.keys["exclude"] = excluded
        if found.engine in OWN_EXPORT:
            found.keys["engine"] = found.engine
        return found

    def _read(self, detection: Detection) -> tuple[dict[str, Source | InputError], list[str]]:
        """The files that `translate` would find, and those that it must be told to pass over."""
        config = validate(Config, settings([detection], self._files, self._flags))
        checkout = replace(self._checkout, config=config)
        paths = [path for pattern in detection.sources for path in self._find(checkout, pattern)]
        unwanted = [path for one in detection.left_out for path in one.paths]
        excluded = [one for one in unwanted if any(disk.is_excluded(path, [one]) for path in paths)]
        read: dict[str, Source | InputError] = {}
        for path in dict.fromkeys(paths):
            if path not in self._sources and not disk.is_excluded(path, excluded):
                try:
                    read[path] = source_files.read(checkout, path, self._flags, ())
                except InputError as error:
                    read[path] = error
        return {path: self._in_targets(one) for path, one in read.items()}, excluded

    def _in_targets(self, one: Source | InputError) -> Source | InputError:
        return replace(one, locales=self._game.to) if isinstance(one, Source) else one

    def _find(self, checkout: Checkout, pattern: str) -> list[str]:
        try:
            return source_files.find_sources(checkout, [pattern], self._flags, self._others)
        except source_files.NothingThere:
            return []

    def _refusal(self, path: str, one: Source | InputError, of_engine: bool) -> LeftOut | None:
        if isinstance(one, InputError):
            return LeftOut.because_of(path, one)
        if target := closest(one.source_locale, self._game.to):
            self._in_a_target.append(one)
            return LeftOut((path,), f"it is written in {target}, which is a target")
        # An engine may need a copy of a file that has no text yet.
        return None if one.entries or of_engine else LeftOut((path,), "it holds no text")

    def _is_worth_naming(self, source: str, detection: Detection, refused: Mapping[str, LeftOut]) -> bool:
        """Not if `translate` would find nothing there, unless the engine's export is still to come."""
        files = [source] if source in self._files else disk.expand(self._game.root, source)
        if not files:
            return bool(detection.exports_needed)
        return any(path not in refused for path in files)


def _other_language(read: Iterable[Source | InputError]) -> str:
    """The language of the script that most of the files were refused for."""
    guesses: Counter[str] = Counter()
    for one in read:
        if isinstance(one, WrongScript):
            guesses[one.guess] += 1
        elif isinstance(one, Source) and any(re.search(r"\w \w", entry.text) for entry in one.entries):
            guesses[""] += 1
    if guesses.total() == 0 or guesses[""] * 2 > guesses.total():
        return ""
    del guesses[""]
    # A Japanese list of names may have no kana.
    return "ja" if guesses["ja"] else guesses.most_common(1)[0][0]
