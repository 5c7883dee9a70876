"""The last few counts of the lines that a running batch has left."""

from collections import defaultdict

from cotton.engine.pace import SPAN_SECONDS, Pace, pace_of, together
from db.connection import Connection, execute, fetch_all


async def note(conn: Connection, batch_id: int, lines_left: int) -> None:
    await execute(
        conn,
        f"""WITH old AS (DELETE FROM paces WHERE id = ANY (array(
                SELECT id FROM paces WHERE at < now() - interval '{SPAN_SECONDS} seconds'
                FOR UPDATE SKIP LOCKED)))
            INSERT INTO paces (batch_id, lines_left) VALUES (:batch, :left)""",
        batch=batch_id,
        left=lines_left,
    )


async def of_project(conn: Connection, project_id: int) -> Pace | None:
    """Of its running batches together."""
    rows = await fetch_all(
        conn,
        """SELECT p.batch_id, extract(epoch FROM p.at - now()) AS seconds, p.lines_left
           FROM paces p JOIN batches b ON b.id = p.batch_id
           WHERE b.project_id = :project AND b.state = 'running' ORDER BY p.at""",
        project=project_id,
    )
    samples = defaultdict(list)
    for row in rows:
        samples[row.batch_id].append((float(row.seconds), row.lines_left))
    return together([pace for some in samples.values() if (pace := pace_of(some, 0))])
