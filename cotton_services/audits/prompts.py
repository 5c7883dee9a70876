"""An audit's lines in packs, and the judge's prompt for each, as a batch would make it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from zlib import crc32

from cotton.audit.lines import AuditLine
from cotton.checkout.sources import Guidance
from cotton.engine.policy import plan_packs
from cotton.engine.settings import BatchSettings
from cotton.engine.specs import RunSpec
from cotton.entries import Entry
from cotton.guidance.brief import Brief
from cotton.guidance.cast import Cast
from cotton.registration.fingerprints import Fingerprints
from cotton_model.exchange import Neighbour, Prompt, PromptLine
from cotton_model.tasks.judge import JUDGE

# On average.
_SCENES_IN_A_STRETCH = 20
_MOST_WARNINGS = 4


def packs_of(lines: Sequence[AuditLine], settings: BatchSettings, *, sampled: bool) -> list[list[AuditLine]]:
    """A sample has few lines of any one scene, so its packs take no notice of scenes."""
    alike: defaultdict[object, list[RunSpec]] = defaultdict(list)
    for at, line in enumerate(lines):
        source, locale = line.source, line.file.locale
        file, entry = ("", replace(line.entry, scene="")) if sampled else (line.file.name, line.entry)
        frame = source.source_locale, locale, source.markup, source.patterns
        alike[frame].append(RunSpec(at, 0, file, entry, locale, ""))
    size = min(settings.pack_size, JUDGE.pack_size(settings))
    stretches = (stretch for wanted in alike.values() for stretch in _stretches(wanted, size))
    packs = (pack for stretch in stretches for pack in plan_packs(stretch, size))
    return [[lines[spec.line_id] for spec in pack] for pack in packs]


def _stretches(lines: Iterable[RunSpec], size: int) -> list[list[RunSpec]]:
    """Scenes that are packed together. Answers are kept by pack, so a new row must shift only a few.

    A stretch is a long scene, or short ones up to the next whose name happens to start one.
    """
    scenes: dict[str, list[RunSpec]] = {}
    for line in lines:
        scenes.setdefault(f"{line.file}/{line.entry.scene}", []).append(line)
    stretches: list[list[RunSpec]] = []
    closed = True
    for name, scene in scenes.items():
        long = len(scene) > size
        if closed or long or crc32(name.encode()) % _SCENES_IN_A_STRETCH == 0:
            stretches.append([])
        stretches[-1] += scene
        closed = long
    return stretches


class Prompter:
    def __init__(self, guidance: Guidance, settings: BatchSettings) -> None:
        self._told, self._cast, self._settings = Fingerprints(guidance), Cast(guidance.cast), settings
        self._synopsis = guidance.synopsis

    def prompt(self, pack: Sequence[AuditLine]) -> Prompt:
        source, locale = pack[0].source, pack[0].file.locale
        return Prompt(
            task=JUDGE.name,
            model=JUDGE.model(self._settings),
            effort=JUDGE.effort(self._settings),
            source_locale=source.source_locale,
            target_locale=locale,
            lines=tuple(self._lines(pack)),
            guide=self._told.guide(locale),
            markup=source.markup,
            patterns=source.patterns,
            verdict=self._settings.verdict,
        )

    def _lines(self, pack: Sequence[AuditLine]) -> Iterator[PromptLine]:
        shown = {(line.file.name, line.position) for line in pack}
        for line in pack:
            name, entry = line.file.name, self._cast.naming(line.entry)
            near = {at: self._neighbour(line, one) for at, one in line.neighbours().items()}
            near = {at: one for at, one in near.items() if (name, at) not in shown}
            shown |= {(name, at) for at in near}
            max_lines = entry.max_lines or line.source.options.max_lines or None
            yield PromptLine(
                # An answer is kept under its question, which a new row above the line must not change.
                replace(entry, row=0, stated=(), max_lines=max_lines),
                Brief(self._told.rules(self._told.glossary.find(entry.text), line.file.locale)),
                candidate=line.translation,
                before=tuple(one for at, one in near.items() if at < line.position),
                after=tuple(one for at, one in near.items() if at > line.position),
                synopsis=self._synopsis.about(line.source.path, line.entry.scene),
                file=line.source.path,
                warnings=tuple(dict.fromkeys(one.message for one in line.findings))[:_MOST_WARNINGS],
            )

    def _neighbour(self, line: AuditLine, entry: Entry) -> Neighbour:
        said = Entry(entry.key, entry.text, speaker=self._cast.naming(entry).speaker)
        existing = line.file.texts.get(entry.key)
        return Neighbour(said, existing.text if existing and not existing.fuzzy else "")
