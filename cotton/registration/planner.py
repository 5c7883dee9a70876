"""Brings a project's lines up to date with its files, in memory. Nothing here reads or writes."""

from collections.abc import Sequence

from cotton.checkout import plain_json
from cotton.checkout.existing import ExistingTranslations, LineInFile
from cotton.checkout.merge import Outcome, copy_source, reset, with_pivot
from cotton.checkout.record import label
from cotton.checkout.sources import Guidance, Source
from cotton.checks import check_line
from cotton.digests import digest
from cotton.engine.settings import BatchSettings
from cotton.locales import closest
from cotton.registration import earlier_readings, fingerprints, returns
from cotton.registration.matching import match
from cotton.registration.plan import Known, Plan, Request
from cotton.registration.reader import Reader, take
from cotton.registration.reguiding import excuse_first_guidance, take_inputs
from cotton.registration.returns import History
from cotton.script.inputs import NOTHING, stale_causes
from cotton.script.lines import FileReason, ScriptLine, ScriptSegment


def make_plan(request: Request, known: Known, settings: BatchSettings) -> Plan:
    """The plan, for a project whose lines have no past but what the records tell."""
    return Planner(request, known, settings).finish(History())


class Planner:
    """Plans in two steps, so that the past of the lines in doubt can be looked up in between."""

    def __init__(self, request: Request, known: Known, settings: BatchSettings) -> None:
        self._known = known
        self._stored = known.project.guidance if known.project else Guidance()
        guidance = request.guidance or self._stored
        matched = match(request, known)
        prints = fingerprints.Fingerprints(guidance, request.fonts)
        plan = Plan(request, settings, guidance, prints, matched.segments, matched.removed, matched.patch)
        plan.registered, plan.untouched = known.ends.keys(), known.untouched
        file_lines: dict[str, list[LineInFile]] = {}
        for source in request.sources:
            if source.path not in plan.untouched:
                _refresh(plan, source, file_lines)
        self._plan = plan
        self._readers = [Reader(plan, locale, of_locale) for locale, of_locale in file_lines.items()]
        for reader in self._readers:
            reader.read()
        self.doubts = [doubt for reader in self._readers for doubt in reader.doubts]

    def finish(self, history: History) -> Plan:
        plan = self._plan
        returns.date(plan, self.doubts, history)
        for doubt in self.doubts:
            take(plan, *doubt)
        for reader in self._readers:
            reader.join_rows()
            reader.recall()
            reader.excuse_contexts()
        _patch_from_records(plan, self._known, self._readers)
        for source in plan.request.sources:
            for segment in plan.segments[source.path]:
                _settle(plan, source, segment, self._stored)
        return plan


def _patch_from_records(plan: Plan, known: Known, readers: Sequence[Reader]) -> None:
    """On a fresh machine every segment is new to the database, and the records tell what the patch was."""
    recorded = {place: change for reader in readers for place, change in reader.recorded.items()}
    if not recorded:
        return
    for file in sorted({file for file, _ in recorded} - {segment.file for segment in known.segments}):
        # A plural form that no locale has is in no record.
        recorded |= {(file, one.entry.key): None for one in plan.segments[file] if not one.lines}
        gone = {one.key: one for reader in readers if reader.locator for one in reader.locator.removed(file)}
        plan.patch.changes += gone.values()
    plan.patch.revise(recorded)


def _borrowed(plan: Plan, source: Source) -> set[str]:
    """The pivot and reference locales, whose existing translations serve the others."""
    settings = plan.settings
    borrowed = {settings.pivot} if settings.pivot else set()
    if settings.reference:
        existing = {locale for segment in plan.segments[source.path] for locale in segment.lines}
        spelled = (source.source_locale, *source.locales, *sorted(existing))
        borrowed |= {closest(locale, spelled) or locale for locale in settings.reference}
    return borrowed


