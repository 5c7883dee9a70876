"""Which lines need a run."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from cotton.engine.states import LineState, Origin
from cotton.guidance.memory import Memory
from cotton.registration.briefing import Briefing, recall
from cotton.registration.plan import DueLine, Plan
from cotton.script.lines import FileReason, ScriptLine

_UNFINISHED = (LineState.PENDING, LineState.DRAFT, LineState.NEEDS_CREDENTIAL)


def find_due(plan: Plan, under_way: Collection[int] = ()) -> list[DueLine]:
    """`under_way` has the ids of the lines with a real run, which pseudo-localization leaves alone."""
    briefing, selection = Briefing(plan.fingerprints, plan.settings.pivot), plan.request.redo
    due_lines = []
    for source in plan.request.sources:
        for segment, line in plan.lines(source):
            if segment.skip or line.reason == FileReason.CONFLICT:
                continue
            redo = selection is not None and selection.has(segment, line)
            proposal = line.real and (line.protected or (line.done and segment.locked_text is not None))
            if plan.settings.pseudo:
                wanted = _is_blank(line) and line.id not in under_way and (redo or _is_due(line))
            elif proposal:
                wanted = redo or ((line.stale or line.reason == FileReason.FUZZY) and not _has_proposal(line))
            else:
                wanted = redo or _is_due(line) or line.origin == Origin.PSEUDO
            if wanted:
                told = briefing.brief(segment.terms, line)
                due_lines.append(DueLine(segment, line, told, proposal, redo and _is_settled(line, proposal)))
    return due_lines


def _is_blank(line: ScriptLine) -> bool:
    return line.origin == Origin.PSEUDO or (line.text is None and line.state != LineState.NEEDS_REVIEW)


def _is_due(line: ScriptLine) -> bool:
    return line.state in _UNFINISHED or line.stale


def _is_settled(line: ScriptLine, proposal: bool) -> bool:
    """The same --redo again carries on an interrupted one, and does not throw away its turns."""
    return proposal or line.state not in _UNFINISHED


def _has_proposal(line: ScriptLine) -> bool:
    # The last part is the pivot, which a proposal's run may have taken and a person's text never does.
    return (
        line.proposal_from is not None
        and line.proposal_from.rpartition(".")[0] == line.inputs.rpartition(".")[0]
    )


def approved_pairs(
    plan: Plan, of_quiet: Mapping[tuple[int, str], str] | None = None
) -> Iterator[tuple[str, str, str]]:
    """`of_quiet` has the approved texts of the quiet segments, by segment id and locale."""
    for source in plan.request.sources:
        for locale in source.locales:
            for segment in plan.segments[source.path]:
                if line := segment.lines.get(locale):
                    usable = line.state == LineState.APPROVED and line.reason != FileReason.COPY
                    if usable and line.text and not line.stale:
                        yield segment.entry.text, locale, line.text
                elif of_quiet and (text := of_quiet.get((segment.id, locale))):
                    yield segment.entry.text, locale, text


def with_memory(due_lines: Iterable[DueLine], memory: Memory) -> list[DueLine]:
    return [
        one._replace(brief=recall(one.brief, one.segment.entry.text, one.line, memory)) for one in due_lines
    ]
