"""The run that a reviewer asked for by sending a line back."""

from db.connection import Connection, Row, fetch_optional


async def latest_run(conn: Connection, line_id: int) -> Row | None:
    """None if the line was never sent back, or if a person or another run has taken it up since."""
    return await fetch_optional(
        conn,
        """SELECT r.batch_id, r.state, r.reason, r.error, r.step, r.turn, r.proposal,
                  r.closed_at IS NOT NULL AS closed, b.state AS batch_state, b.reason AS batch_reason,
                  EXISTS (SELECT FROM candidates c WHERE c.run_id = r.id) AS has_text
           FROM (SELECT * FROM decisions WHERE line_id = :id
                 AND action NOT IN ('waive', 'withdraw', 'conflict') ORDER BY id DESC LIMIT 1) d
           JOIN (SELECT * FROM runs WHERE line_id = :id ORDER BY id DESC LIMIT 1) r USING (batch_id)
           JOIN batches b ON b.id = r.batch_id WHERE d.action = 'send_back'""",
        id=line_id,
    )