def _lends(plan: Plan, locale: str, held: ExistingTranslations, segment: ScriptSegment) -> bool:
    """A copy of the source is no reference, and its line would wait for a translation for ever."""
    entry = segment.entry
    found = [texts[entry.key].text for texts in held.found.values() if entry.key in texts]
    return any(locale == plan.settings.pivot or text != entry.text for text in found)


def _locales_to_read(plan: Plan, source: Source) -> list[str]:
    """A table's other columns are written along with those asked for, so their edits are read too."""
    existing = {locale for segment in plan.segments[source.path] for locale in segment.lines}
    others = _borrowed(plan, source)
    if source.document and source.document.multilingual:
        others |= existing | set(plan.request.files.exported_locales(source))
    return [
        *source.locales,
        *sorted(locale for locale in others if locale not in (*source.locales, source.source_locale)),
    ]


def _refresh(plan: Plan, source: Source, file_lines: dict[str, list[LineInFile]]) -> None:
    """Gives every line its present inputs, and every segment a line in the locales that are read."""
    existing_translations = {
        locale: plan.request.files.existing_translations(source, locale)
        for locale in _locales_to_read(plan, source)
    }
    borrowed = _borrowed(plan, source) - set(source.locales)
    keys = {entry.key for entry in source.entries}
    for segment in plan.segments[source.path]:
        if segment.quiet:
            continue
        entry = segment.entry
        terms = plan.fingerprints.glossary.find(entry.text)
        segment.changed |= terms != segment.terms
        segment.terms = terms
        shared, name = fingerprints.of_entry(entry), label(entry.key)
        for line in segment.lines.values():
            inputs = plan.fingerprints.of_line(shared, segment, line.locale, line.inputs[-len(NOTHING) :])
            take_inputs(line, inputs)
        for locale, held in existing_translations.items():
            if locale not in segment.lines:
                asked = locale in source.locales or name in held.rows
                # The game's own text in the pivot locale is a better start than a machine's.
                asked |= locale in borrowed and _lends(plan, locale, held, segment)
                if not (asked and source.applies(entry, locale, held.base)):
                    continue
                segment.lines[locale] = ScriptLine(
                    locale, plan.fingerprints.of_line(shared, segment, locale, NOTHING)
                )
            old_key = "" if segment.old_key in keys else segment.old_key
            file_lines.setdefault(locale, []).append(
                LineInFile(segment, segment.lines[locale], name, old_key)
            )
    for locale, held in existing_translations.items():
        if locale not in borrowed or any(locale in segment.lines for segment in plan.segments[source.path]):
            plan.existing_translations[source.path, locale] = held


def _settle(plan: Plan, source: Source, segment: ScriptSegment, stored: Guidance) -> None:
    for line in segment.lines.values():
        if (
            line.reason == FileReason.COPY
            and source.options.copies == "translate"
            and line.locale in source.locales
        ):
            reset(line)
            plan.outcomes[Outcome.COPY_IGNORED] += 1
        if segment.skip and not line.protected:
            copy_source(line, segment.entry.text)
        elif line.reason == FileReason.SKIPPED:
            reset(line)
        excuse_first_guidance(line, stored)
        earlier_readings.excuse_static_id(segment, line)
        if source.document and source.document.format in plain_json.FORMATS:
            held = plan.existing_translations.get((source.path, line.locale))
            if held and held.without_contexts:
                earlier_readings.excuse_description(line)
        if line.pivot_locale and (pivot := segment.lines.get(line.pivot_locale)):
            _follow_pivot(line, pivot)
        if line.decisions and line.real:
            line.findings = tuple(check_line(plan.fingerprints.subject(source, segment, line)))


def _follow_pivot(line: ScriptLine, pivot: ScriptLine) -> None:
    """A pivot that the files have changed, by an edit or another machine's export, outdates the line."""
    usable = pivot.real and pivot.done and "source" not in stale_causes(pivot.made_from, pivot.inputs)
    inputs = with_pivot(line.inputs, digest(pivot.text))
    if pivot.rewritten and usable and inputs != line.inputs:
        line.earlier_inputs, line.inputs = line.earlier_inputs or line.inputs, inputs
