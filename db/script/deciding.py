"""What lets a person decide on a line while a registration is under way."""

from collections.abc import Sequence

from psycopg.errors import DeadlockDetected, LockNotAvailable
from sqlalchemy.exc import OperationalError

from db.connection import Connection, Row, execute, fetch_all, fetch_one
from db.locks import lock_decisions

_HELD = (
    """SELECT FROM batches WHERE id IN (SELECT batch_id FROM runs WHERE line_id = :id AND closed_at IS NULL)
       FOR NO KEY UPDATE""",
    "SELECT FROM runs WHERE line_id = :id AND closed_at IS NULL FOR NO KEY UPDATE",
    """SELECT FROM lines l JOIN lines own ON own.id = :id AND l.segment_id = own.segment_id
       WHERE l.id = own.id OR l.pivot_locale = own.locale ORDER BY l.id FOR NO KEY UPDATE OF l""",
)


async def hold_line(conn: Connection, project_id: int, line_id: int) -> bool:
    """Locks all that a decision writes. If that takes long, it rolls back, since others wait behind it."""
    await lock_decisions(conn, project_id)
    await execute(conn, "SET LOCAL lock_timeout = '200ms'")
    try:
        for statement in _HELD:
            await execute(conn, statement, id=line_id)
    except OperationalError as error:
        if not isinstance(error.orig, LockNotAvailable | DeadlockDetected):
            raise
        await conn.rollback()
        return False
    await execute(conn, "SET LOCAL lock_timeout TO DEFAULT")
    return True


async def last_decision(conn: Connection, project_id: int) -> int:
    """An id that every later decision in the project exceeds."""
    async with conn.begin_nested() as moment:
        await lock_decisions(conn, project_id)
        row = await fetch_one(conn, "SELECT coalesce(max(id), 0) FROM decisions")
        # This frees the lock.
        await moment.rollback()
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
