"""Lines as a reviewer sees them: one by one, and in their scene."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import Field

from cotton.checks import waivers
from cotton.checks.findings import Finding
from cotton.checks.waivers import Waiver
from cotton.engine.states import LineState, Origin
from cotton.guidance.terms import Term
from cotton.script.inputs import stale_causes
from db.attributes import ATTRIBUTE_COLUMNS
from db.connection import Connection, Row, fetch_all, fetch_optional
from db.script.across import UNWAIVED_FINDINGS
from db.views import Amount, View


class Line(View):
    """A segment in one locale. `id` is the segment's."""

    line_id: int = Field(exclude=True)
    id: str
    file: str
    key: str
    locale: str
    source_locale: str
    source: str
    translation: str | None
    origin: Origin | None
    state: LineState
    reason: str | None
    score: float | None
    turns: int
    cost_usd: Amount
    stale: bool
    stale_causes: list[str]
    made_from_source: str | None
    proposal: str | None
    findings: list[Finding]
    waivers: dict[str, str]
    terms: list[Term]
    speaker: str
    listener: str
    scene: str
    note: str
    context: str
    plural: str
    max_length: int | None
    max_lines: int | None
    markup: str
    patterns: list[str]
    pivot_locale: str | None
    locked: bool
    removed: bool
    approved_by: str | None
    approved_at: datetime | None
    version: int
    inputs: str
    waived: list[Waiver] = Field([])


async def get_lines(conn: Connection, line_ids: Sequence[int]) -> list[Line]:
    """The lines in the order of their ids as given."""
    rows = await fetch_all(
        conn,
        f"""SELECT l.id AS line_id, s.short_id AS id, f.path AS file, s.key, l.locale,
                  coalesce(s.source_locale, f.source_locale) AS source_locale,
                  s.text AS source, l.text AS translation, l.origin, l.state, l.reason, l.score, l.turns,
                  (SELECT coalesce(sum(r.cost_usd), 0) FROM runs r WHERE r.line_id = l.id) AS cost_usd,
                  l.made_from, l.made_from_source, l.proposal, l.waivers, l.terms,
                  l.findings || {UNWAIVED_FINDINGS} AS findings,
                  {ATTRIBUTE_COLUMNS},
                  coalesce(s.markup, f.markup) AS markup, f.patterns,
                  l.pivot_locale, s.locked_text IS NOT NULL AS locked,
                  s.removed_at IS NOT NULL AS removed, l.approved_by, l.approved_at, l.version, l.inputs
           FROM unnest(CAST(:ids AS bigint[])) WITH ORDINALITY AS wanted (id, place)
           JOIN lines l ON l.id = wanted.id
           JOIN segments s ON s.id = l.segment_id JOIN files f ON f.id = s.file_id
           ORDER BY wanted.place""",
        ids=list(line_ids),
    )
    return [_line(row) for row in rows]


def _line(row: Row) -> Line:
    causes = stale_causes(row.made_from, row.inputs)
    reasons, waived = waivers.by_check(row.waivers), waivers.listed(row.waivers)
    return Line.of(row, stale=bool(causes), stale_causes=causes, waivers=reasons, waived=waived)


async def get_line(conn: Connection, line_id: int) -> Line:
    return (await get_lines(conn, [line_id]))[0]


async def find_line(conn: Connection, project_id: int, short_id: str, locale: str) -> int | None:
    row = await fetch_optional(
        conn,
        """SELECT l.id FROM segments s JOIN lines l ON l.segment_id = s.id
           WHERE s.short_id = :short_id AND l.locale = :locale AND l.project_id = :project_id""",
        short_id=short_id,
        locale=locale,
        project_id=project_id,
    )
    return row.id if row else None


async def scene_around(conn: Connection, line_id: int, reach: int) -> tuple[list[Line], list[Line]]:
    """The lines of the same scene just before and just after, in script order."""

    async def side(comparison: str, direction: str) -> list[Line]:
        rows = await fetch_all(
            conn,
            f"""SELECT near.id FROM lines own JOIN segments here ON here.id = own.segment_id,
                LATERAL (SELECT l.id, s.scene, s.position
                         FROM segments s JOIN lines l ON l.segment_id = s.id AND l.locale = own.locale
                         WHERE s.file_id = here.file_id AND s.position {comparison} here.position
                           AND s.removed_at IS NULL
                         ORDER BY s.position {direction} LIMIT :reach) near
                WHERE own.id = :id AND near.scene = here.scene ORDER BY near.position""",
            id=line_id,
            reach=reach,
        )
        return await get_lines(conn, [row.id for row in rows])

    return await side("<", "DESC"), await side(">", "ASC")


async def pivot_text(conn: Connection, line_id: int) -> str | None:
    """The pivot as it is now: that locale's own line, else the one that the last run used."""
    row = await fetch_optional(
        conn,
        """SELECT coalesce(
                      (SELECT p.text FROM lines p
                       WHERE p.segment_id = l.segment_id AND p.locale = l.pivot_locale
                         AND p.state IN ('approved', 'translated') AND p.origin <> 'pseudo'),
                      (SELECT r.pivot FROM runs r WHERE r.line_id = l.id AND r.pivot IS NOT NULL
                       ORDER BY r.id DESC LIMIT 1)) AS text
           FROM lines l WHERE l.id = :id AND l.pivot_locale IS NOT NULL""",
        id=line_id,
    )
    return row.text if row else None
