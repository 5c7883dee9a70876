"""Brings a project's lines up to date with its files, in memory. Nothing here reads or writes."""

from collections.abc import Iterable, Mapping, Sequence

from cotton.checkout import keeping, plain_json
from cotton.checkout.existing import ExistingTranslations, LineInFile, Locator
from cotton.checkout.merge import FoundText, Outcome, copy_source, merge, reset, with_pivot
from cotton.checkout.record import label
from cotton.checkout.rehoming import Rehoming
from cotton.checkout.sources import Guidance, Source
from cotton.checks import check_line
from cotton.digests import digest
from cotton.engine.pseudo import looks_pseudo
from cotton.engine.settings import BatchSettings
from cotton.engine.states import LineState
from cotton.entries import Existing
from cotton.formats.quotes import grouped
from cotton.locales import closest
from cotton.registration import earlier_readings, fingerprints, returns
from cotton.registration.matching import match
from cotton.registration.plan import Known, Plan, Request
from cotton.registration.returns import Doubt, History
from cotton.script.inputs import NOTHING, Inputs, stale_causes
from cotton.script.lines import FileReason, Place, ScriptLine, ScriptSegment
from cotton.script.patch import Change
from cotton.script.record_row import Row

_PLACES: tuple[Place, ...] = ("destination", "source", "imported")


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
        plan.registered = known.ends.keys()
        file_lines: dict[str, list[LineInFile]] = {}
        for source in request.sources:
            _refresh(plan, source, file_lines)
        self._plan = plan
        self._readers = [_Reader(plan, locale, of_locale) for locale, of_locale in file_lines.items()]
        for reader in self._readers:
            reader.read()
        self.doubts = [doubt for reader in self._readers for doubt in reader.doubts]

    def finish(self, history: History) -> Plan:
        plan = self._plan
        returns.date(plan, self.doubts, history)
        for doubt in self.doubts:
            _take(plan, *doubt)
        for reader in self._readers:
            reader.join_rows()
            reader.recall()
            reader.excuse_contexts()
        _patch_from_records(plan, self._known, self._readers)
        for source in plan.request.sources:
            for segment in plan.segments[source.path]:
                _settle(plan, source, segment, self._stored)
        return plan


def _take(plan: Plan, segment: ScriptSegment, line: ScriptLine, in_file: FoundText) -> None:
    outcome = merge(line, in_file)
    if outcome and not (segment.skip and outcome is Outcome.COPY_IGNORED):
        plan.outcomes[outcome] += 1
    if outcome is Outcome.OUTDATED and in_file.found:
        plan.outdated.append((segment, line, in_file.found.text))


def _patch_from_records(plan: Plan, known: Known, readers: Sequence["_Reader"]) -> None:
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
        entry = segment.entry
        terms = plan.fingerprints.glossary.find(entry.text)
        segment.changed |= terms != segment.terms
        segment.terms = terms
        shared, name = fingerprints.of_entry(entry), label(entry.key)
        for line in segment.lines.values():
            inputs = plan.fingerprints.of_line(shared, segment, line.locale, line.inputs[-len(NOTHING) :])
            if inputs != line.inputs:
                if line.state == LineState.NEEDS_REVIEW:
                    line.made_from = line.made_from or line.inputs
                line.earlier_inputs, line.inputs = line.inputs, inputs
        for locale, held in existing_translations.items():
            if locale not in segment.lines:
                asked = locale in source.locales or name in held.rows
                # The game's own text in the pivot locale is a better start than a machine's.
                asked |= locale in borrowed and any(entry.key in texts for texts in held.found.values())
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


