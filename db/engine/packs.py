"""The runs that share a call, with all that a prompt and the checks need to know of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from pydantic import TypeAdapter

from cotton.checks.findings import Finding
from cotton.engine.policy import Progress
from cotton.engine.states import Step
from cotton.entries import Entry
from cotton.fonts.box import Box
from cotton.guidance.brief import Brief
from db.attributes import ATTRIBUTE_COLUMNS, entry_of
from db.connection import Connection, Row, fetch_all
from db.engine.runs import progress_of
from db.engine.turns import findings_of
from db.script import fonts

_BRIEF = TypeAdapter(Brief)
LINES_BEFORE, LINES_AFTER = 2, 1


@dataclass(frozen=True, slots=True)
class Member:
    run_id: int
    segment_id: int
    file_id: int
    position: int
    locale: str
    inputs: str
    progress: Progress
    cost_usd: Decimal
    entry: Entry
    brief: Brief
    pivot: str | None
    source_locale: str
    markup: str
    patterns: tuple[str, ...]
    waived: tuple[str, ...]
    # The latest candidate, and its critique once it has failed.
    candidate: str | None
    critique: tuple[str, ...]
    box: Box | None = None
    file: str = ""
    # What the checks in code found in the candidate.
    findings: tuple[Finding, ...] = ()


_SELECT = f"""
    SELECT r.id, r.segment_id, r.locale, r.inputs, r.step, r.turn, r.ending, r.bad_replies, r.failures,
           r.pack_limit, r.cost_usd, r.brief, r.pivot, r.source AS text,
           f.path, s.file_id, s.position, s.key, {ATTRIBUTE_COLUMNS},
           coalesce(s.source_locale, b.source_locale, f.source_locale) AS source_locale,
           coalesce(s.markup, b.markup, f.markup) AS markup,
           f.patterns, f.options, f.project_id, l.waivers, c.text AS candidate, c.findings, j.critique
    FROM runs r JOIN segments s ON s.id = r.segment_id JOIN files f ON f.id = s.file_id
         JOIN lines l ON l.id = r.line_id JOIN batches b ON b.id = r.batch_id
         LEFT JOIN candidates c ON c.run_id = r.id AND c.turn = r.turn - CAST(r.step <> 'judge' AS int)
         LEFT JOIN judgments j ON j.run_id = c.run_id AND j.turn = c.turn
    WHERE r.closed_at IS NULL"""
_LOCK = "ORDER BY r.id FOR NO KEY UPDATE OF r"


async def _members(conn: Connection, rows: Sequence[Row]) -> list[Member]:
    return list(map(_member, rows, await fonts.boxes(conn, rows)))


def _member(row: Row, box: Box | None) -> Member:
    return Member(
        run_id=row.id,
        segment_id=row.segment_id,
        file_id=row.file_id,
        position=row.position,
        locale=row.locale,
        inputs=row.inputs,
        progress=progress_of(row),
        cost_usd=row.cost_usd,
        entry=entry_of(row, row.text),
        brief=_BRIEF.validate_python(row.brief),
        pivot=row.pivot,
        source_locale=row.source_locale,
        markup=row.markup,
        patterns=tuple(row.patterns),
        waived=tuple(row.waivers),
        candidate=row.candidate,
        critique=tuple(row.critique or ()),
        file=row.path,
        box=box,
        findings=findings_of(row),
    )


async def lock_waiting(conn: Connection, batch_id: int, pack: int, step: Step) -> list[Member]:
    """The pack's unclaimed runs that need this step, in script order."""
    statement = f"""{_SELECT} AND r.batch_id = :batch AND r.pack = :pack AND r.step = :step
                    AND r.call_id IS NULL AND NOT r.gathering AND r.twin_of IS NULL
                    AND r.state <> 'needs_credential' {_LOCK}"""
    rows = await fetch_all(conn, statement, batch=batch_id, pack=pack, step=step.value)
    return await _members(conn, rows)


async def lock_members(conn: Connection, run_ids: Sequence[int]) -> list[Member]:
    """Those of the runs that are still open."""
    rows = await fetch_all(conn, f"{_SELECT} AND r.id = ANY (:runs) {_LOCK}", runs=list(run_ids))
    return await _members(conn, rows)


async def neighbours(conn: Connection, members: Sequence[Member]) -> dict[int, Entry]:
    """For programs that import it: by position, the lines next to members that are all of one scene."""
    taken = {member.position for member in members}
    near = {at + offset for at in taken for offset in range(-LINES_BEFORE, LINES_AFTER + 1)}
    rows = await fetch_all(
        conn,
        """SELECT position, key, text, speaker FROM segments
           WHERE file_id = :file AND position = ANY (:positions) AND scene = :scene
             AND removed_at IS NULL AND NOT skip AND plural IN ('', 'other') ORDER BY position""",
        file=members[0].file_id,
        positions=sorted(near - taken),
        scene=members[0].entry.scene,
    )
    return {row.position: Entry(row.key, row.text, speaker=row.speaker) for row in rows}
