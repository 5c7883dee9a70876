"""Changes to many lines at once: the lines that they take, and the record by which they are undone."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from cotton.checks.findings import Finding
from db.connection import Connection, Row, as_json, execute, fetch_all, fetch_one, fetch_optional
from db.patterns import like_pattern
from db.script.decisions import UNDOABLE
from db.views import View

Kind = Literal["approval", "replacement"]


class BulkChange(View):
    id: int
    kind: Kind
    actor: str
    summary: str
    locales: list[str]
    lines: int
    undone_by: str | None
    created_at: datetime


_COLUMNS = "id, kind, actor, summary, locales, cardinality(decision_ids) AS lines, undone_by, created_at"


async def find_lines(
    conn: Connection, project_id: int, names: Sequence[tuple[str, str]]
) -> dict[tuple[str, str], int]:
    """The ids of the lines that exist, by segment id and locale."""
    rows = await fetch_all(
        conn,
        """SELECT s.short_id, l.locale, l.id
           FROM unnest(CAST(:segments AS text[]), CAST(:locales AS text[])) AS named (short_id, locale)
           JOIN segments s USING (short_id) JOIN lines l ON l.segment_id = s.id AND l.locale = named.locale
           WHERE l.project_id = :project""",
        segments=[segment for segment, _ in names],
        locales=[locale for _, locale in names],
        project=project_id,
    )
    return {(row.short_id, row.locale): row.id for row in rows}


async def holding(conn: Connection, project_id: int, locale: str, text: str, source: str) -> Sequence[Row]:
    """The real translations that hold `text` in any letter case, and whose source holds `source`."""
    await execute(conn, "SET LOCAL plan_cache_mode = force_custom_plan")
    return await fetch_all(
        conn,
        """SELECT l.id, l.text FROM lines l JOIN segments s ON s.id = l.segment_id
           WHERE l.project_id = :project AND l.locale = :locale AND l.text ILIKE :text
             AND (NOT :by_source OR s.text ILIKE :source)
             AND l.origin <> 'pseudo' AND s.removed_at IS NULL AND NOT s.skip
           ORDER BY s.file_id, s.position""",
        project=project_id,
        locale=locale,
        text=like_pattern(text),
        by_source=bool(source),
        source=like_pattern(source),
    )


async def set_texts(
    conn: Connection, texts: Sequence[tuple[int, str, Sequence[Finding]]], actor: str
) -> None:
    """A line keeps its state and its staleness. Whoever changes an approved text answers for it."""
    await execute(
        conn,
        """UPDATE lines l SET text = c.text, findings = c.findings, score = NULL,
                  origin = CASE WHEN l.state = 'approved' THEN 'human' ELSE l.origin END,
                  approved_by = CASE WHEN l.state = 'approved' THEN :actor ELSE l.approved_by END,
                  approved_at = CASE WHEN l.state = 'approved' THEN now() ELSE l.approved_at END
           FROM jsonb_to_recordset(CAST(:rows AS jsonb)) AS c (id bigint, text text, findings jsonb)
           WHERE l.id = ANY (:ids) AND l.id = c.id""",
        rows=as_json([{"id": line_id, "text": text, "findings": found} for line_id, text, found in texts]),
        ids=[line_id for line_id, _, _ in texts],
        actor=actor,
    )


async def create(
    conn: Connection, project_id: int, kind: Kind, decision_ids: Sequence[int], *, actor: str, summary: str
) -> int:
    row = await fetch_one(
        conn,
        """INSERT INTO bulk_changes (project_id, kind, actor, summary, locales, decision_ids)
           SELECT :project, :kind, :actor, :summary, array_agg(DISTINCT l.locale), array_agg(d.id)
           FROM decisions d JOIN lines l ON l.id = d.line_id WHERE d.id = ANY (:ids) RETURNING id""",
        project=project_id,
        kind=kind,
        actor=actor,
        summary=summary,
        ids=list(decision_ids),
    )
    return int(row.id)


async def get(conn: Connection, project_id: int, change_id: int) -> BulkChange | None:
    statement = f"SELECT {_COLUMNS} FROM bulk_changes WHERE project_id = :project AND id = :id"
    row = await fetch_optional(conn, statement, project=project_id, id=change_id)
    return BulkChange.of(row) if row else None


async def latest(conn: Connection, project_id: int, locale: str | None, limit: int) -> list[BulkChange]:
    rows = await fetch_all(
        conn,
        f"""SELECT {_COLUMNS} FROM bulk_changes WHERE project_id = :project
            {"AND :locale = ANY (locales)" * bool(locale)} ORDER BY id DESC LIMIT :limit""",
        project=project_id,
        locale=locale,
        limit=limit,
    )
    return BulkChange.each(rows)


async def decisions_of(conn: Connection, change_id: int) -> Sequence[Row]:
    """Those that still stand, each with its line's name and whether it can be undone."""
    return await fetch_all(
        conn,
        f"""SELECT d.id, d.line_id, d.action, s.short_id, s.key, l.locale,
                   {UNDOABLE} AND s.removed_at IS NULL AS undoable
            FROM decisions d JOIN lines l ON l.id = d.line_id JOIN segments s ON s.id = l.segment_id
            WHERE d.id = ANY (array(SELECT unnest(decision_ids) FROM bulk_changes WHERE id = :id))
              AND NOT d.undone ORDER BY s.file_id, s.position, l.locale""",
        id=change_id,
    )


async def set_undone(conn: Connection, change_id: int, actor: str) -> None:
    await execute(
        conn, "UPDATE bulk_changes SET undone_by = :actor WHERE id = :id", id=change_id, actor=actor
    )
