"""The feed of completed translations."""

from datetime import datetime

from db.connection import Connection, execute, fetch_all
from db.kept import KEPT_TURN
from db.views import View

_FEEDS = 7
_COMPLETED = "e.project_id = :project_id AND e.type = 'translation.completed'"


class Event(View):
    """`translation` is the text that the run kept. A person may have changed the line since."""

    position: int
    type: str
    id: str
    file: str
    key: str
    locale: str
    translation: str
    score: float | None
    batch_id: int
    created_at: datetime


async def read(conn: Connection, project_id: int, after: int, limit: int) -> list[Event]:
    """The events past a position. Commit before showing them: reading is what numbers them."""
    await _number(conn, project_id, limit)
    rows = await fetch_all(
        conn,
        f"""SELECT e.position, e.type, s.short_id AS id, f.path AS file, s.key, r.locale,
                   c.text AS translation, j.score, r.batch_id, e.created_at
            FROM events e JOIN runs r ON r.id = e.run_id
            JOIN judgments j ON j.run_id = r.id AND j.turn = {KEPT_TURN}
            JOIN candidates c ON c.run_id = r.id AND c.turn = j.turn
            JOIN segments s ON s.id = r.segment_id JOIN files f ON f.id = s.file_id
            WHERE {_COMPLETED} AND e.position > :after ORDER BY e.position LIMIT :limit""",
        project_id=project_id,
        after=after,
        limit=limit,
    )
    return Event.each(rows)


async def _number(conn: Connection, project_id: int, limit: int) -> None:
    """Ids are drawn before a commit, so a cursor on them could pass an event that commits late.

    Positions go only to committed events, one reader at a time, so a later one always gets a higher number.
    """
    await execute(conn, f"SELECT pg_advisory_xact_lock({_FEEDS}, CAST(:id AS integer))", id=project_id)
    await execute(
        conn,
        f"""WITH fresh AS (SELECT id FROM events e WHERE {_COMPLETED} AND position IS NULL
                           ORDER BY id LIMIT :limit),
                 numbered AS (SELECT id, row_number() OVER (ORDER BY id) AS step FROM fresh)
            UPDATE events
            SET position = step + (SELECT coalesce(max(position), 0) FROM events e WHERE {_COMPLETED})
            FROM numbered WHERE events.id = numbered.id""",
        project_id=project_id,
        limit=limit,
    )
