"""What the review app lists beside lines: projects, files, batches, sweeps and the use of guidance."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from cotton.engine.states import BatchState
from cotton.guidance.cast import CastEntry
from db.connection import Connection, Row, fetch_all, fetch_one, fetch_optional
from db.views import Amount, View

RECENT = 10
_TRANSLATING = "project_id = :id AND kind = 'translate'"
_IN_SCRIPT = "s.removed_at IS NULL AND s.file_id IN (SELECT id FROM files WHERE project_id = :id)"


class File(View):
    path: str
    format: str
    source_locale: str
    # False for a service's segments, which came without a file.
    exportable: bool


class Batch(View):
    """`lines` counts the batch's runs, and `done` those that have ended in it. A cancelled one stays so."""

    id: int
    workflow_id: str
    state: BatchState
    reason: str | None
    error: str | None
    model: str
    locales: list[str]
    lines: int
    done: int
    cost_usd: Amount
    uncertain_usd: Amount
    budget_usd: Amount | None
    actor: str
    created_at: datetime
    ended_at: datetime | None


class Sweep(View):
    checked: int
    transitioned: int
    requeued: int
    batches_restarted: int
    created_at: datetime


async def project_names(conn: Connection) -> list[str]:
    return [row.name for row in await fetch_all(conn, "SELECT name FROM projects ORDER BY name")]


async def project_id(conn: Connection, name: str) -> int | None:
    row = await fetch_optional(conn, "SELECT id FROM projects WHERE name = :name", name=name)
    return row.id if row else None


async def locales(conn: Connection, project_id: int) -> list[str]:
    """Hops from one locale to the next in the index, instead of reading every line."""
    rows = await fetch_all(
        conn,
        """WITH RECURSIVE found AS (
               SELECT min(locale) AS locale FROM lines WHERE project_id = :id
               UNION ALL
               SELECT (SELECT min(locale) FROM lines WHERE project_id = :id AND locale > found.locale)
               FROM found WHERE locale IS NOT NULL)
           SELECT locale FROM found WHERE locale IS NOT NULL""",
        id=project_id,
    )
    return [row.locale for row in rows]


async def files(conn: Connection, project_id: int) -> list[File]:
    statement = """SELECT path, format, source_locale, content IS NOT NULL AS exportable FROM files f
                   WHERE project_id = :id
                     AND EXISTS (SELECT FROM segments WHERE file_id = f.id AND removed_at IS NULL)
                   ORDER BY path"""
    return File.each(await fetch_all(conn, statement, id=project_id))


async def batches(conn: Connection, project_id: int, batch_id: int | None = None) -> list[Batch]:
    """One batch, or the unfinished ones and the latest, newest first."""
    recent = f"""ended_at IS NULL
                 OR id IN (SELECT id FROM batches WHERE {_TRANSLATING} ORDER BY id DESC LIMIT {RECENT})"""
    rows = await fetch_all(
        conn,
        f"""WITH shown AS (SELECT * FROM batches
                           WHERE {_TRANSLATING} AND ({recent if batch_id is None else "id = :batch_id"}))
            SELECT b.id, workflow_id, state, reason, error, settings ->> 'model' AS model, locales, actor,
                   spent_usd AS cost_usd, uncertain_usd, budget_usd, created_at, ended_at,
                   coalesce(r.lines, 0)
                       + (SELECT coalesce(sum(runs), 0) FROM handovers WHERE batch_id = b.id) AS lines,
                   coalesce(CASE WHEN state = 'cancelled' THEN r.own ELSE r.done END, 0) AS done
            FROM shown b LEFT JOIN (SELECT batch_id, sum(runs) AS lines, sum(closed) AS done,
                                           sum(closed - superseded) AS own
                                    FROM run_counts
                                    WHERE batch_id = ANY (array(SELECT id FROM shown)) GROUP BY 1) r
                                ON r.batch_id = b.id
            ORDER BY b.id DESC""",
        id=project_id,
        batch_id=batch_id,
    )
    return Batch.each(rows)


async def spending(conn: Connection, project_id: int) -> Row:
    statement = """SELECT coalesce(sum(spent_usd), 0) AS cost_usd,
                          coalesce(sum(uncertain_usd), 0) AS uncertain_usd
                   FROM batches WHERE project_id = :id"""
    return await fetch_one(conn, statement, id=project_id)


async def sweeps(conn: Connection) -> list[Sweep]:
    statement = f"""SELECT *, to_needs_review + to_needs_credential AS transitioned FROM sweeps
                    ORDER BY id DESC LIMIT {RECENT // 2}"""
    return Sweep.each(await fetch_all(conn, statement))


async def glossary(conn: Connection, project_id: int) -> list[dict[str, Any]]:
    row = await fetch_one(conn, "SELECT glossary FROM projects WHERE id = :id", id=project_id)
    return list(row.glossary)


async def cast_sheet(conn: Connection, project_id: int) -> list[CastEntry]:
    row = await fetch_one(conn, "SELECT cast_sheet FROM projects WHERE id = :id", id=project_id)
    return [CastEntry(**entry) for entry in row.cast_sheet]


async def term_uses(conn: Connection, project_id: int, terms: Sequence[str]) -> dict[str, int]:
    """How many segments use each term."""
    statement = f"""SELECT term, count(*) AS uses FROM segments s, unnest(s.terms) term
                    WHERE {_IN_SCRIPT} AND term = ANY (:terms) GROUP BY 1"""
    return {row.term: row.uses for row in await fetch_all(conn, statement, id=project_id, terms=list(terms))}


async def speakers(conn: Connection, project_id: int) -> dict[str, int]:
    """How many segments each speaker has."""
    statement = (
        f"SELECT speaker, count(*) AS uses FROM segments s WHERE {_IN_SCRIPT} AND speaker <> '' GROUP BY 1"
    )
    return {row.speaker: row.uses for row in await fetch_all(conn, statement, id=project_id)}
