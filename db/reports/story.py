"""All that has happened to one line."""

from collections.abc import Sequence

from db.connection import Connection, Row, fetch_all
from db.script.decisions import UNDOABLE


async def runs(conn: Connection, line_id: int) -> Sequence[Row]:
    return await fetch_all(
        conn,
        """SELECT r.id, r.batch_id, r.workflow_id, r.state, r.reason, r.error, r.source, r.pivot, r.proposal,
                  r.attempts, r.cost_usd, r.created_at, r.closed_at,
                  (SELECT s.key FROM runs o JOIN segments s ON s.id = o.segment_id
                   WHERE o.id = r.twin_of) AS twin_of,
                  coalesce(r.brief ->> 'comment', '') AS comment, b.settings ->> 'model' AS model
           FROM runs r JOIN batches b ON b.id = r.batch_id WHERE r.line_id = :id ORDER BY r.id""",
        id=line_id,
    )


async def turns(conn: Connection, line_id: int) -> Sequence[Row]:
    return await fetch_all(
        conn,
        """SELECT c.run_id, c.turn, c.text, c.findings, c.created_at, j.passed, j.score,
                  j.flagged IS TRUE AS flagged,
                  coalesce(j.failed_gates, '[]') AS failed_gates, coalesce(j.gates, '{}') AS gates,
                  coalesce(j.scores, '{}') AS scores, coalesce(j.critique, '[]') AS critique,
                  (SELECT coalesce(jsonb_agg(q ORDER BY q.position), '[]') FROM citations q
                   WHERE q.run_id = c.run_id AND q.turn = c.turn) AS citations,
                  (SELECT coalesce(sum(h.cost_usd), 0) FROM shares h
                   WHERE h.run_id = c.run_id AND h.turn = c.turn) AS cost_usd
           FROM runs r JOIN candidates c ON c.run_id = r.id
           LEFT JOIN judgments j ON j.run_id = c.run_id AND j.turn = c.turn
           WHERE r.line_id = :id ORDER BY c.run_id, c.turn""",
        id=line_id,
    )


async def calls(conn: Connection, line_id: int) -> Sequence[Row]:
    return await fetch_all(
        conn,
        """SELECT h.run_id, h.turn, h.cost_usd AS share_usd, c.*,
                  (SELECT count(*) FROM shares o WHERE o.call_id = c.id) AS lines
           FROM runs r JOIN shares h ON h.run_id = r.id JOIN calls c ON c.id = h.call_id
           WHERE r.line_id = :id ORDER BY c.id""",
        id=line_id,
    )


async def log(conn: Connection, line_id: int) -> Sequence[Row]:
    return await fetch_all(conn, "SELECT * FROM state_log WHERE line_id = :id ORDER BY id", id=line_id)


async def decisions(conn: Connection, line_id: int) -> Sequence[Row]:
    return await fetch_all(
        conn,
        f"""SELECT d.*, coalesce({UNDOABLE}, false) AS undoable
            FROM decisions d JOIN lines l ON l.id = d.line_id WHERE l.id = :id ORDER BY d.id""",
        id=line_id,
    )
