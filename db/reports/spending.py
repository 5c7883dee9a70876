"""When a project's money was spent."""

from datetime import datetime
from decimal import Decimal

from db.connection import Connection, fetch_all


async def by_hour(conn: Connection, project_id: int) -> list[tuple[datetime, str, Decimal]]:
    """The hour in which calls ended, their batch's kind, and their cost."""
    rows = await fetch_all(
        conn,
        """SELECT c.hour, b.kind, sum(c.cost_usd) AS cost_usd
           FROM batches b JOIN spending_counts c ON c.batch_id = b.id
           WHERE b.project_id = :id GROUP BY 1, 2 HAVING sum(c.cost_usd) > 0""",
        id=project_id,
    )
    return [(row.hour, row.kind, row.cost_usd) for row in rows]
