"""A patch line by line, with the people's work that each change touches."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from cotton.engine.states import LineState
from cotton.registration.plan import Plan
from cotton.script.lines import ScriptSegment
from cotton.script.patch import Change, Kind

# `context`: the text stays, but its note, speaker, limit or guidance does not.
LineKind = Kind | Literal["context"]
_ORDER: tuple[LineKind, ...] = ("changed", "removed", "context", "moved", "added")


@dataclass(frozen=True, slots=True)
class PatchLine:
    kind: LineKind
    file: str
    key: str
    source: str
    old_file: str | None
    old_key: str | None
    old_source: str | None
    # The locales in which a person had approved it.
    approved: tuple[str, ...]
    recorded: bool


def patch_lines(plan: Plan) -> list[PatchLine]:
    """Those that undo a person's work come first. A move undoes none."""

    def urgency(line: PatchLine) -> tuple[bool, int]:
        harmless = line.kind in ("moved", "added") or not (line.approved or line.recorded)
        return harmless, _ORDER.index(line.kind)

    return sorted(_lines(plan), key=urgency)


def _lines(plan: Plan) -> Iterator[PatchLine]:
    live = {(one.file, one.entry.key): one for segments in plan.segments.values() for one in segments}
    removed = {(one.file, one.entry.key): one for one in plan.removed}
    for change in plan.patch.changes:
        place = change.file, change.key
        yield _line(change.kind, change, (removed if change.kind == "removed" else live).pop(place, None))
    for segment in live.values():
        if any(line.earlier_inputs and line.real and line.stale for line in segment.lines.values()):
            yield _line(
                "context", Change("changed", segment.file, segment.entry.key, segment.entry.text), segment
            )


def _line(kind: LineKind, change: Change, segment: ScriptSegment | None) -> PatchLine:
    lines = segment.lines.values() if segment else ()
    # A line without an id is only now imported from the file.
    approved = sorted(line.locale for line in lines if line.id and line.state == LineState.APPROVED)
    recorded = segment is not None and segment.locked_text is not None
    old = change.old_file, change.old_key, change.old_source
    return PatchLine(kind, change.file, change.key, change.source, *old, tuple(approved), recorded)
