"""What new guidance does to a project's lines while its script stays as it is."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from cotton.checkout.sources import Guidance
from cotton.engine.states import LineState, Origin
from cotton.entries import Entry
from cotton.guidance.cast import Cast
from cotton.registration.briefing import Briefing
from cotton.registration.fingerprints import Fingerprints
from cotton.registration.plan import DueLine
from cotton.script.inputs import NOTHING, Inputs
from cotton.script.lines import FileReason, ScriptLine, ScriptSegment

Lines = list[tuple[ScriptSegment, ScriptLine]]


def take_inputs(line: ScriptLine, inputs: str) -> None:
    if inputs != line.inputs:
        if line.state == LineState.NEEDS_REVIEW:
            line.made_from = line.made_from or line.inputs
        line.earlier_inputs, line.inputs = line.inputs, inputs


def excuse_first_guidance(line: ScriptLine, stored: Guidance) -> None:
    """Work that was imported before the project had a glossary or a cast was not made from their absence."""
    from_file = line.reason in (FileReason.IMPORTED, FileReason.COPY, FileReason.FUZZY)
    if line.earlier_inputs and from_file and line.made_from:
        then, now = Inputs.parse(line.made_from), Inputs.parse(line.inputs)
        glossary = then.glossary if stored.terms else now.glossary
        line.made_from = str(then._replace(glossary=glossary, cast=then.cast if stored.cast else now.cast))


@dataclass(slots=True)
class Reguided:
    # The lines with new inputs, those of them that become stale, and how many cease to be.
    refreshed: Lines = field(default_factory=list)
    stale: Lines = field(default_factory=list)
    restored: int = 0


class Reguiding:
    """Two steps, so that only the lines of the segments that are touched have to be loaded."""

    def __init__(self, old: Guidance, new: Guidance) -> None:
        self._old, self._new = old, new
        self.fingerprints = Fingerprints(new)
        self.changes_terms = set(old.terms) != set(new.terms)
        self.changes_cast = set(old.cast) != set(new.cast)
        self._entries: Mapping[tuple[str, str], Entry] = {}

    def touched(
        self,
        segments: Iterable[ScriptSegment],
        locales: Sequence[str],
        entries: Mapping[tuple[str, str], Entry],
    ) -> list[ScriptSegment]:
        """Gives segments their new terms, and returns those whose guidance differs in some locale.

        `entries` are the files' own, by path and key: a stored segment does not say which names were derived.
        """
        self._entries = entries
        before, after = Fingerprints(self._old), self.fingerprints
        casts = Cast(self._old.cast), Cast(self._new.cast)

        @cache
        def rules_differ(then: tuple[str, ...], now: tuple[str, ...]) -> bool:
            return any(before.rules(then, one) != after.rules(now, one) for one in locales)

        @cache
        def cast_differs(speaker: str, listener: str) -> bool:
            return any(len({cast.used_by(speaker, listener, one) for cast in casts}) > 1 for one in locales)

        found = []
        for segment in segments:
            then, stated = segment.terms, self._entry(segment).as_stated()
            if self.changes_terms:
                segment.terms = after.glossary.find(segment.entry.text)
                segment.changed = segment.terms != then
            if rules_differ(then, segment.terms) or cast_differs(stated.speaker, stated.listener):
                found.append(segment)
        return found

    def refresh(self, touched: Iterable[ScriptSegment], locales: Sequence[str]) -> Reguided:
        """Gives lines the inputs that a registration would. A removed locale waits for its return."""
        result = Reguided()
        for segment in touched:
            as_read = replace(segment, entry=self._entry(segment))
            for line in (one for one in segment.lines.values() if one.locale in locales):
                was_stale, inputs = line.stale, Inputs.parse(line.inputs)
                shared = f"{NOTHING}.{NOTHING}"
                fresh = Inputs.parse(self.fingerprints.of_line(shared, as_read, line.locale, NOTHING))
                cast = fresh.cast if self.changes_cast else inputs.cast
                take_inputs(line, str(inputs._replace(glossary=fresh.glossary, cast=cast)))
                excuse_first_guidance(line, self._old)
                if not line.earlier_inputs:
                    continue
                if line.reason == FileReason.SKIPPED and line.made_from:
                    line.made_from = line.inputs
                result.refreshed.append((segment, line))
                if line.origin != Origin.PSEUDO and not segment.skip:
                    result.restored += was_stale and not line.stale
                    if line.stale and not was_stale:
                        result.stale.append((segment, line))
        return result

    def _entry(self, segment: ScriptSegment) -> Entry:
        return self._entries.get((segment.file, segment.entry.key), segment.entry)


def gets_proposal(segment: ScriptSegment, line: ScriptLine) -> bool:
    """Whether a new translation would go beside the line's text, and not in its place."""
    return line.real and (line.protected or (line.done and segment.locked_text is not None))


def due_again(lines: Lines, briefing: Briefing) -> list[DueLine]:
    """Stale lines as the next batch would take them, for an estimate."""
    ordered = sorted(lines, key=lambda pair: (pair[0].file, pair[1].locale, pair[0].position))
    return [
        DueLine(one, line, briefing.brief(one.terms, line), gets_proposal(one, line), False)
        for one, line in ordered
    ]
