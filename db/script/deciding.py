"""What lets a person decide on a line while a registration is under way."""

import asyncio
from collections.abc import Sequence

from psycopg.errors import DeadlockDetected, LockNotAvailable
from sqlalchemy.exc import OperationalError

from db.connection import Connection, Row, execute, fetch_all, fetch_one
from db.locks import lock_decisions, outwait_decisions

_OPEN_RUNS = "runs WHERE line_id = ANY (:ids) AND closed_at IS NULL"
# In the order in which workers lock them.
_HELD = (
    f"SELECT FROM batches WHERE id IN (SELECT batch_id FROM {_OPEN_RUNS}) ORDER BY id FOR NO KEY UPDATE",
    f"SELECT FROM {_OPEN_RUNS} ORDER BY id FOR NO KEY UPDATE",
    """SELECT FROM lines l JOIN lines own ON own.id = ANY (:ids) AND l.segment_id = own.segment_id
       WHERE l.id = own.id OR l.pivot_locale = own.locale ORDER BY l.id FOR NO KEY UPDATE OF l""",
)
_AGAIN_SECONDS = 0.3


async def hold_lines(conn: Connection, project_id: int, line_ids: Sequence[int]) -> None:
    """Locks all that a decision on the lines writes. It waits for a registration only if that writes them."""
    while not await try_holding(conn, project_id, line_ids):
        await asyncio.sleep(_AGAIN_SECONDS)


async def try_holding(conn: Connection, project_id: int, line_ids: Sequence[int]) -> bool:
    """Gives all up if a row stays locked, since other decisions and the registration wait behind it."""
    try:
        async with conn.begin_nested():
            await lock_decisions(conn, project_id)
            await execute(conn, "SET LOCAL lock_timeout = '200ms'")
            for statement in _HELD:
                await execute(conn, statement, ids=list(line_ids))
            await execute(conn, "SET LOCAL lock_timeout TO DEFAULT")
    except OperationalError as error:
        if isinstance(error.orig, LockNotAvailable | DeadlockDetected):
            return False
        raise
    return True


async def last_decision(conn: Connection, project_id: int) -> int:
    """An id that is exceeded by every decision in the project that later reads may miss."""
    row = await fetch_one(conn, "SELECT coalesce(max(id), 0) FROM decisions")
    await outwait_decisions(conn, project_id)
    return int(row[0])


async def decided_since(conn: Connection, project_id: int, decision_id: int) -> Sequence[Row]:
    """`id`, `segment_id`, `locale` and last `decision_id` of the lines decided on, other than in files."""
    return await fetch_all(
        conn,
        """SELECT l.id, l.segment_id, l.locale, max(d.id) AS decision_id
           FROM decisions d JOIN lines l ON l.id = d.line_id
           WHERE d.id > :id AND l.project_id = :project
             AND d.action NOT IN ('import', 'file_edit', 'conflict') GROUP BY l.id""",
        id=decision_id,
        project=project_id,
    )
