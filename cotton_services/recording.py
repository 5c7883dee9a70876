"""Writing approvals and undos, for one line or for many. The caller holds the project's lock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cotton.checks.findings import Finding
from cotton.checks.waivers import by_check
from cotton.engine.reviewing import Action
from cotton.engine.states import LineState, Origin
from cotton.script.lines import FileReason
from cotton_services.redo import reopen_run
from db.connection import Connection, Row
from db.engine import pivots, runs
from db.script import decisions
from db.script.decisions import Deed

# These never stopped a line's run, so neither does their undo.
_BESIDE_RUNS = (Action.WAIVE, Action.WITHDRAW, Action.REJECT)


@dataclass(frozen=True, slots=True)
class Vetted:
    """A text that may be approved for a line."""

    line: Row
    text: str
    origin: Origin
    findings: Sequence[Finding]
    granted: Mapping[str, str]

    @property
    def action(self) -> Action:
        if self.text == self.line.text:
            return Action.APPROVE
        return Action.ACCEPT if self.text == self.line.proposal else Action.EDIT


def compared(line: Row) -> tuple[object, ...]:
    """What a decision can change of all that the checks across lines see."""
    return line.text, line.made_from_source, line.reason == FileReason.FUZZY


async def store_approvals(conn: Connection, texts: Sequence[Vetted], actor: str, comment: str) -> list[Row]:
    """Returns the decisions, in the order of the texts."""
    for action in {one.action for one in texts}:
        ids = [one.line.id for one in texts if one.action is action]
        await runs.supersede(conn, ids, reason=action, actor=actor)
    # Closing a run may have changed the line's state.
    lines = await decisions.load_lines(conn, [one.line.id for one in texts])
    deeds = [Deed(line, one.action, by_check(one.granted)) for line, one in zip(lines, texts, strict=True)]
    await decisions.set_all_approved(conn, [(one.line.id, one.text, one.origin) for one in texts], actor)
    await decisions.set_all_checked(conn, [(one.line.id, one.findings, one.granted) for one in texts])
    await decisions.log_states(conn, [(one.before.id, one.before.state, one.action) for one in deeds], actor)
    await pivots.text_changed(conn, [(one.line.segment_id, one.line.locale, one.text) for one in texts])
    return await decisions.record_all(conn, deeds, actor=actor, comment=comment)


async def take_back(conn: Connection, made: Sequence[Row], actor: str) -> list[Row]:
    """Undoes decisions that can be undone, given with `id`, `line_id` and `action`. Returns the undos."""
    stopping = [one.line_id for one in made if one.action not in _BESIDE_RUNS]
    await runs.supersede(conn, stopping, reason=Action.UNDO, actor=actor)
    lines = await decisions.load_lines(conn, [one.line_id for one in made])
    await decisions.restore_all(conn, [one.id for one in made])
    await decisions.log_states(conn, [(line.id, line.state, Action.UNDO) for line in lines], actor)
    interrupting = await decisions.interrupting(conn, [one.id for one in made])
    deeds = []
    for one, line in zip(made, lines, strict=True):
        batch_id = await reopen_run(conn, line, one.id, actor=actor) if one.id in interrupting else None
        deeds.append(Deed(line, Action.UNDO, {}, batch_id))
    rows = await decisions.record_all(conn, deeds, actor=actor)
    await pivots.text_changed(
        conn,
        [
            (line.segment_id, line.locale, row.text)
            for line, row in zip(lines, rows, strict=True)
            if row.state in (LineState.TRANSLATED, LineState.APPROVED)
        ],
    )
    return rows
