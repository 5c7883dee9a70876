"""Recognizing an export that comes back, wherever it went and however old it is.

Nothing is noted when an export leaves. Only a text that neither its line nor the record explains is a doubt,
and only for those are the lines' earlier texts looked up.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cotton.checkout.merge import Age, FoundText
from cotton.checkout.record import FUZZY, text_digest
from cotton.digests import digest
from cotton.engine.pseudo import looks_pseudo
from cotton.engine.states import LineState, Origin
from cotton.entries import Entry, Existing
from cotton.locales import closest
from cotton.registration.plan import Plan
from cotton.script.inputs import Inputs
from cotton.script.lines import FileReason, Place, ScriptLine, ScriptSegment
from cotton.script.past import Namesake, Past
from cotton.script.record_row import Row


class Doubt(NamedTuple):
    segment: ScriptSegment
    line: ScriptLine
    in_file: FoundText

    @property
    def text(self) -> str:
        return self.in_file.found.text if self.in_file.found else ""


@dataclass(frozen=True, slots=True)
class History:
    """What the database has on the lines in doubt."""

    # By line id.
    past: Mapping[int, Sequence[Past]] = field(default_factory=dict)
    namesakes: Sequence[Namesake] = ()


def is_doubtful(line: ScriptLine, in_file: FoundText) -> bool:
    found = in_file.found
    if found is None or (found.text == line.text and line.done):
        return False
    seen, exported = text_digest(found), in_file.place == "destination"
    explained = any(row.text == seen and (exported or row.origin) for row in in_file.rows)
    return not explained and seen != getattr(line, in_file.place)


def date(plan: Plan, doubts: Sequence[Doubt], history: History) -> None:
    """Sets the age of each text found."""
    namesakes: dict[tuple[str, str, str], list[ScriptLine]] = defaultdict(list)
    for one in history.namesakes:
        namesakes[one.key, one.source, one.line.locale].append(one.line)
    unknown: dict[tuple[str, str, Place], list[Doubt]] = defaultdict(list)
    for doubt in doubts:
        segment, line, in_file = doubt
        if not is_doubtful(line, in_file):
            continue
        if _is_earlier(doubt, history):
            in_file.age = Age.EARLIER
        elif others := not line.real and namesakes.get((segment.entry.key, in_file.source, line.locale)):
            in_file.age = _age_elsewhere(doubt, others, history)
        if in_file.age is Age.NEW:
            unknown[segment.file, line.locale, in_file.place].append(doubt)
    for (file, locale, place), of_file in unknown.items():
        _find_displaced(plan, file, locale, place, of_file)
    earlier = Counter(
        (one.segment.file, one.in_file.place) for one in doubts if one.in_file.age is Age.EARLIER
    )
    changed = Counter((one.segment.file, one.in_file.place) for one in doubts)
    for segment, line, in_file in doubts:
        count = earlier[segment.file, in_file.place]
        if in_file.age is Age.EARLIER and changed[segment.file, in_file.place] == 1:
            in_file.age = Age.LONE
        elif in_file.age is Age.NEW and count and _moved_on(line, in_file.rows, history):
            in_file.age = Age.LATE


def _past(line: ScriptLine, rows: Iterable[Row], history: History) -> list[Past]:
    recorded = (Past(old.text.removesuffix(FUZZY), old.made_from) for row in rows for old in row.history)
    return [*history.past.get(line.id, ()), *recorded]


def _is_earlier(doubt: Doubt, history: History) -> bool:
    _, line, in_file = doubt
    seen, exported = digest(doubt.text), in_file.place == "destination"
    if not line.real and doubt.text == in_file.source:
        return False
    if line.real and seen == digest(line.text):
        # Taking a fuzzy mark off, or writing out a person's side of a conflict, is a decision.
        if line.origin != Origin.MACHINE or line.reason == FileReason.FUZZY:
            return False
        if not (exported and line.state == LineState.NEEDS_REVIEW):
            return True
    if line.real and (f" {seen}:" in line.marks or f" {seen}{FUZZY}:" in line.marks):
        return True
    return any(
        old.text == seen and (old.shipped or not exported) for old in _past(line, in_file.rows, history)
    )


def _age_elsewhere(doubt: Doubt, others: Sequence[ScriptLine], history: History) -> Age:
    """The export of one file is registered as another, as when a browser saved it under a new name."""
    seen = digest(doubt.text)
    for other in others:
        if other.real and digest(other.text) == seen:
            if other.origin == Origin.HUMAN:
                return Age.NEW
            return Age.BORROWED if other.done and not other.stale else Age.EARLIER
    known = any(old.text == seen for other in others for old in history.past.get(other.id, ()))
    return Age.EARLIER if known and doubt.text != doubt.in_file.source else Age.NEW


def _find_displaced(plan: Plan, file: str, locale: str, place: Place, doubts: Sequence[Doubt]) -> None:
    """A copy from before keys were renumbered has texts under other lines' keys, and not under their own."""
    held = plan.existing_translations.get((file, locale))
    texts = held.found.get(place, {}) if held else {}
    wanted = {doubt.text for doubt in doubts}
    owners: dict[str, list[ScriptSegment]] = defaultdict(list)
    for segment in (*plan.segments.get(file, ()), *(one for one in plan.removed if one.file == file)):
        if (line := segment.lines.get(locale)) and line.real and line.text in wanted:
            owners[line.text or ""].append(segment)
    displaced, certain = [], False
    for doubt in doubts:
        others = [one for one in owners.get(doubt.text, ()) if one is not doubt.segment]
        live = [texts.get(one.entry.key) for one in others if not one.removed]
        machine = all(one.lines[locale].origin == Origin.MACHINE for one in others)
        copied = doubt.text == doubt.in_file.source or any(own and own.text == doubt.text for own in live)
        if others and not copied and (machine or doubt.line.real):
            displaced.append(doubt)
            # A file of people's own work lacks the machine's lines, and may well word a short one alike.
            certain |= place == "destination" or all(live)
    for doubt in displaced if certain else ():
        doubt.in_file.age = Age.EARLIER


def _moved_on(line: ScriptLine, rows: Iterable[Row], history: History) -> bool:
    """Whether an old copy may lack a person's decision on the line, or its present source."""
    ours, source = digest(line.text), Inputs.parse(line.inputs).source
    return line.real and any(
        line.protected or (old.made_from and Inputs.parse(old.made_from).source != source)
        for old in _past(line, rows, history)
        if old.text != ours
    )


def holds_machine_text(segments: Iterable[ScriptSegment], locale: str, found: Mapping[str, Existing]) -> bool:
    """Whether most of a file's texts are the machine's own, which makes the file an export."""
    pairs = ((one.lines[locale], found.get(one.entry.key)) for one in segments)
    own = sum(
        bool(old and old.text == line.text and line.real and line.origin == Origin.MACHINE)
        for line, old in pairs
    )
    return 2 * own > len(found)


def exported_from(entries: Sequence[Entry], source_locale: str, history: History) -> Namesake | None:
    """A line of the file and locale whose translations most of these source texts really are."""
    texts = {entry.key: entry.text for entry in entries}
    matches: dict[tuple[str, str], list[Namesake]] = defaultdict(list)
    for one in history.namesakes:
        text, line = texts[one.key], one.line
        past = {digest(line.text), *(old.text for old in history.past.get(line.id, ()) if old.translation)}
        ours = digest(text) in past or looks_pseudo(text)
        if ours and text != one.source and not closest(source_locale, [line.locale]):
            matches[one.file, line.locale].append(one)
    most = max(matches.values(), key=len, default=[])
    return most[0] if 2 * len(most) > len(entries) else None
