"""What keeps a line out of a release."""

from collections.abc import Iterator
from dataclasses import dataclass

from cotton.checkout.sources import Source
from cotton.checks import check_line
from cotton.engine.states import LineState, Origin
from cotton.engine.verdict import errors
from cotton.registration.plan import Plan
from cotton.script.inputs import stale_causes
from cotton.script.lines import FileReason, ScriptLine, ScriptSegment


@dataclass(frozen=True, slots=True)
class Problem:
    id: str
    file: str
    key: str
    locale: str
    problem: str
    detail: str = ""


def problem(segment: ScriptSegment, line: ScriptLine, name: str, detail: str = "") -> Problem:
    return Problem(segment.short_id, segment.file, segment.entry.key, line.locale, name, detail)


def blockers(plan: Plan, approved_only: bool) -> list[Problem]:
    return [
        problem(segment, line, *found)
        for source in plan.request.sources
        for segment, line in plan.lines(source)
        for found in _blockers(plan, source, segment, line, approved_only)
    ]


def _blockers(
    plan: Plan, source: Source, segment: ScriptSegment, line: ScriptLine, approved_only: bool
) -> Iterator[tuple[str, str]]:
    if line.origin == Origin.PSEUDO:
        yield "pseudo", ""
    elif not line.done:
        yield "missing", f"{line.state} ({line.reason})" if line.reason else line.state
    elif line.reason != FileReason.SKIPPED:
        if line.stale:
            yield "stale", ", ".join(stale_causes(line.made_from, line.inputs))
        # The checks run again, since a profile, a pattern or Cotton itself may have changed.
        for finding in errors(check_line(plan.fingerprints.subject(source, segment, line))):
            yield "check", f"{finding.check}: {finding.message}"
        if approved_only and line.state != LineState.APPROVED:
            yield "unapproved", ""


def stale(plan: Plan) -> list[Problem]:
    return [
        problem(segment, line, "stale", ", ".join(stale_causes(line.made_from, line.inputs)))
        for source in plan.request.sources
        for segment, line in plan.lines(source)
        if line.stale
    ]


def failed_checks(plan: Plan) -> list[Problem]:
    """The errors in the text that this plan took from people."""
    return [
        problem(segment, line, "check", f"{finding.check}: {finding.message}")
        for source in plan.request.sources
        for segment, line in plan.lines(source)
        for finding in errors(line.findings)
    ]


def unknown_keys(plan: Plan) -> list[Problem]:
    """People's translations in the files that no line takes in."""
    return [
        Problem("", orphan.file, orphan.key, locale, "unknown_key", orphan.text)
        for locale, orphanage in plan.orphanages.items()
        for orphan in orphanage.left_out
    ]


def paired(plan: Plan) -> int:
    """How many lines got a person's translation by its source."""
    return sum(orphanage.paired for orphanage in plan.orphanages.values())


def keeping_places(plan: Plan) -> list[str]:
    """Where an export keeps the translations that it leaves out."""
    sources = {source.path: source for source in plan.request.sources}
    places = (
        "as #~ in the PO file"
        if (document := sources[orphan.file].document) and document.keeps_obsolete
        else f"in {plan.request.files.kept_path(sources[orphan.file], locale)}"
        for locale, orphanage in plan.orphanages.items()
        for orphan in orphanage.left_out
        if orphan in orphanage.leaving
    )
    return list(dict.fromkeys(places))


def conflicts(plan: Plan) -> list[Problem]:
    return [
        problem(segment, line, "conflict", f"Cotton has {line.text!r}, the file has {line.proposal!r}")
        for segments in plan.segments.values()
        for segment in segments
        for line in segment.lines.values()
        if line.reason == FileReason.CONFLICT
    ]


def outdated(plan: Plan) -> list[Problem]:
    """The earlier texts that the files held, and that were not taken."""
    return [problem(segment, line, "outdated", text) for segment, line, text in plan.outdated]