class _Reader:
    """Merges what the files hold for one locale into its lines."""

    def __init__(self, plan: Plan, locale: str, file_lines: Sequence[LineInFile]) -> None:
        self._plan, self._locale, self._file_lines = plan, locale, file_lines
        self._existing = dict(plan.request.files.left_behind(locale))
        self._existing |= {
            path: held for (path, other), held in plan.existing_translations.items() if other == locale
        }
        self._copies = {source.path: source.options.copies for source in plan.request.sources}
        self._keeps_copies: dict[tuple[str, Place], bool] = {}
        self.locator: Locator | None = None
        self._rehoming: Rehoming | None = None
        self._kept = [
            *plan.request.files.kept(locale),
            *(one for held in self._existing.values() for one in keeping.waiting(held)),
        ]
        # By file and key, what happened to the segments that only the record knows.
        self.recorded: dict[tuple[str, str], Change | None] = {}
        self.doubts: list[Doubt] = []
        # The files and earlier keys of the rows that went into their messages.
        self._joined: set[tuple[str, str]] = set()

    def read(self) -> None:
        if not (self._kept or any(held.rows or any(held.found.values()) for held in self._existing.values())):
            return
        locator = self.locator = Locator(self._existing, self._file_lines)
        self._plan.vacated |= {(file, self._locale) for file in locator.vacated - self._plan.segments.keys()}
        leaving = {(one.file, one.entry.key): one.entry.text for one in self._plan.removed}
        rehoming = self._rehoming = Rehoming(self._existing, self._file_lines, locator, leaving)
        for file_line in self._file_lines:
            rows, renamed = locator.rows(file_line), locator.is_renamed(file_line)
            _restore_lock(file_line.segment, file_line.line, rows)
            if rows and not file_line.segment.id:
                self.recorded[file_line.segment.file, file_line.segment.entry.key] = locator.change(
                    file_line, rows[0]
                )
            for place in _PLACES:
                found = rehoming.text(file_line.segment, place)
                if found or (rows and place == "destination"):
                    self._merge(file_line.segment, file_line.line, place, found, rows, renamed)
        # A last edit to a segment that is leaving the export still belongs in its history.
        for segment in self._plan.removed:
            held, key = self._existing.get(segment.file, ExistingTranslations()), segment.entry.key
            found, line = held.found.get("destination", {}).get(key), segment.lines.get(self._locale)
            if found and line and locator.is_unclaimed(segment.file, key):
                self._merge(segment, line, "destination", found, held.rows.get(label(key), ()), False)

    def join_rows(self) -> None:
        """Gives RPG Maker's messages what people wrote when each row was a line."""
        files = [
            one.path
            for one in self._plan.request.sources
            if one.document and one.document.format == "rpgmaker"
        ]
        file_lines = grouped(self._file_lines if files else (), lambda one: one.segment.file)
        removed = grouped(self._plan.removed, lambda one: one.file)
        for file in (file for file in files if file in file_lines):
            joined = earlier_readings.joined_rows(
                file_lines[file], removed.get(file, ()), self._existing[file]
            )
            for (segment, line, *_), found, keys in joined:
                self._import(segment, line, found)
                self._joined |= {(file, key) for key in keys}

    def _import(self, segment: ScriptSegment, line: ScriptLine, found: Existing) -> None:
        source, actor = segment.entry.text, self._plan.request.actor
        in_file = FoundText("imported", found, (), source, line.inputs, False, actor, False)
        _take(self._plan, segment, line, in_file)

    def recall(self) -> None:
        """Gives the lines that the files left blank their kept translations."""
        if self._rehoming is None:
            return
        for (segment, line, *_), found in self._rehoming.recall(self._kept):
            self._import(segment, line, found)
        outdated = {text for _, line, text in self._plan.outdated if line.locale == self._locale}
        orphanage = self._plan.orphanages[self._locale] = self._rehoming.conclude(outdated)
        orphanage.left_out = [one for one in orphanage.left_out if (one.file, one.key) not in self._joined]

    def excuse_contexts(self) -> None:
        """A row that does not count contexts is taken to be for the context that its line has."""
        for file_line in self._file_lines if self.locator else ():
            entry, line = file_line.segment.entry, file_line.line
            if entry.context and line.rewritten and self.locator and self.locator.lacks_context(file_line):
                bare, whole = fingerprints.of_note(entry, ""), Inputs.parse(line.inputs).note
                line.made_from = _swap_note(line.made_from, bare, whole)
                line.proposal_from = _swap_note(line.proposal_from, bare, whole)

    def _merge(
        self,
        segment: ScriptSegment,
        line: ScriptLine,
        place: Place,
        found: Existing | None,
        rows: Sequence[Row],
        renamed: bool,
    ) -> None:
        if found and not (line.real and found.text == line.text) and looks_pseudo(found.text):
            return
        source = segment.entry.text
        keep = (
            found is not None
            and found.text == source
            and not segment.skip
            and self._keeps(segment.file, place)
        )
        inputs = line.earlier_inputs or line.inputs
        actor = self._plan.request.actor
        in_file = FoundText(place, found, rows, source, inputs, keep, actor, renamed)
        # A line's places are merged in order, so those after a doubt wait with it.
        waiting = self.doubts and self.doubts[-1].line is line
        if waiting or ((rows or self._plan.registered) and returns.is_doubtful(line, in_file)):
            self.doubts.append(Doubt(segment, line, in_file))
        else:
            _take(self._plan, segment, line, in_file)

    def _keeps(self, path: str, place: Place) -> bool:
        if (copies := self._copies.get(path, "auto")) != "auto":
            return copies == "keep"
        if (path, place) not in self._keeps_copies:
            held = self._existing[path]
            # Once Cotton has filled the file, a copy is what Ren'Py and others put there for a new line.
            filled = place != "imported" and any(rows[0].origin for rows in held.rows.values())
            segments = [one for one in self._plan.segments.get(path, ()) if self._locale in one.lines]
            assert self._rehoming
            found = self._rehoming.texts(path, place)
            filled = filled or returns.holds_machine_text(segments, self._locale, found)
            self._keeps_copies[path, place] = not filled and _mostly_translated(segments, found)
        return self._keeps_copies[path, place]


def _swap_note(inputs: str | None, old: str, new: str) -> str | None:
    if inputs and (parts := Inputs.parse(inputs)).note == old:
        return str(parts._replace(note=new))
    return inputs


def _mostly_translated(segments: Sequence[ScriptSegment], found: Mapping[str, Existing]) -> bool:
    pairs = ((segment.entry.text, found.get(segment.entry.key)) for segment in segments)
    return 2 * sum(bool(old and not old.fuzzy and old.text != source) for source, old in pairs) > len(
        segments
    )


def _restore_lock(segment: ScriptSegment, line: ScriptLine, rows: Iterable[Row]) -> None:
    """Only from a row that is news to this database, so that an unlock holds."""
    news = (row for row in rows if '"locked"' in row.more and row.mark not in line.marks)
    if segment.locked_text is None and (locked := next((row.details.get("locked") for row in news), None)):
        # The record has no text, so an earlier source is known only to have been another.
        segment.locked_text = segment.entry.text if locked == digest(segment.entry.text) else ""
        segment.changed = True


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
        if line.earlier_inputs and line.reason in (FileReason.IMPORTED, FileReason.COPY, FileReason.FUZZY):
            _excuse_first_guidance(line, stored)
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


def _excuse_first_guidance(line: ScriptLine, stored: Guidance) -> None:
    """Work that was imported before the project had a glossary or a cast was not made from their absence."""
    if line.made_from:
        then, now = Inputs.parse(line.made_from), Inputs.parse(line.inputs)
        glossary = then.glossary if stored.terms else now.glossary
        line.made_from = str(then._replace(glossary=glossary, cast=then.cast if stored.cast else now.cast))
