"""Runs that make no call, and wait for the result of a twin in their batch."""

from collections.abc import Mapping

from db.connection import Connection, execute
from db.tables.work import candidates, citations, judgments

_WAITING = "t.twin_of IS NOT NULL AND t.closed_at IS NULL AND t.step <> 'finalize'"


def _copy(table: str, columns: list[str]) -> str:
    names = [name for name in columns if name not in ("run_id", "created_at")]
    return f"""INSERT INTO {table} (run_id, {", ".join(names)})
               SELECT heir.id, {", ".join(f"x.{name}" for name in names)}
               FROM heir JOIN {table} x ON x.run_id = heir.twin_of AND x.run_id = ANY (:runs)"""


_CANDIDATES, _JUDGMENTS, _CITATIONS = (
    _copy(table.name, table.columns.keys()) for table in (candidates, judgments, citations)
)


async def hand_down(conn: Connection, endings: Mapping[int, str | None]) -> None:
    """Gives the twins of these runs a copy of their turns and ending, so that they only have to finalize.

    A twin that is locked is passed over, so this cannot deadlock. `promote` finds it later.
    """
    await execute(
        conn,
        f"""WITH heir AS (
                UPDATE runs t SET step = 'finalize', turn = o.turn, ending = e.ending, pivot = o.pivot
                FROM runs o JOIN unnest(CAST(:runs AS bigint[]), CAST(:endings AS text[])) e (id, ending)
                     USING (id)
                WHERE t.twin_of = o.id AND t.batch_id = o.batch_id AND o.id = ANY (:runs)
                  AND t.id = ANY (array(SELECT id FROM runs t WHERE twin_of = ANY (:runs) AND {_WAITING}
                                        FOR NO KEY UPDATE SKIP LOCKED))
                RETURNING t.id, t.twin_of, t.batch_id),
            generated AS ({_CANDIDATES} RETURNING run_id, turn),
            judged AS ({_JUDGMENTS}), cited AS ({_CITATIONS})
            INSERT INTO events (project_id, run_id, type, turn)
            SELECT b.project_id, g.run_id, 'translation.generated', g.turn
            FROM generated g JOIN heir ON heir.id = g.run_id JOIN batches b ON b.id = heir.batch_id""",
        runs=list(endings),
        endings=list(endings.values()),
    )


async def promote(conn: Connection, batch_id: int) -> bool:
    """Where twins wait for a run that has ended or left the batch, the first of them takes its place."""
    promoted = await execute(
        conn,
        f"""WITH bereft AS (SELECT t.id, min(t.id) OVER (PARTITION BY t.twin_of) AS first
                            FROM runs t JOIN runs o ON o.id = t.twin_of
                            WHERE t.batch_id = :batch AND {_WAITING}
                              AND (o.closed_at IS NOT NULL OR o.batch_id <> t.batch_id))
            UPDATE runs t SET twin_of = nullif(bereft.first, t.id)
            FROM bereft WHERE t.id = bereft.id AND {_WAITING}""",
        batch=batch_id,
    )
    return promoted > 0
