"""An audit's lines in packs, and the judge's prompt for each, as a batch would make it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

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


def packs_of(lines: Sequence[AuditLine], settings: BatchSettings, *, sampled: bool) -> list[list[AuditLine]]:
    """A sample has few lines of any one scene, so its packs take those of several."""
    size = min(settings.pack_size, JUDGE.pack_size(settings))
    packs = []
    # Two deliveries of one script are judged apart.
    for _, group in groupby(lines, lambda line: (line.source.path, line.file.name, line.file.locale)):
        own = list(group)
        wanted = (
            RunSpec(at, 0, "", replace(line.entry, scene="") if sampled else line.entry, "", "")
            for at, line in enumerate(own)
        )
        packs += [[own[spec.line_id] for spec in pack] for pack in plan_packs(wanted, size)]
    return packs


class Prompter:
    def __init__(self, guidance: Guidance, settings: BatchSettings) -> None:
        self._told, self._cast, self._settings = Fingerprints(guidance), Cast(guidance.cast), settings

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
        )

    def _lines(self, pack: Sequence[AuditLine]) -> Iterator[PromptLine]:
        shown = {line.position for line in pack}
        for line in pack:
            near = {at: entry for at, entry in line.neighbours().items() if at not in shown}
            shown |= near.keys()
            terms = self._told.rules(self._told.glossary.find(line.entry.text), line.file.locale)
            yield PromptLine(
                # An answer is kept under its question, which a new row above the line must not change.
                replace(self._cast.naming(line.entry), row=0, stated=()),
                Brief(terms),
                candidate=line.translation,
                before=tuple(
                    self._neighbour(line, entry) for at, entry in near.items() if at < line.position
                ),
                after=tuple(self._neighbour(line, entry) for at, entry in near.items() if at > line.position),
            )

    def _neighbour(self, line: AuditLine, entry: Entry) -> Neighbour:
        said = Entry(entry.key, entry.text, speaker=self._cast.naming(entry).speaker)
        existing = line.file.texts.get(entry.key)
        return Neighbour(said, existing.text if existing and not existing.fuzzy else "")
