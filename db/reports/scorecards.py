"""An audit's scorecard: blank while the audit runs, and then filled in."""

from db.connection import Connection, Row, execute, fetch_optional


async def store_blank(conn: Connection, batch_id: int, title: str, blank: str) -> None:
    await execute(
        conn,
        """INSERT INTO scorecards (batch_id, title, blank) VALUES (:batch, :title, :blank)
           ON CONFLICT (batch_id) DO UPDATE SET title = excluded.title, blank = excluded.blank""",
        batch=batch_id,
        title=title,
        blank=blank,
    )


async def blank(conn: Connection, batch_id: int) -> str | None:
    row = await fetch_optional(conn, "SELECT blank FROM scorecards WHERE batch_id = :batch", batch=batch_id)
    return row.blank if row else None


async def store_card(conn: Connection, batch_id: int, title: str, card: str) -> None:
    await execute(
        conn,
        """INSERT INTO scorecards (batch_id, title, card) VALUES (:batch, :title, CAST(:card AS json))
           ON CONFLICT (batch_id) DO UPDATE
           SET title = excluded.title, card = excluded.card, blank = NULL, created_at = now()""",
        batch=batch_id,
        title=title,
        card=card,
    )


async def latest(conn: Connection, project_id: int) -> Row | None:
    return await fetch_optional(
        conn,
        """SELECT s.title, s.card, s.created_at, b.actor FROM scorecards s JOIN batches b ON b.id = s.batch_id
           WHERE b.project_id = :project AND s.card IS NOT NULL ORDER BY s.created_at DESC LIMIT 1""",
        project=project_id,
    )
