"""A line's whole story."""

from collections.abc import Iterator
from datetime import UTC, datetime

from cli.render.output import counted, emit, say, usd
from cotton_services.story import Run, Story, Turn
from db.reports.reading import Line


def show(told: Story, as_json: bool) -> None:
    if as_json:
        document = told.model_dump(mode="json")
        emit(document.pop("line") | document)
        return
    for text in (*_line(told.line), *(text for one in told.runs for text in _run(one)), *_history(told)):
        say(text)


def _when(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def _text(text: str | None) -> str:
    return (text or "").replace("\n", "\\n")


def _line(line: Line) -> Iterator[str]:
    flags = [name for name, is_set in (("locked", line.locked), ("removed", line.removed)) if is_set]
    facts = {
        "Source": line.source,
        "Speaker": line.speaker + (f" to {line.listener}" if line.listener else ""),
        "Scene": line.scene,
        "Note": line.note,
        "Translation": line.translation,
        "State": ", ".join(filter(None, (line.state, line.reason, line.origin, *flags))),
        "Approved": line.approved_at and f"by {line.approved_by}, {_when(line.approved_at)}",
        "Stale": ", ".join(line.stale_causes),
        "Made from": line.made_from_source if line.made_from_source != line.source else None,
        "Proposal": line.proposal,
        "Score": None if line.score is None else f"{line.score:.1f}",
        "Cost": usd(line.cost_usd),
    }
    yield f"{line.file}  {_text(line.key)}  {line.locale}  (id {line.id})"
    yield from (f"{name + ':':13}{_text(value)}" for name, value in facts.items() if value)
    yield from (f"{'Finding:':13}{one.severity} {one.check}: {_text(one.message)}" for one in line.findings)
    for waiver in line.waived:
        covered = _text(waiver.message) or "every finding"
        yield f"{'Waived:':13}{waiver.check}: {covered} ({_text(waiver.reason)})"


def _run(run: Run) -> Iterator[str]:
    ending = ", ".join(filter(None, (run.state, run.reason, "a proposal" * run.proposal)))
    yield f"\nRun {run.id} with {run.model}, {_when(run.created_at)}: {ending}, {usd(run.cost_usd)}"
    facts = {
        "Workflow": run.workflow_id,
        "Pivot": run.pivot,
        "Twin of": run.twin_of,
        "Sent back": run.comment,
        "Last error": run.error,
    }
    yield from (f"  {name}: {_text(value)}" for name, value in facts.items() if value)
    for turn in run.turns:
        yield from _turn(turn)
    for call in run.calls:
        tokens = (
            f"{call.input_tokens:,} tokens in, {call.cache_read_tokens:,} cached, {call.output_tokens:,} out"
        )
        what = f"{call.step} with {call.model}, prompt {call.prompt_version}, {call.outcome or 'in flight'}"
        share = f"{usd(call.share_usd)} as one of {counted(call.lines, 'line')}"
        yield f"  Call {call.id}, turn {call.turn}: {what}; {tokens}; {share}"


def _turn(turn: Turn) -> Iterator[str]:
    verdict = {None: "not judged", True: "passed", False: "flagged" if turn.flagged else "failed"}[
        turn.passed
    ]
    score = "" if turn.score is None else f" with {turn.score:.1f}"
    yield f"  Turn {turn.turn}, {verdict}{score}: {_text(turn.text)}"
    if turn.gates:
        yield "    Gates: " + ", ".join(
            f"{gate} {'passed' if ok else 'failed'}" for gate, ok in turn.gates.items()
        )
    if turn.scores:
        yield "    Scores: " + ", ".join(f"{name} {score:g}" for name, score in turn.scores.items())
    yield from (f"    Check {one.check}, {one.severity}: {_text(one.message)}" for one in turn.findings)
    for one in turn.citations:
        quote = f'"{_text(one.quote)}"{"" if one.verified else " (unverified)"}'
        yield f"    Judge, {one.severity} {one.category}: {quote} {_text(one.explanation)}"


def _history(told: Story) -> Iterator[str]:
    yield "\nStates" * bool(told.log)
    for change in told.log:
        why = f", {change.reason}" if change.reason else ""
        yield f"  {_when(change.created_at)}  {change.from_state} -> {change.to_state}{why} ({change.actor})"
    if told.decisions:
        yield "\nDecisions"
    for one in told.decisions:
        changed = one.text_before is not None and one.text_before != one.text_after
        texts = f'"{_text(one.text_before)}" -> ' * changed + f'"{_text(one.text_after)}"'
        marks = " (undone)" * one.undone + f" ({_text(one.comment)})" * bool(one.comment)
        if one.major is not None:
            marks += f" (marked {'major' if one.major else 'minor'} by {one.marked_by})"
        yield f"  {_when(one.created_at)}  {one.action} by {one.actor}: {texts}{marks}"
