"""What a programming error does to a batch. It leans on as little other code as it can."""

from db.connection import Connection, execute, fetch_optional


async def halt(conn: Connection, batch_id: int, error: str) -> None:
    """Pauses the batch, keeping the first error. A cancelled one stays so, and only stops trying."""
    await execute(
        conn,
        """UPDATE batches SET state = CASE state WHEN 'running' THEN 'paused' ELSE state END, rekey = false,
                  error = CASE reason WHEN 'error' THEN error ELSE :error END, reason = 'error'
           WHERE id = :id AND state <> 'finished'""",
        id=batch_id,
        error=error,
    )


async def batch_of(conn: Connection, run_id: int) -> int | None:
    row = await fetch_optional(conn, "SELECT batch_id FROM runs WHERE id = :id", id=run_id)
    return None if row is None else int(row.batch_id)
