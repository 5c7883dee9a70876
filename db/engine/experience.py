"""A project's latest calls, from which its estimates learn."""

from cotton.engine.experience import Experience, PastCall, learn
from db.connection import Connection, fetch_all

_CALLS = 1_000


async def of_project(conn: Connection, project_id: int) -> Experience:
    """A batch that allowed one turn says nothing about retries."""
    rows = await fetch_all(
        conn,
        """SELECT substring(c.prompt_version FROM '^(.*?)-[0-9]'), c.model,
                  b.settings ->> CASE WHEN c.prompt_version LIKE 'judge-%' THEN 'judge_effort'
                                      ELSE 'effort' END,
                  c.thinking_tokens, s.first, s.again
           FROM (SELECT c.* FROM calls c JOIN batches b ON b.id = c.batch_id
                 WHERE b.project_id = :id AND c.outcome = 'complete' AND c.prompt_version <> 'control'
                 ORDER BY c.id DESC LIMIT :limit) c JOIN batches b ON b.id = c.batch_id,
                LATERAL (SELECT count(*) FILTER (WHERE turn = 1) AS first,
                                count(*) FILTER (WHERE turn > 1) AS again
                         FROM shares WHERE call_id = c.id AND c.step = 'generate'
                                       AND b.settings ->> 'max_turns' <> '1') s""",
        id=project_id,
        limit=_CALLS,
    )
    return learn(PastCall(*row) for row in rows)
