"""Small batches, for which somebody is waiting."""

from collections.abc import Sequence

from db.connection import Connection, fetch_all, fetch_one

# A batch that is older and in no call is held up by something other than the worker.
_FRESH_SECONDS = 30


async def busy(conn: Connection, project: str) -> int:
    """The project's new small batches that are running and wait neither for a reply nor for another batch."""
    row = await fetch_one(
        conn,
        f"""SELECT count(*) FROM batches b
            WHERE project_id = (SELECT id FROM projects WHERE name = :project) AND state = 'running'
              AND urgent AND created_at > now() - interval '{_FRESH_SECONDS} seconds'
              AND id NOT IN (SELECT batch_id FROM calls WHERE outcome IS NULL
                             AND created_at < now() - interval '1 second')
              AND (created_at > now() - interval '3 seconds'
                   OR EXISTS (SELECT FROM runs WHERE batch_id = b.id AND closed_at IS NULL))""",
        project=project,
    )
    return int(row[0])


async def to_wake(conn: Connection, closed_run_ids: Sequence[int]) -> dict[int, str]:
    """The workflow of each small batch in which these runs were the last under way, by one of the runs."""
    rows = await fetch_all(
        conn,
        """SELECT max(r.id) AS run_id, b.workflow_id FROM runs r JOIN batches b ON b.id = r.batch_id
           WHERE r.id = ANY (:runs) AND b.urgent GROUP BY b.id
           HAVING NOT EXISTS (SELECT FROM runs WHERE batch_id = b.id AND closed_at IS NULL AND in_window
                                                 AND dispatched_at IS NOT NULL)""",
        runs=list(closed_run_ids),
    )
    return {row.run_id: row.workflow_id for row in rows}
