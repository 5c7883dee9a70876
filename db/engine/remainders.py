"""What a batch has left undone."""

from collections.abc import Sequence

from db.connection import Connection, Row, execute, fetch_all, fetch_one

_OPEN = "r.batch_id = :batch AND r.closed_at IS NULL"


async def counts(conn: Connection, batch_id: int) -> Row:
    """`open` runs, and the `finished` ones with their `cost_usd`."""
    done = "closed_at IS NOT NULL AND state <> 'superseded'"
    statement = f"""SELECT count(*) FILTER (WHERE closed_at IS NULL) AS open,
                           count(*) FILTER (WHERE {done}) AS finished,
                           coalesce(sum(cost_usd) FILTER (WHERE {done}), 0) AS cost_usd
                    FROM runs WHERE batch_id = :batch"""
    return await fetch_one(conn, statement, batch=batch_id)


async def sample(conn: Connection, batch_id: int, packs: int) -> Sequence[Row]:
    """The open runs of some packs from all over the batch."""
    return await fetch_all(
        conn,
        f"""SELECT r.pack, r.locale, r.source, s.key, s.speaker, s.note
            FROM runs r JOIN segments s ON s.id = r.segment_id
            WHERE {_OPEN} AND r.pack = ANY (array(
                SELECT pack FROM runs r WHERE {_OPEN} GROUP BY pack ORDER BY hashint8(pack) LIMIT :packs))
            ORDER BY r.id""",
        batch=batch_id,
        packs=packs,
    )


async def longest_reply(conn: Connection, batch_id: int) -> int:
    """In tokens, with its thinking."""
    statement = "SELECT coalesce(max(output_tokens), 0) FROM calls WHERE batch_id = :batch"
    return int((await fetch_one(conn, statement, batch=batch_id))[0])


async def note_handover(conn: Connection, run_ids: Sequence[int], batch_id: int) -> None:
    """Before the runs pass to `batch_id`, so that their own batch still counts them as undone."""
    await execute(
        conn,
        """INSERT INTO handovers (batch_id, runs) SELECT batch_id, count(*) FROM runs
           WHERE id = ANY (:runs) AND closed_at IS NULL AND batch_id <> :batch GROUP BY 1""",
        runs=list(run_ids),
        batch=batch_id,
    )
