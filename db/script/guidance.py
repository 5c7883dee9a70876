"""What a change of guidance reads and writes beside the project's own row."""

from collections.abc import Sequence

from cotton.script.lines import ScriptSegment
from db.connection import Connection, Row, execute, fetch_all, fetch_one
from db.staging import staged


async def files(conn: Connection, project_id: int) -> Sequence[Row]:
    """How each file is read, without its content."""
    statement = "SELECT path, source_locale, markup, options FROM files WHERE project_id = :id"
    return await fetch_all(conn, statement, id=project_id)


async def save_terms(conn: Connection, segments: Sequence[ScriptSegment]) -> None:
    if segments:
        async with staged(conn, "segments", ("id", "terms"), ((one.id, list(one.terms)) for one in segments)):
            await execute(
                conn, "UPDATE segments s SET terms = staged.terms FROM staged WHERE s.id = staged.id"
            )


async def under_way(conn: Connection, line_ids: Sequence[int]) -> int:
    """How many of the lines a batch has yet to finish."""
    statement = """SELECT count(*) AS lines FROM runs r JOIN batches b ON b.id = r.batch_id
                   WHERE r.line_id = ANY (CAST(:ids AS bigint[])) AND r.closed_at IS NULL
                     AND b.ended_at IS NULL"""
    return int((await fetch_one(conn, statement, ids=list(line_ids))).lines)
