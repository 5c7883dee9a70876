"""Twins: lines of which the model would be told the same, so that one translation serves them all."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace

from cotton.checkout.sources import Source
from cotton.engine.states import LineState
from cotton.entries import ATTRIBUTE_NAMES, Entry
from cotton.formats.quotes import context_of
from cotton.guidance.reference import pick_references
from cotton.registration.conversation import Bearing, bearing_on
from cotton.registration.plan import DueLine, Plan
from cotton.script.inputs import Inputs
from cotton.script.lines import FileReason

# The source text, and then all else that must be the same.
Likeness = tuple[Hashable, ...]

_TOLD = tuple(name for name in ATTRIBUTE_NAMES if name not in ("scene", "context"))
# A key is no input, but `thanks_female` is meant to differ from `thanks`.
_VARIANT = re.compile(r"(?i)(?<![a-z])(?:(?:fe)?male|masc|fem|formal|informal|polite)(?![a-z])|[._-][mf]$")


def likeness(entry: Entry, locale: str, inputs: str) -> Likeness:
    """Equal for lines with the same source and inputs, and the same speaker or note where that is derived."""
    told = (getattr(entry, name) for name in _TOLD)
    variant = () if entry.text in entry.key else _VARIANT.findall(entry.key.casefold())
    return (entry.text, locale, Inputs.parse(inputs)._replace(pivot=""), context_of(entry), *told, *variant)


def approved_in(plan: Plan) -> Iterator[tuple[Likeness, str]]:
    """Likeness and text of the plan's approved lines that have the source of a line that is due."""
    due = {one.segment.entry.text for one in plan.due_lines}
    for source in plan.request.sources:
        for segment, line in plan.lines(source):
            usable = line.state == LineState.APPROVED and not line.stale and line.reason != FileReason.COPY
            if usable and line.text and segment.entry.text in due:
                yield likeness(segment.entry, line.locale, line.inputs), line.text


def mark_twins(plan: Plan, approved: Iterable[tuple[Likeness, str]]) -> None:
    """Gives twins a number in common, and puts an approved twin's text in a line's brief."""
    # A --redo asks for new words. With one turn, a text that failed would leave none for the model's own.
    texts = {} if plan.request.redo or plan.settings.max_turns == 1 else dict(approved)
    known = {alike[0] for alike in texts}
    # Most lines are like no other, and are spared the comparison.
    repeated = Counter((one.segment.entry.text, one.line.locale) for one in plan.due_lines)
    sources = {source.path: source for source in plan.request.sources}
    places = {id(one): at for segments in plan.segments.values() for at, one in enumerate(segments)}
    numbers: dict[Hashable, int] = {}
    for at, due in enumerate(plan.due_lines):
        entry, line = due.segment.entry, due.line
        if due.proposal or (repeated[entry.text, line.locale] == 1 and entry.text not in known):
            continue
        alike, source = likeness(entry, line.locale, line.inputs), sources[due.segment.file]
        bearing = _bearing(plan, source, places[id(due.segment)])
        if alike in texts and not (bearing.neighbours or bearing.contradicts):
            due = plan.due_lines[at] = due._replace(brief=replace(due.brief, twin=texts[alike]))
        same = alike, bearing, due.brief, _circumstances(plan, source, due)
        plan.twins[source.path, entry.key, line.locale] = numbers.setdefault(same, len(numbers) + 1)


def _bearing(plan: Plan, source: Source, at: int) -> Bearing:
    segments = plan.segments[source.path]
    before, after = segments[max(at - 2, 0) : at], segments[at + 1 : at + 2]
    return bearing_on(
        segments[at].entry, [one.entry for one in before], [one.entry for one in after], source.source_locale
    )


def _circumstances(plan: Plan, source: Source, due: DueLine) -> Hashable:
    """What else the model is shown, or the checks go by."""
    segment, options, settings = due.segment, source.options, plan.settings
    pivot = segment.lines.get(settings.pivot or "")
    references: Mapping[str, str] = (
        pick_references(settings.reference, due.line.locale, segment.approved) if settings.reference else {}
    )
    return (
        (source.source_locale, source.markup_of(segment.entry.key), source.patterns),
        repr((options.font, options.font_size, options.max_width, options.max_lines)),
        tuple(due.line.waivers or ()),
        tuple(references.items()),
        pivot.text if pivot and pivot.real else None,
    )
