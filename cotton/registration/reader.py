"""Merges the translations that a game's files hold into a plan's lines."""

from collections.abc import Iterable, Mapping, Sequence

from cotton.checkout import keeping
from cotton.checkout.existing import ExistingTranslations, LineInFile, Locator
from cotton.checkout.merge import FoundText, Outcome, merge
from cotton.checkout.record import label
from cotton.checkout.rehoming import Rehoming
from cotton.digests import digest
from cotton.engine.pseudo import looks_pseudo
from cotton.entries import Existing
from cotton.formats.quotes import grouped
from cotton.registration import earlier_readings, fingerprints, returns
from cotton.registration.plan import Plan
from cotton.registration.returns import Doubt
from cotton.script.inputs import Inputs
from cotton.script.lines import Place, ScriptLine, ScriptSegment
from cotton.script.patch import Change
from cotton.script.record_row import Row

_PLACES: tuple[Place, ...] = ("destination", "source", "imported")


def take(plan: Plan, segment: ScriptSegment, line: ScriptLine, in_file: FoundText) -> None:
    outcome = merge(line, in_file)
    if outcome and not (segment.skip and outcome is Outcome.COPY_IGNORED):
        plan.outcomes[outcome] += 1
    if outcome is Outcome.OUTDATED and in_file.found:
        plan.outdated.append((segment, line, in_file.found.text))


class Reader:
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
        take(self._plan, segment, line, in_file)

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
            take(self._plan, segment, line, in_file)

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
