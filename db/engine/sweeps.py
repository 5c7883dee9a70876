"""Stale drafts, and the record of each sweep."""

from collections.abc import Sequence

from cotton.contracts import SweepResult
from db.connection import Connection, execute, fetch_all, fetch_optional
from db.engine import runs


async def lock_stale(conn: Connection, seconds: float, limit: int) -> list[tuple[runs.Run, str | None]]:
    """Stale drafts with their workflow ids. One that was found alive goes to the back of the queue."""
    rows = await fetch_all(
        conn,
        f"""SELECT {runs.COLUMNS}, r.workflow_id FROM runs r
            WHERE state = 'draft' AND progress_at < now() - make_interval(secs => :seconds)
            ORDER BY greatest(progress_at, swept_at), id LIMIT :limit FOR UPDATE SKIP LOCKED""",
        seconds=seconds,
        limit=limit,
    )
    return [(runs.parse(row), row.workflow_id) for row in rows]


async def mark_alive(conn: Connection, run_ids: Sequence[int]) -> None:
    await execute(conn, "UPDATE runs SET swept_at = now() WHERE id = ANY (:runs)", runs=list(run_ids))


async def find(conn: Connection, token: str) -> SweepResult | None:
    statement = (
        "SELECT *, to_needs_review + to_needs_credential AS transitioned FROM sweeps WHERE token = :token"
    )
    row = await fetch_optional(conn, statement, token=token)
    return None if row is None else SweepResult.model_validate(row._asdict())


async def record(conn: Connection, token: str, result: SweepResult) -> None:
    await execute(
        conn,
        """INSERT INTO sweeps (token, checked, to_needs_review, to_needs_credential, requeued,
                               batches_restarted)
           VALUES (:token, :checked, :to_needs_review, :to_needs_credential, :requeued,
                   :batches_restarted)""",
        token=token,
        **result.model_dump(exclude={"transitioned"}),
    )
